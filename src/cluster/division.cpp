#include "cluster/division.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "cluster/row_kernel.hpp"

namespace treesel {
namespace {

constexpr std::size_t kNeighbours = 4;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// The members outside the pilot that are compared with it at once. With a power of two, the rows of a
/// chunk would evict each other from the cache.
constexpr std::size_t kChunk = 448;

/// Keeps the few nearest of the sequences offered at a finite distance; of equally near ones, the first.
class Nearest {
 public:
  Nearest() { found_.fill({kInfinity, kNoTaxon}); }

  void offer(double distance, TaxonId sequence) {
    if (distance >= found_.back().first) return;
    std::size_t at = kNeighbours - 1;
    for (; at > 0 && found_[at - 1].first > distance; --at) found_[at] = found_[at - 1];
    found_[at] = {distance, sequence};
  }

  std::vector<TaxonId> sequences() const {
    std::vector<TaxonId> result(kNeighbours);
    std::ranges::transform(found_, result.begin(), [](const auto& entry) { return entry.second; });
    std::erase(result, kNoTaxon);
    return result;
  }

 private:
  std::array<std::pair<double, TaxonId>, kNeighbours> found_;
};

}  // namespace

void DistanceSource::compare(std::span<const TaxonId> rows, std::span<const TaxonId> columns, float* cells) const {
  if (matrix == nullptr) return comparer->compare(rows, columns, cells, undefined);
  for (const TaxonId row : rows) {
    const float* distances = matrix->row(row).data();
    for (const TaxonId column : columns) *cells++ = distances[column];
  }
}

/// Compares `rows` and then the neighbours with `count` members from `first` on, and takes those members' rates from
/// the neighbours' rows. Doing both at once fetches each member once.
void Divider::compare_and_rate(std::span<const TaxonId> rows, std::size_t first, std::size_t count,
                               std::vector<float>& cells) {
  compared_.assign(rows.begin(), rows.end());
  compared_.insert(compared_.end(), set_->neighbours.begin(), set_->neighbours.end());
  cells.resize(compared_.size() * count);
  source_->compare(compared_, std::span(set_->members).subspan(first, count), cells.data());
  std::fill_n(&rates_[first], count, 0);
  const float share = 1 / static_cast<float>(set_->neighbours.size());
  for (std::size_t row = rows.size(); row < compared_.size(); ++row) {
    for (std::size_t i = 0; i < count; ++i) rates_[first + i] += share * cells[row * count + i];
  }
}

bool Divider::load(const DistanceSource& source, const NestedSet& set, std::size_t pilot) {
  source_ = &source;
  set_ = &set;
  pilot_ = pilot;
  rates_.resize(size());
  compare_and_rate({}, 0, pilot, to_outside_);

  if (cells_.size() < pilot * pilot) cells_ = Buffer<float>(pilot * pilot);
  const auto row = [&](std::size_t i) { return std::span(&cells_[i * pilot], pilot); };
  const auto sequences = std::span(set.members).first(pilot);
  source.compare(sequences, sequences, cells_.data());
  Extent extent{kInfinity, -kInfinity};
  for (std::size_t i = 0; i < pilot; ++i) {
    remove_rates(row(i), rates_[i], rates_.data());
    extent = widened(extent, row(i).first(i));
  }
  shift_ = extent.low;
  for (float& cell : std::span(cells_.data(), pilot * pilot)) cell -= extent.low;
  for (std::size_t i = 0; i < pilot; ++i) row(i)[i] = 0;
  return extent.high - extent.low > 1e-5F * std::abs(extent.low);
}

/// A start from k members that lie far apart, the first at random. It needs fewer restarts than random labels do.
std::vector<Label> Divider::spread_start(std::size_t k, Random& random) {
  std::vector<Label> labels(pilot_);
  scratch_.assign(pilot_, kInfinity);
  std::size_t centre = random.below(pilot_);
  for (Label label = 0; label < k; ++label) {
    const float* distances = &cells_[centre * pilot_];
    for (std::size_t i = 0; i < pilot_; ++i) {
      labels[i] = distances[i] < scratch_[i] ? label : labels[i];
      scratch_[i] = std::min(scratch_[i], distances[i]);
    }
    labels[centre] = label;
    scratch_[centre] = -1;
    centre = static_cast<std::size_t>(std::ranges::max_element(scratch_) - scratch_.begin());
  }
  return labels;
}

void Divider::cluster(std::size_t k, std::size_t restarts, Random& random) {
  tally_.use(cells_.data(), pilot_);
  Partition best;
  for (std::size_t run = 0; run < restarts; ++run) {
    Search search(tally_, spread_start(k, random), k);
    Search::finish({&search, 1});
    Partition found = std::move(search).result();
    if (run == 0 || is_better(found, best)) best = std::move(found);
  }
  labels_ = std::move(best.labels);
  measure_all(k);
}

TaxonId Divider::halve() {
  std::vector<float> sums(pilot_);
  for (std::size_t i = 0; i < pilot_; ++i)
    sums[i] = std::accumulate(&cells_[i * pilot_], &cells_[(i + 1) * pilot_], 0.0F);
  const auto centre = static_cast<std::size_t>(std::ranges::min_element(sums) - sums.begin());

  compare_and_rate(std::span(set_->members).subspan(centre, 1), 0, size(), scratch_);
  remove_rates(std::span(scratch_).first(size()), 0, rates_.data());
  scratch_[centre] = -kInfinity;
  std::vector<std::size_t> order(size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return scratch_[i]; });
  labels_.resize(size());
  // The members of a clade next to the centre's are all equally far from it, so the cut goes through the widest gap.
  const auto gap_before = [&](std::size_t rank) { return scratch_[order[rank]] - scratch_[order[rank - 1]]; };
  std::size_t cut = size() / 2;
  for (std::size_t rank = size() / 4; rank < size() - size() / 4; ++rank)
    cut = gap_before(rank) > gap_before(cut) ? rank : cut;
  for (std::size_t rank = 0; rank < size(); ++rank) labels_[order[rank]] = rank < cut ? 0 : 1;
  measure_all(2);
  return set_->members[centre];
}

/// Fills `means_`, and gives each member that has no label yet that of its nearest cluster.
void Divider::measure_all(std::size_t k) {
  k_ = k;
  means_.resize(size() * k);
  const auto measure = [&](const float* cells, std::size_t first, std::size_t count) {
    tally_.use(cells, count);
    tally_.fill(std::span(labels_).first(pilot_), k);
    for (std::size_t i = first; i < first + count; ++i) {
      const std::span means(&means_[i * k], k);
      tally_.read(i - first, kNoLabel, means);
      if (i == labels_.size()) labels_.push_back(static_cast<Label>(std::ranges::min_element(means) - means.begin()));
    }
  };
  measure(cells_.data(), 0, pilot_);

  for (std::size_t first = pilot_; first < size(); first += kChunk) {
    const std::size_t count = std::min(kChunk, size() - first);
    compare_and_rate(std::span(set_->members).first(pilot_), first, count, scratch_);
    for (std::size_t i = 0; i < pilot_; ++i)
      remove_rates({&scratch_[i * count], count}, rates_[i] + shift_, &rates_[first]);
    measure(scratch_.data(), first, count);
  }
}

std::vector<NestedSet> Divider::clusters() const {
  // Neighbours are ranked by their mean D to the cluster's pilot, less the mean rate of that pilot.
  const std::size_t outside = set_->neighbours.size();
  struct Census {
    std::size_t members = 0;
    double pilots = 0;
    std::array<double, kNeighbours> to_outside = {};
  };
  std::vector<Census> census(k_);
  for (const Label label : labels_) ++census[label].members;
  for (std::size_t i = 0; i < pilot_; ++i) {
    Census& own = census[labels_[i]];
    own.pilots += 1;
    for (std::size_t n = 0; n < outside; ++n) own.to_outside[n] += to_outside_[n * pilot_ + i] - rates_[i];
  }

  std::vector<NestedSet> result(k_);
  for (Label cluster = 0; cluster < k_; ++cluster) {
    result[cluster].members.reserve(census[cluster].members);
    if (census[cluster].members < 3) continue;
    Nearest nearest;
    for (std::size_t n = 0; n < outside; ++n) {
      nearest.offer(census[cluster].to_outside[n] / std::max(census[cluster].pilots, 1.0), set_->neighbours[n]);
    }
    constexpr std::array<double, 2> kIfMember = {
        0, std::numeric_limits<double>::infinity()};  // Cheaper than a branch that cannot be foreseen.
    for (std::size_t i = 0; i < size(); ++i) {
      const double distance = means_[i * k_ + cluster] + shift_ + rates_[i];
      nearest.offer(distance + kIfMember[labels_[i] == cluster ? 1 : 0], set_->members[i]);
    }
    result[cluster].neighbours = nearest.sequences();
  }
  for (std::size_t i = 0; i < size(); ++i) result[labels_[i]].members.push_back(set_->members[i]);
  return result;
}

std::vector<double> Divider::cluster_distances() const {
  std::vector<double> distances(k_ * k_);
  std::vector<double> sizes(k_);
  for (std::size_t i = 0; i < pilot_; ++i) ++sizes[labels_[i]];
  for (std::size_t i = 0; i < pilot_; ++i) {
    for (std::size_t c = 0; c < k_; ++c) distances[labels_[i] * k_ + c] += means_[i * k_ + c] / sizes[labels_[i]];
  }
  return distances;
}

}  // namespace treesel
