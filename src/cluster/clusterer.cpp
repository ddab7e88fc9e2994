#include "treesel/cluster/clusterer.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <optional>

#include "treesel/cluster/pair_tally.hpp"
#include "treesel/cluster/profile_tally.hpp"
#include "treesel/cluster/tree_start.hpp"
#include "treesel/core/error.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/progress.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

/// For the same time, a smaller sample with more restarts comes closer to the exact result than a larger with few.
constexpr std::size_t kMostSampled = 2500;
constexpr std::size_t kSampledRestarts = 40;

/// The targets that are compared with all the members at once.
constexpr std::size_t kChunk = 128;

/// About the most clusters whose totals are kept up side by side.
constexpr std::size_t kTeamClusters = 100;

std::size_t cluster_count(std::span<const Label> labels) {
  std::size_t k = 0;
  for (const Label label : labels) k = label == kNoLabel ? k : std::max<std::size_t>(k, label + 1);
  return k;
}

}  // namespace

std::vector<std::size_t> default_ks(std::size_t distinct) {
  std::vector<std::size_t> ks = {2, 3, 4, 5, 6, 7};
  std::erase_if(ks, [&](std::size_t k) { return k > distinct; });
  return ks;
}

Buffer<DistinctColumn> compared_columns(const Alignment& alignment, Missing missing) {
  Buffer<DistinctColumn> columns = distinct_columns(alignment);
  return missing == Missing::complete ? complete_columns(std::move(columns)) : std::move(columns);
}

Clusterer::Clusterer(const Alignment& alignment, const ClusterOptions& options)
    : alignment_(alignment),
      options_(options),
      columns_(compared_columns(alignment, options.missing)),
      comparer_(ColumnBits(alignment, columns_)),
      rows_(comparer_, alignment.taxa()),
      by_profile_(options.missing == Missing::sitewise && std::ranges::any_of(columns_, &DistinctColumn::gappy)) {
  draw_sample();
}

/// Takes every `step`th sequence, each standing for `step`. The rows are sorted by content, so this samples each
/// lineage in proportion. A row with that many copies is always taken, at its full weight.
void Clusterer::draw_sample() {
  const auto size_at = [&](std::uint32_t step) {
    std::size_t light = 0;
    for (const std::uint32_t copies : rows_.copies) light += std::min(copies, step);
    return light / step;
  };
  std::uint32_t step = 1;
  const bool exact = options_.exact || distinct() <= kMostExact;
  while (!exact && size_at(step) > kMostSampled) step += 1 + step / 16;
  std::size_t passed = Random(options_.seed).below(step);
  sampled_as_.assign(rows_.size(), kNoLabel);
  for (std::size_t item = 0; item < rows_.size(); ++item) {
    passed += std::min(rows_.copies[item], step);
    if (passed < step) continue;
    passed -= step;
    sampled_as_[item] = static_cast<std::uint32_t>(sample_.taxa.size());
    sample_.taxa.push_back(rows_.taxa[item]);
    sample_.copies.push_back(std::max(rows_.copies[item], step));
  }
}

std::size_t Clusterer::restarts() const {
  if (options_.restarts > 0) return options_.restarts;
  if (searched() < distinct() && !by_profile_) return kSampledRestarts;
  // More restarts help at every size, so small data get all that a fraction of a second buys.
  const std::size_t cost = searched() * (by_profile_ ? 50 * columns_.size() : searched());
  return std::clamp<std::size_t>(100'000'000 / cost, 10, 100);
}

DistanceMatrix Clusterer::sample_distances() {
  DistanceMatrix distances = comparer_.matrix(sample_.taxa);
  if (comparer_.may_be_undefined()) {
    const UndefinedPairs undefined = fill_undefined(distances, sample_.copies);
    undefined.report();
    stand_in_ = undefined.distance;
  }
  return distances;
}

std::vector<Partition> Clusterer::search_sample(std::span<const std::size_t> ks, const Tree* start) {
  const std::size_t items = searched();
  const DistanceMatrix distances = by_profile_ ? DistanceMatrix(0) : sample_distances();
  const auto sites = by_profile_ ? std::optional(VaryingSites(alignment_, columns_, sample_.taxa)) : std::nullopt;
  std::vector<TaxonId> item_of(alignment_.rows(), kNoTaxon);
  for (TaxonId item = 0; item < items; ++item) item_of[sample_.taxa[item]] = item;

  const auto tally_for_run = [&]() -> std::unique_ptr<Tally> {
    if (sites) return std::make_unique<ProfileTally>(*sites);
    auto tally = std::make_unique<PairTally>();
    tally->use(distances.row(0).data(), items);
    return tally;
  };
  const auto start_of = [&](std::size_t k, std::size_t restart) {
    Random random = Random(options_.seed).stream(k).stream(restart);
    return restart < restarts() ? random_labels(items, k, random) : labels_from_tree(pruned(*start, item_of), k);
  };

  // A team of runs shares its reads of the matrix. Each has some of every k, so that the teams take equally long.
  const std::size_t starts = restarts() + (start != nullptr ? 1 : 0);
  const std::size_t runs = starts * ks.size();
  const std::size_t team_size =
      by_profile_ ? 1 : std::clamp<std::size_t>(runs / thread_count(), 1, 1 + kTeamClusters / std::ranges::max(ks));
  const std::size_t teams = (runs + team_size - 1) / team_size;
  std::vector<std::vector<Partition>> found(ks.size(), std::vector<Partition>(starts));
  Progress progress("clustering", runs);
  parallel_for(teams, grain_for(team_size * items * (by_profile_ ? columns_.size() : items)), [&](std::size_t team) {
    std::vector<std::unique_ptr<Tally>> tallies;
    std::vector<Search> searches;
    for (std::size_t run = team; run < runs; run += teams) {
      const std::size_t k = ks[run / starts];
      searches.emplace_back(*tallies.emplace_back(tally_for_run()), start_of(k, run % starts), k, sample_.copies);
    }
    Search::finish(searches);
    for (std::size_t run = team; run < runs; run += teams) {
      found[run / starts][run % starts] = std::move(searches[run / teams]).result();
    }
    progress.advance(searches.size());
  });
  std::vector<Partition> best(ks.size());
  std::ranges::transform(found, best.begin(), [](const std::vector<Partition>& of_k) {
    return std::ranges::max(of_k, [](const Partition& a, const Partition& b) { return is_better(b, a); });
  });
  return best;
}

/// Labels the targets under each labeling of the members and sums their objective. Target t is member `member_of[t]`
/// and keeps that label; if it is no member, it joins its nearest cluster.
std::vector<Partition> Clusterer::place(const Members& members, std::span<const std::vector<Label>> labelings,
                                        const Members& targets, std::span<const std::uint32_t> member_of) const {
  const std::size_t count = targets.taxa.size();
  const std::size_t chunks = (count + kChunk - 1) / kChunk;
  std::vector<Partition> placed(labelings.size(), {std::vector<Label>(count, kNoLabel)});
  std::vector<std::size_t> ks(labelings.size());
  std::ranges::transform(labelings, ks.begin(), cluster_count);
  std::vector<Objective> parts(labelings.size() * chunks);
  // The chunk's first target is item `first_item` of the tally.
  const auto place_chunk = [&](std::size_t labeling, std::size_t chunk, const Tally& tally, std::size_t first_item) {
    std::vector<double> dissimilarities(ks[labeling]);
    for (std::size_t t = chunk * kChunk; t < std::min(count, (chunk + 1) * kChunk); ++t) {
      const bool is_member = member_of[t] != kNoLabel;
      Label label = is_member ? labelings[labeling][member_of[t]] : kNoLabel;
      if (is_member && label == kNoLabel) continue;
      tally.read(first_item + t % kChunk, label, dissimilarities);
      if (!is_member) label = nearest_cluster(dissimilarities, 0);
      placed[labeling].labels[t] = label;
      parts[labeling * chunks + chunk].add(dissimilarities, label, targets.copies[t]);
    }
  };

  if (by_profile_) {
    std::vector<TaxonId> taxa = members.taxa;
    taxa.insert(taxa.end(), targets.taxa.begin(), targets.taxa.end());
    const VaryingSites sites(alignment_, columns_, taxa);
    ProfileTally tally(sites);
    for (std::size_t l = 0; l < labelings.size(); ++l) {
      tally.fill(labelings[l], ks[l], members.copies);
      parallel_for(chunks, 1, [&](std::size_t c) { place_chunk(l, c, tally, members.taxa.size() + c * kChunk); });
    }
  } else {
    parallel_ranges(chunks, 1, [&](std::size_t begin, std::size_t end) {
      Buffer<float> cells(members.taxa.size() * kChunk);
      PairTally tally;
      for (std::size_t chunk = begin; chunk < end; ++chunk) {
        const auto some = std::span(targets.taxa).subspan(chunk * kChunk, std::min(kChunk, count - chunk * kChunk));
        comparer_.compare(members.taxa, some, cells.data(), stand_in_);
        tally.use(cells.data(), some.size());
        for (std::size_t l = 0; l < labelings.size(); ++l) {
          tally.fill(labelings[l], ks[l], members.copies);
          place_chunk(l, chunk, tally, 0);
        }
      }
    });
  }
  for (std::size_t part = 0; part < parts.size(); ++part) {
    placed[part / chunks].objective.wgm += parts[part].wgm;
    placed[part / chunks].objective.bgm += parts[part].bgm;
  }
  return placed;
}

std::vector<Partition> Clusterer::search(std::span<const std::size_t> ks, const Tree* start) {
  if (std::ranges::max(ks) > searched()) {
    throw Error("cannot make {} clusters of a sample of {} sequences; give a smaller --k, or --exact",
                std::ranges::max(ks), searched());
  }
  std::vector<Partition> partitions = search_sample(ks, start);
  if (searched() < distinct()) {
    std::vector<std::vector<Label>> labelings(ks.size());
    std::ranges::transform(partitions, labelings.begin(), &Partition::labels);
    partitions = place(sample_, labelings, {rows_.taxa, rows_.copies}, sampled_as_);
  }
  for (std::size_t i = 0; i < ks.size(); ++i) {
    std::vector<Label>& labels = partitions[i].labels;
    number_by_size(labels, ks[i], rows_.copies);
    std::vector<Label> by_taxon;
    for (const std::uint32_t item : rows_.item_of) by_taxon.push_back(labels[item]);
    labels = std::move(by_taxon);
  }
  return partitions;
}

std::vector<Objective> Clusterer::evaluate(std::span<const std::vector<Label>> labelings) {
  if (!by_profile_ && comparer_.may_be_undefined()) sample_distances();
  Members all{std::vector<TaxonId>(alignment_.rows()), std::vector<std::uint32_t>(alignment_.rows(), 1)};
  std::iota(all.taxa.begin(), all.taxa.end(), 0);
  std::vector<Objective> objectives;
  for (const Partition& partition : place(all, labelings, all, all.taxa)) objectives.push_back(partition.objective);
  return objectives;
}

}  // namespace treesel
