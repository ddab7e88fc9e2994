#include "build/balanced_means.hpp"

#include <algorithm>

#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

/// Each node halves the weight of what lies beyond it, which after this many is lost in a float.
constexpr int kNegligibleHalvings = 32;

}  // namespace

BalancedMeans::BalancedMeans(const DistanceMatrix& distances)
    : distances_(distances),
      leaves_(distances.size()),
      clades_(2 * leaves_ - 2),
      versions_(clades_.size()),
      above_(clades_.size()) {
  const std::size_t cells = (leaves_ - 2) * clades_.size();
  require_memory(static_cast<double>(cells * sizeof(float)), "the distances between subtrees");
  table_.resize(cells);
}

void BalancedMeans::update(const UnrootedTree& tree) {
  fill_rows(relink(tree));
  parallel_for(clades_.size() - 1, grain_for(200), [&](std::size_t i) { fill_above(static_cast<NodeId>(i + 1)); });
}

/// Takes on the shape of `tree`, and returns the clades whose means have changed, in post-order.
std::vector<NodeId> BalancedMeans::relink(const UnrootedTree& tree) {
  positions_.resize(tree.sides());
  joins_.clear();
  std::vector<std::uint32_t> depths(tree.nodes());
  for (const Side side : tree.downward()) {
    const NodeId node = tree.top(side);
    clades_[node].parent = tree.top(tree.across(side));
    depths[node] = depths[clades_[node].parent] + 1;
    positions_[side] = {node, depths[node], true};
    positions_[tree.across(side)] = {node, depths[node], false};
    if (!tree.is_leaf(side))
      joins_.push_back({node, tree.top(tree.children(side)[0]), tree.top(tree.children(side)[1])});
  }
  std::ranges::reverse(joins_);

  std::vector<NodeId> changed;
  std::vector<int> halvings_left(tree.nodes());
  for (const auto& [node, left, right] : joins_) {
    const std::array children{std::min(left, right), std::max(left, right)};
    const bool is_new = std::exchange(clades_[node].children, children) != children;
    halvings_left[node] = is_new ? kNegligibleHalvings : std::max(halvings_left[left], halvings_left[right]) - 1;
    if (halvings_left[node] > 0) changed.push_back(node);
    clades_[left].sibling = right;
    clades_[right].sibling = left;
  }
  return changed;
}

void BalancedMeans::fill_rows(std::span<const NodeId> changed) {
  const std::size_t columns_per_task = std::max(leaves_ / thread_count() + 1, grain_for(changed.size() / 4));
  parallel_ranges(leaves_, columns_per_task, [&](std::size_t begin, std::size_t end) {
    for (const NodeId clade : changed) {
      const float* left = row(clades_[clade].children[0]);
      const float* right = row(clades_[clade].children[1]);
      float* means = &table_[at(clade)];
      for (std::size_t leaf = begin; leaf < end; ++leaf) means[leaf] = (left[leaf] + right[leaf]) / 2;
    }
  });
  ++version_;
  for (const NodeId clade : changed) versions_[clade] = version_;
  // Each mean waits for its children's, so several rows are filled at once.
  constexpr std::size_t kRows = 4;
  parallel_for((changed.size() + kRows - 1) / kRows, grain_for(kRows * leaves_), [&](std::size_t team) {
    std::array<float*, kRows> rows{};
    for (std::size_t i = 0; i < kRows; ++i)
      rows[i] = &table_[at(changed[std::min(team * kRows + i, changed.size() - 1)])];
    for (const float* means : rows) {
      for (std::size_t i = 0; i < clades_.size(); i += 16) __builtin_prefetch(means + i);
    }
    for (const auto [node, left, right] : joins_) {
      for (float* means : rows) means[node] = (means[left] + means[right]) / 2;
    }
  });
}

/// What lies above a node is half its sibling and half what lies above its parent.
void BalancedMeans::fill_above(NodeId clade) {
  std::array<NodeId, kReach + kNegligibleHalvings> siblings;
  std::size_t level = 0;
  for (NodeId node = clade; clades_[node].parent != 0 && level < siblings.size(); node = clades_[node].parent) {
    siblings[level++] = clades_[node].sibling;
  }
  for (double mean = between(clade, 0);; mean = (mean + between(clade, siblings[--level])) / 2) {
    if (level <= kReach) above_[clade][level] = static_cast<float>(mean);
    if (level == 0) return;
  }
}

}  // namespace treesel
