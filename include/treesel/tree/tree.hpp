#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "treesel/core/taxa.hpp"

namespace treesel {

using NodeId = std::uint32_t;
inline constexpr NodeId kNoNode = std::numeric_limits<NodeId>::max();

/// A rooted topology with optional branch lengths; an unrooted tree is one whose root is ignored.
///
/// Nodes are numbered in post-order, so counting up visits children before parents, counting down visits parents
/// first, and the subtree of v is `subtree_begin(v)` .. v. An internal node has two or more children.
class Tree {
  struct Node {
    NodeId parent;
    NodeId first_child;
    NodeId next_sibling;
    NodeId subtree_begin;
    TaxonId taxon;
  };

 public:
  /// The children of a node, in written order; also its own iterator.
  class Children {
   public:
    Children(const Node* nodes, NodeId first) : nodes_(nodes), current_(first) {}
    Children begin() const { return *this; }
    Children end() const { return {nodes_, kNoNode}; }
    NodeId operator*() const { return current_; }
    void operator++() { current_ = nodes_[current_].next_sibling; }
    bool operator==(const Children&) const = default;

   private:
    const Node* nodes_;
    NodeId current_;
  };

  NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  std::size_t leaf_count() const { return leaf_count_; }
  NodeId root() const { return size() - 1; }

  bool is_leaf(NodeId node) const { return nodes_[node].first_child == kNoNode; }
  NodeId parent(NodeId node) const { return nodes_[node].parent; }
  NodeId first_child(NodeId node) const { return nodes_[node].first_child; }
  NodeId next_sibling(NodeId node) const { return nodes_[node].next_sibling; }
  NodeId subtree_begin(NodeId node) const { return nodes_[node].subtree_begin; }
  Children children(NodeId node) const { return {nodes_.data(), first_child(node)}; }

  std::size_t child_count(NodeId node) const {
    std::size_t count = 0;
    for (NodeId child = first_child(node); child != kNoNode; child = next_sibling(child)) ++count;
    return count;
  }

  /// `kNoTaxon` for an internal node.
  TaxonId taxon(NodeId node) const { return nodes_[node].taxon; }
  void set_taxon(NodeId leaf, TaxonId taxon) { nodes_[leaf].taxon = taxon; }

  /// Gives the leaf of each taxon t the taxon `new_ids[t]`.
  void renumber(std::span<const TaxonId> new_ids) {
    for (Node& node : nodes_) {
      // Leaves and internal nodes come in no order that a branch predictor could learn.
      const TaxonId internal = node.taxon == kNoTaxon ? kNoTaxon : 0;
      node.taxon = new_ids[node.taxon & ~internal] | internal;
    }
  }

  /// The length of the branch above `node`.
  std::optional<double> length(NodeId node) const {
    if (node >= lengths_.size() || std::isnan(lengths_[node])) return std::nullopt;
    return lengths_[node];
  }
  void set_length(NodeId node, double length) {
    if (node >= lengths_.size()) lengths_.resize(nodes_.capacity(), std::numeric_limits<double>::quiet_NaN());
    lengths_[node] = length;
  }

 private:
  friend class TreeBuilder;

  std::vector<Node> nodes_;
  std::vector<double> lengths_;  ///< NaN, or past the end, where a branch has no length.
  std::size_t leaf_count_ = 0;
};

/// Makes a tree on a stack of subtrees, in the order in which Newick closes its nodes.
class TreeBuilder {
 public:
  explicit TreeBuilder(std::size_t expected_leaves = 0) { tree_.nodes_.reserve(2 * expected_leaves); }

  /// Pushes a leaf.
  void add_leaf(TaxonId taxon) {
    const NodeId leaf = tree_.size();
    tree_.nodes_.push_back({kNoNode, kNoNode, kNoNode, leaf, taxon});
    ++tree_.leaf_count_;
  }

  /// Replaces the top `count` subtrees by their parent. A single subtree stays as it is.
  void join(std::size_t count) {
    if (count < 2) return;
    const NodeId parent = tree_.size();
    NodeId first = kNoNode;
    NodeId begin = parent;
    for (; count > 0; --count) {
      Tree::Node& child = tree_.nodes_[begin - 1];
      child.parent = parent;
      child.next_sibling = first;
      first = begin - 1;
      begin = child.subtree_begin;
    }
    tree_.nodes_.push_back({kNoNode, first, kNoNode, begin, kNoTaxon});
  }

  /// Lengthens the branch above the top subtree.
  void add_length(double length) { tree_.set_length(tree_.root(), tree_.length(tree_.root()).value_or(0) + length); }

  /// The stack must hold one subtree.
  Tree finish() && { return std::move(tree_); }

 private:
  Tree tree_;
};

}  // namespace treesel
