// New trees from old ones. None of these recurses, so depth is no limit.
#pragma once

#include <optional>
#include <span>

#include "treesel/tree/tree.hpp"

namespace treesel {

/// A node of a tree that is numbered in any order.
struct LinkedNode {
  NodeId parent = kNoNode;
  TaxonId taxon = kNoTaxon;
  std::optional<double> length = std::nullopt;
};

/// The tree below the one node that has no parent. Children keep the order of `nodes`. Childless nodes with no taxon
/// vanish, and so do nodes with one child, whose branches are joined.
Tree tree_from_links(std::span<const LinkedNode> nodes);

/// The nodes of `tree`, under the same numbers.
std::vector<LinkedNode> links_of(const Tree& tree);

/// The number of leaves in each node's subtree.
std::vector<NodeId> leaves_below(const Tree& tree);

/// `tree` with taxon t renamed `new_ids[t]`, and without the leaves for which that is `kNoTaxon`.
Tree pruned(const Tree& tree, std::span<const TaxonId> new_ids);

/// The same unrooted tree, rooted at the internal node `node`.
Tree rooted_at(const Tree& tree, NodeId node);

/// The same unrooted tree, rooted in the middle of the branch above `node`.
Tree rooted_above(const Tree& tree, NodeId node);

/// The same unrooted tree, rooted on the branch that cuts off `outgroup` with the fewest other taxa. `outgroup` is
/// some of the taxa, not all.
Tree rooted_by_outgroup(const Tree& tree, std::span<const TaxonId> outgroup);

/// The one form that all rootings and child orders of a topology share: rooted next to the lowest taxon, with
/// children in the order of their lowest taxa.
Tree canonical(const Tree& tree);

}  // namespace treesel
