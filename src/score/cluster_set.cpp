#include "treesel/score/cluster_set.hpp"

#include <algorithm>
#include <utility>

#include "score/break_counter.hpp"
#include "treesel/core/numbering.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/tree/edit.hpp"
#include "treesel/tree/splits.hpp"

namespace treesel {
namespace {

using fitch::Plane;

/// Up to this many taxa times clusters, the clusters are two-state characters for the parsimony kernel. That is the
/// faster way, but quadratic.
constexpr std::size_t kMostCells = 200'000'000;

struct Clade {
  Split split;
  std::uint32_t begin;
  std::uint32_t size;
};

/// The leaves with each node's largest child first, and the clades that a tree could break, by first leaf and size.
std::vector<Clade> clades_of(const Tree& tree, std::vector<TaxonId>& leaves) {
  const std::vector<Split> splits = branch_splits(tree);
  const std::vector<NodeId> sizes = leaves_below(tree);
  std::vector<Clade> clades;
  leaves.reserve(tree.leaf_count());
  for (std::vector pending = {tree.root()}; !pending.empty();) {
    const std::size_t first = clades.size();
    NodeId node = pending.back();
    pending.pop_back();
    while (!tree.is_leaf(node)) {
      if (sizes[node] + 1 < tree.leaf_count())
        clades.push_back({splits[node], static_cast<std::uint32_t>(leaves.size()), sizes[node]});
      const std::size_t children = pending.size();
      for (const NodeId child : tree.children(node)) pending.push_back(child);
      const auto largest =
          std::ranges::max_element(std::span(pending).subspan(children), {}, [&](NodeId v) { return sizes[v]; });
      node = std::exchange(*largest, pending.back());
      pending.pop_back();
    }
    leaves.push_back(tree.taxon(node));
    std::ranges::reverse(std::span(clades).subspan(first));
  }
  return clades;
}

}  // namespace

ClusterSet::ClusterSet(std::span<const Tree> hierarchies)
    : taxa_(hierarchies.front().leaf_count()), leaves_(hierarchies.size()), clusters_of_(hierarchies.size()) {
  collect(hierarchies);
  if (size() > 0 && taxa_ * size() <= kMostCells) encode();
}

void ClusterSet::collect(std::span<const Tree> hierarchies) {
  std::vector<std::vector<Clade>> clades(hierarchies.size());
  parallel_for(hierarchies.size(), grain_for(50 * taxa_),
               [&](std::size_t h) { clades[h] = clades_of(hierarchies[h], leaves_[h]); });
  std::size_t count = 0;
  for (const auto& some : clades) count += some.size();
  Buffer<Split> splits(count);
  Split* next = splits.data();
  for (const auto& some : clades) next = std::ranges::transform(some, next, &Clade::split).out;
  const Buffer<std::uint32_t> numbers = number_distinct(splits);
  const std::uint32_t* number = numbers.data();
  for (std::uint32_t h = 0; h < hierarchies.size(); ++h) {
    for (const Clade& clade : clades[h]) {
      const std::uint32_t cluster = *number++;
      if (cluster == clusters_.size()) clusters_.push_back({h, clade.begin, clade.size, 0});
      ++clusters_[cluster].occurrences;
      clusters_of_[h].push_back(cluster);
    }
  }
}

/// State 0 is "outside" and state 1 "inside".
void ClusterSet::encode() {
  const auto shape = fitch::Shape::of(2, size());
  fitch::Sets& sets = characters_.emplace(taxa_, shape);
  parallel_for(shape.blocks, grain_for(20 * taxa_), [&](std::size_t block) {
    std::vector<Plane> inside(taxa_);
    for (std::size_t c = block * Plane::kBits; c < std::min(size(), (block + 1) * Plane::kBits); ++c) {
      for (const TaxonId taxon : leaves_of(clusters_[c])) inside[taxon].set(c % Plane::kBits);
    }
    for (std::size_t taxon = 0; taxon < taxa_; ++taxon) {
      sets.row(taxon)[2 * block] = ~inside[taxon];
      sets.row(taxon)[2 * block + 1] = inside[taxon];
    }
  });
}

std::vector<TaxonId> ClusterSet::members(std::size_t cluster) const {
  const Cluster& own = clusters_[cluster];
  const auto inside = leaves_of(own);
  if (2 * inside.size() <= taxa_) return {inside.begin(), inside.end()};
  std::vector<TaxonId> rest = leaves_[own.hierarchy];
  rest.erase(rest.begin() + own.begin, rest.begin() + own.begin + own.size);
  return rest;
}

/// A taxon is added again only where it is in the smaller child, so a hierarchy takes O(n log n) whatever its shape.
std::vector<std::uint32_t> ClusterSet::count_one_by_one(const Tree& tree) const {
  std::vector<std::uint32_t> result(size());
  parallel_ranges(size(), 2 * taxa_, [&](std::size_t begin, std::size_t end) {
    BreakCounter counter(tree);
    std::span<const TaxonId> added;
    for (std::size_t c = begin; c < end; ++c) {
      const auto leaves = leaves_of(clusters_[c]);
      if (leaves.data() != added.data()) {
        counter.clear();
        added = {};
      }
      counter.add(leaves.subspan(added.size()));
      added = leaves;
      result[c] = counter.breaks();
    }
  });
  return result;
}

std::vector<std::uint32_t> ClusterSet::breaks(const Tree& tree) const {
  if (!characters_) return count_one_by_one(tree);
  std::vector<std::uint32_t> steps = fitch::character_steps(*characters_, tree);
  steps.resize(size());
  for (std::uint32_t& count : steps) --count;
  return steps;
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
