#include "treesel/score/cluster_set.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>

#include "score/outline.hpp"
#include "treesel/core/hash_ids.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/tree/edit.hpp"
#include "treesel/tree/splits.hpp"

namespace treesel {
namespace {

using fitch::Plane;

/// Up to this many taxa, all the clusters share one page.
constexpr std::size_t kMostForOnePage = 2048;
constexpr std::size_t kPageClusters = 2 * Plane::kBits;

/// A cluster is skipped if it is larger than a scored one inside it by less than one part in this many. Otherwise the
/// clusters of a ladder would have quadratically many members in all.
constexpr std::size_t kLeastGrowth = 512;

struct Clade {
  Split split;
  std::uint32_t begin;
  std::uint32_t size;
};

/// The clades worth scoring, each as its smaller side, and the leaves in order.
std::vector<Clade> clades_of(const Tree& tree, std::vector<TaxonId>& leaves) {
  const std::vector<Split> splits = branch_splits(tree);
  const std::vector<NodeId> sizes = leaves_below(tree);
  const auto taxa = static_cast<std::uint32_t>(tree.leaf_count());
  std::vector<NodeId> largest_scored(tree.size());
  std::vector<Clade> clades;
  for (NodeId v = 0; v < tree.size(); ++v) {
    if (tree.is_leaf(v)) leaves.push_back(tree.taxon(v));
    const auto end = static_cast<std::uint32_t>(leaves.size());
    const std::uint32_t smaller = std::min(sizes[v], taxa - sizes[v]);
    if (smaller > 1 && (sizes[v] - largest_scored[v]) * kLeastGrowth >= smaller) {
      clades.push_back({splits[v], smaller == sizes[v] ? end - smaller : end % taxa, smaller});
      largest_scored[v] = sizes[v];
    }
    if (v != tree.root()) largest_scored[tree.parent(v)] = std::max(largest_scored[tree.parent(v)], largest_scored[v]);
  }
  return clades;
}

}  // namespace

ClusterSet::ClusterSet(std::span<const Tree> hierarchies)
    : taxa_(hierarchies.front().leaf_count()), leaves_(hierarchies.size()), clusters_of_(hierarchies.size()) {
  collect(hierarchies);
  paginate();
  parallel_for(pages_.size(), 1, [&](std::size_t page) { fill(pages_[page]); });
}

template <class Visit>
void ClusterSet::for_each_member(const Cluster& cluster, const Visit& visit) const {
  const std::span leaves(leaves_[cluster.hierarchy]);
  const std::size_t before_end = std::min<std::size_t>(cluster.size, taxa_ - cluster.begin);
  for (const TaxonId taxon : leaves.subspan(cluster.begin, before_end)) visit(taxon);
  for (const TaxonId taxon : leaves.first(cluster.size - before_end)) visit(taxon);
}

void ClusterSet::collect(std::span<const Tree> hierarchies) {
  std::vector<std::vector<Clade>> clades(hierarchies.size());
  parallel_for(hierarchies.size(), grain_for(50 * taxa_),
               [&](std::size_t h) { clades[h] = clades_of(hierarchies[h], leaves_[h]); });
  std::size_t count = 0;
 for (const auto& some : clades) count += some.size();
 HashIds ids(count);
  for (std::uint32_t h = 0; h < hierarchies.size(); ++h) {
    for (const Clade& clade : clades[h]) {
      const std::uint32_t cluster = ids.id(clade.split);
      if (cluster == clusters_.size()) clusters_.push_back({h, clade.begin, clade.size, 0});
      ++clusters_[cluster].occurrences;
      clusters_of_[h].push_back(cluster);
    }
  }
}

void ClusterSet::paginate() {
  std::vector<std::uint32_t> order(size());
  std::iota(order.begin(), order.end(), 0);
  if (taxa_ <= kMostForOnePage) {
    pages_.push_back({std::move(order), {}});
    return;
  }
  // Clusters of like size go together, in the order in which the first hierarchy has one of their members.
  std::vector<std::uint32_t> position(taxa_);
  for (std::uint32_t i = 0; i < taxa_; ++i) position[leaves_.front()[i]] = i;
  std::vector<std::uint64_t> keys;
  for (const Cluster& cluster : clusters_) {
    const TaxonId middle = leaves_[cluster.hierarchy][(cluster.begin + cluster.size / 2) % taxa_];
    keys.push_back(std::bit_width(cluster.size) / 3 * taxa_ + position[middle]);
  }
  std::ranges::sort(order, {}, [&](std::uint32_t cluster) { return keys[cluster]; });
  for (std::size_t first = 0; first < size(); first += kPageClusters) {
    const auto some = std::span(order).subspan(first, std::min(kPageClusters, size() - first));
    pages_.push_back({{some.begin(), some.end()}, {}});
  }
}

void ClusterSet::fill(Page& page) const {
  std::vector<TaxonId> row_of(taxa_, kNoTaxon);
  if (pages_.size() > 1) {
    for (const std::uint32_t cluster : page.clusters) {
      for_each_member(clusters_[cluster], [&](TaxonId taxon) {
        if (row_of[taxon] != kNoTaxon) return;
        row_of[taxon] = static_cast<TaxonId>(page.taxa.size());
        page.taxa.push_back(taxon);
      });
    }
  }
  if (page.taxa.size() > taxa_ / 2) page.taxa.clear();
  if (page.taxa.empty()) std::iota(row_of.begin(), row_of.end(), 0);

  // State 0 is "outside" and state 1 "inside".
  const std::size_t rows = page.taxa.empty() ? taxa_ : page.taxa.size() + 1;
  const auto shape = fitch::Shape::of(2, page.clusters.size());
  page.sets = fitch::Sets(rows, shape);
  std::fill_n(page.sets.row(0), rows * shape.planes(), Plane{});
  for (std::size_t i = 0; i < page.clusters.size(); ++i) {
    const std::size_t inside = 2 * (i / Plane::kBits) + 1;
    for_each_member(clusters_[page.clusters[i]],
                    [&](TaxonId taxon) { page.sets.row(row_of[taxon])[inside].set(i % Plane::kBits); });
  }
  Plane* planes = page.sets.row(0);
  for (std::size_t i = 0; i < rows * shape.planes(); i += 2) planes[i] = ~planes[i + 1];
}

std::vector<TaxonId> ClusterSet::members(std::size_t cluster) const {
  std::vector<TaxonId> taxa;
  for_each_member(clusters_[cluster], [&](TaxonId taxon) { taxa.push_back(taxon); });
  return taxa;
}

std::vector<std::uint32_t> ClusterSet::breaks(const Tree& tree) const {
  std::vector<std::uint32_t> result(size());
  if (result.empty()) return result;
  parallel_ranges(pages_.size(), 16, [&](std::size_t begin, std::size_t end) {
    std::optional<Outliner> outliner;
    for (const Page& page : std::span(pages_).subspan(begin, end - begin)) {
      if (!page.taxa.empty() && !outliner) outliner.emplace(tree);
      const std::vector<std::uint32_t> steps = page.taxa.empty()
                                                   ? fitch::character_steps(page.sets, tree)
                                                   : fitch::character_steps(page.sets, (*outliner)(page.taxa).tree);
      for (std::size_t i = 0; i < page.clusters.size(); ++i) result[page.clusters[i]] = steps[i] - 1;
    }
  });
  return result;
}

void ClusterSet::score(const Tree& tree, std::span<double> sums) const {
  const std::vector<std::uint32_t> of_cluster = breaks(tree);
  for (std::size_t h = 0; h < hierarchies(); ++h) {
    std::size_t sum = 0;
    for (const std::uint32_t cluster : clusters_of_[h]) sum += of_cluster[cluster];
    sums[h] = static_cast<double>(sum);
  }
}

}  // namespace treesel
