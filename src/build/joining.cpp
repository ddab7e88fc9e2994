#include "treesel/build/joining.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "build/closest_pair.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/progress.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

using Pair = ClosestPair::Pair;

/// Mirrors `ClosestPair::merge` in an array with one item per slot.
template <class T>
void merge_slots(std::vector<T>& items, Pair pair, T merged) {
  items[pair.low] = merged;
  items[pair.high] = items.back();
  items.pop_back();
}

double sum_of(std::span<const float> values) {
  return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(), [](double value) { return value; });
}

/// The subtrees made so far, one per slot.
class Forest {
 public:
  explicit Forest(std::size_t leaves) : tops_(leaves) {
    std::iota(tops_.begin(), tops_.end(), 0);
    for (const NodeId leaf : tops_) nodes_.push_back({.taxon = leaf});
  }

  void join(Pair pair, double low_length, double high_length) {
    const auto parent = static_cast<NodeId>(nodes_.size());
    nodes_.emplace_back();
    hang(pair.low, parent, low_length);
    hang(pair.high, parent, high_length);
    merge_slots(tops_, pair, parent);
  }

  /// Hangs the subtree in `slot` from the parent made last.
  void add_to_last_join(std::size_t slot, double length) { hang(slot, static_cast<NodeId>(nodes_.size() - 1), length); }

  Tree tree() const { return tree_from_links(nodes_); }

 private:
  void hang(std::size_t slot, NodeId parent, double length) {
    nodes_[tops_[slot]].parent = parent;
    nodes_[tops_[slot]].length = length;
  }

  std::vector<LinkedNode> nodes_;
  std::vector<NodeId> tops_;
};

}  // namespace

// In Studier and Keppler's (1988) form: a cluster's offset is the sum of its distances, over the clusters less two.
Tree neighbor_joining(const DistanceMatrix& distances) {
  const std::size_t leaves = distances.size();
  ClosestPair clusters(distances);
  Forest forest(leaves);
  Progress progress("neighbor-joining", leaves);
  std::vector<double> sums(leaves);
  parallel_for(leaves, grain_for(leaves / 4), [&](std::size_t i) { sums[i] = sum_of(distances.row(i)); });
  std::vector<float> offsets(leaves);
  while (clusters.size() > 2) {
    const double scale = 1 / static_cast<double>(clusters.size() - 2);
    std::ranges::transform(sums, offsets.begin(), [scale](double sum) { return static_cast<float>(sum * scale); });
    const Pair pair = clusters.find(offsets);
    const float between = clusters.distance(pair);
    const double lead = (sums[pair.low] - sums[pair.high]) * scale;
    forest.join(pair, (between + lead) / 2, (between - lead) / 2);
    const std::span to_union = clusters.merge(pair, [&sums, between](std::size_t k, double to_low, double to_high) {
      const auto merged = static_cast<float>((to_low + to_high - between) / 2);
      sums[k] += merged - to_low - to_high;
      return merged;
    });
    merge_slots(sums, pair, sum_of(to_union));
    if (clusters.size() == 2) forest.add_to_last_join(1 - pair.low, clusters.distance({0, 1}));
    progress.advance();
  }
  if (leaves == 2) forest.join({0, 1}, distances(0, 1) / 2, distances(0, 1) / 2);
  return forest.tree();
}

Tree upgma(const DistanceMatrix& distances, std::span<const std::uint32_t> copies) {
  ClosestPair clusters(distances);
  Forest forest(distances.size());
  std::vector<double> sizes(copies.begin(), copies.end());
  std::vector<double> heights(distances.size());
  const std::vector<float> no_offsets(distances.size());
  while (clusters.size() > 1) {
    const Pair pair = clusters.find(no_offsets);
    const double height = clusters.distance(pair) / 2;
    forest.join(pair, height - heights[pair.low], height - heights[pair.high]);
    const double size = sizes[pair.low] + sizes[pair.high];
    const double share = sizes[pair.high] / size;
    clusters.merge(pair, [share](std::size_t, double to_low, double to_high) {
      return static_cast<float>(to_low + share * (to_high - to_low));
    });
    merge_slots(sizes, pair, size);
    merge_slots(heights, pair, height);
  }
  return forest.tree();
}

}  // namespace treesel
