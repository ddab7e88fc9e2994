#include "treesel/tree/edit.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace treesel {
namespace {

/// Reverses the links from `node` up, which makes it the root.
void make_root(std::vector<LinkedNode>& nodes, NodeId node) {
  NodeId below = kNoNode;
  std::optional<double> length;
  while (node != kNoNode) {
    const NodeId above = std::exchange(nodes[node].parent, below);
    std::swap(nodes[node].length, length);
    below = std::exchange(node, above);
  }
}

}  // namespace

Tree tree_from_links(std::span<const LinkedNode> nodes) {
  struct Visit {
    NodeId next_child = kNoNode;
    NodeId next_sibling = kNoNode;
    NodeId subtrees = 0;  ///< How many of its children are on the builder's stack.
  };
  std::vector<Visit> visits(nodes.size());
  NodeId node = kNoNode;
  for (auto i = static_cast<NodeId>(nodes.size()); i-- > 0;) {
    if (nodes[i].parent == kNoNode) {
      node = i;
    } else {
      visits[i].next_sibling = std::exchange(visits[nodes[i].parent].next_child, i);
    }
  }

  TreeBuilder builder(nodes.size() / 2 + 1);
  while (node != kNoNode) {
    if (const NodeId child = visits[node].next_child; child != kNoNode) {
      visits[node].next_child = visits[child].next_sibling;
      node = child;
      continue;
    }
    const auto& [parent, taxon, length] = nodes[node];
    if (taxon != kNoTaxon) builder.add_leaf(taxon);
    builder.join(visits[node].subtrees);
    if (parent != kNoNode && (taxon != kNoTaxon || visits[node].subtrees > 0)) {
      if (length) builder.add_length(*length);
      ++visits[parent].subtrees;
    }
    node = parent;
  }
  return std::move(builder).finish();
}

std::vector<LinkedNode> links_of(const Tree& tree) {
  std::vector<LinkedNode> nodes(tree.size());
  for (NodeId v = 0; v < tree.size(); ++v) nodes[v] = {tree.parent(v), tree.taxon(v), tree.length(v)};
  return nodes;
}

std::vector<NodeId> leaves_below(const Tree& tree) {
  std::vector<NodeId> leaves(tree.size());
  for (NodeId v = 0; v < tree.size(); ++v) {
    if (tree.is_leaf(v)) leaves[v] = 1;
    if (v != tree.root()) leaves[tree.parent(v)] += leaves[v];
  }
  return leaves;
}

Tree pruned(const Tree& tree, std::span<const TaxonId> new_ids) {
  std::vector<LinkedNode> nodes = links_of(tree);
  for (LinkedNode& node : nodes) {
    if (node.taxon != kNoTaxon) node.taxon = new_ids[node.taxon];
  }
  return tree_from_links(nodes);
}

Tree rooted_at(const Tree& tree, NodeId node) {
  std::vector<LinkedNode> nodes = links_of(tree);
  make_root(nodes, node);
  return tree_from_links(nodes);
}

Tree rooted_above(const Tree& tree, NodeId node) {
  if (node == tree.root()) return tree;
  std::vector<LinkedNode> nodes = links_of(tree);
  if (nodes[node].length) *nodes[node].length /= 2;
  nodes.push_back({.parent = nodes[node].parent, .length = nodes[node].length});
  nodes[node].parent = tree.size();
  make_root(nodes, tree.size());
  return tree_from_links(nodes);
}

Tree rooted_by_outgroup(const Tree& tree, std::span<const TaxonId> outgroup) {
  std::vector<NodeId> chosen(tree.leaf_count());
  for (const TaxonId taxon : outgroup) chosen[taxon] = 1;
  const NodeId all_chosen = std::accumulate(chosen.begin(), chosen.end(), NodeId{0});
  const std::vector<NodeId> leaves = leaves_below(tree);
  std::vector<NodeId> chosen_below(tree.size());
  NodeId best = tree.root();
  NodeId best_side = leaves[best];
  for (NodeId v = 0; v < tree.root(); ++v) {
    if (tree.is_leaf(v)) chosen_below[v] = chosen[tree.taxon(v)];
    chosen_below[tree.parent(v)] += chosen_below[v];
    if (chosen_below[v] != 0 && chosen_below[v] != all_chosen) continue;
    const NodeId side = chosen_below[v] == 0 ? leaves[tree.root()] - leaves[v] : leaves[v];
    if (side < best_side) std::tie(best, best_side) = std::pair(v, side);
  }
  return rooted_above(tree, best);
}

Tree canonical(const Tree& tree) {
  if (tree.size() < 2) return tree;
  // The lowest taxon's neighbour in the unrooted tree, which is not its parent if that is a root with two children.
  NodeId first = 0;
  for (NodeId v = 0; v < tree.size(); ++v) {
    if (tree.taxon(v) < tree.taxon(first)) first = v;
  }
  NodeId anchor = tree.parent(first);
  const NodeId left = tree.first_child(anchor);
  const NodeId right = tree.next_sibling(left);
  if (anchor == tree.root() && tree.next_sibling(right) == kNoNode && tree.leaf_count() > 2) {
    anchor = left == first ? right : left;
  }
  const Tree rooted = rooted_at(tree, anchor);

  // Renumbering the nodes by their lowest taxa puts every node's children in that order.
  std::vector<TaxonId> lowest(rooted.size(), kNoTaxon);
  for (NodeId v = 0; v < rooted.root(); ++v) {
    lowest[v] = std::min(lowest[v], rooted.taxon(v));
    lowest[rooted.parent(v)] = std::min(lowest[rooted.parent(v)], lowest[v]);
  }
  std::vector<NodeId> order(rooted.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](NodeId a, NodeId b) { return lowest[a] < lowest[b]; });
  std::vector<NodeId> place(rooted.size());
  for (NodeId i = 0; i < rooted.size(); ++i) place[order[i]] = i;
  std::vector<LinkedNode> nodes(rooted.size());
  for (NodeId v = 0; v < rooted.root(); ++v) {
    nodes[place[v]] = {place[rooted.parent(v)], rooted.taxon(v), rooted.length(v)};
  }
  return tree_from_links(nodes);
}

}  // namespace treesel
