#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "treesel/tree/tree.hpp"

namespace treesel {

/// The breaks of a cluster on a tree, kept up to date as taxa join the cluster, in amortised constant time each.
///
/// A node's *lean* is how many more changes its subtree needs if the node is inside the cluster than if it is outside.
/// It is the sum of its children's leans, each clamped to -1 .. 1, since one change on a child's branch settles the
/// rest. New members only lower leans, so each clamped lean changes at most twice.
class BreakCounter {
 public:
  explicit BreakCounter(const Tree& tree) : nodes_(tree.size()), parent_of_(tree.leaf_count()) {
    for (NodeId v = 0; v < tree.size(); ++v) {
      nodes_[v].parent = tree.parent(v);
      if (v != tree.root()) ++nodes_[tree.parent(v)].lean;
      if (tree.is_leaf(v)) parent_of_[tree.taxon(v)] = tree.parent(v);
    }
  }

  void add(std::span<const TaxonId> members) {
    // In a loop of their own, the look-ups overlap their cache misses.
    starts_.resize(members.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
      starts_[i] = parent_of_[members[i]];
      __builtin_prefetch(&nodes_[starts_[i]]);
    }
    for (const NodeId start : starts_) add_child_of(start);
  }

  /// Of a cluster that has some of the taxa but not all. The root has no branch to pay for being inside.
  std::uint32_t breaks() const { return static_cast<std::uint32_t>(changes_ - (nodes_.back().lean < 0 ? 1 : 0) - 1); }

  /// Empties the cluster.
  void clear() {
    for (; !history_.empty(); history_.pop_back()) nodes_[history_.back().first].lean = history_.back().second;
    changes_ = 0;
  }

 private:
  struct Node {
    NodeId parent = kNoNode;
    int lean = 0;
  };

  void add_child_of(NodeId start) {
    ++changes_;
    for (auto [v, fall] = std::pair(start, 2); fall > 0 && v != kNoNode; v = nodes_[v].parent) {
      const int before = nodes_[v].lean;
      const int after = nodes_[v].lean = before - fall;
      history_.emplace_back(v, before);
      changes_ += std::min(0, after + 1) - std::min(0, before + 1);
      fall = std::clamp(before, -1, 1) - std::clamp(after, -1, 1);
    }
  }

  std::vector<Node> nodes_;
  std::vector<NodeId> starts_;
  std::vector<NodeId> parent_of_;
  std::vector<std::pair<NodeId, int>> history_;
  int changes_ = 0;  ///< The fewest, if the root hangs by a branch from something outside.
};

}  // namespace treesel
