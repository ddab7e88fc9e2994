#include "treesel/simulate/trees.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "treesel/core/error.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

/// Grows a tree from its root. With k lineages, `wait(k)` passes and then lineage `pick(k)` splits.
template <class Wait, class Pick>
Tree grown_tree(std::size_t leaves, Random& random, const Wait& wait, const Pick& pick) {
  std::vector<LinkedNode> nodes(1);
  std::vector<double> births(1);
  std::vector<NodeId> lineages(1);
  nodes.reserve(2 * leaves);
  births.reserve(2 * leaves);
  lineages.reserve(leaves);
  double now = 0;
  while (lineages.size() < leaves) {
    const auto first_child = static_cast<NodeId>(nodes.size());
    const NodeId parent = std::exchange(lineages[pick(lineages.size())], first_child);
    lineages.push_back(first_child + 1);
    nodes[parent].length = now - births[parent];
    nodes.insert(nodes.end(), 2, {.parent = parent});
    births.insert(births.end(), 2, now);
    now += wait(lineages.size());
  }
  random.shuffle(lineages);
  for (TaxonId taxon = 0; taxon < leaves; ++taxon) {
    nodes[lineages[taxon]].taxon = taxon;
    nodes[lineages[taxon]].length = now - births[lineages[taxon]];
  }
  for (LinkedNode& node : nodes) node.length = node.length.value_or(0) / now;
  return tree_from_links(nodes);
}

template <class Factor>
void scale_branches(Tree& tree, const Factor& factor) {
  for (NodeId node = 0; node < tree.root(); ++node) tree.set_length(node, tree.length(node).value_or(0) * factor());
}

/// `tree` with no node of degree two at its root.
Tree unrooted(const Tree& tree) {
  if (tree.leaf_count() < 3) return tree;
  const NodeId left = tree.first_child(tree.root());
  const NodeId right = tree.next_sibling(left);
  if (tree.next_sibling(right) != kNoNode) return tree;
  return rooted_at(tree, tree.is_leaf(left) ? right : left);
}

}  // namespace

Tree yule_tree(std::size_t leaves, Random& random) {
  return grown_tree(
      leaves, random, [&](std::size_t lineages) { return random.exponential() / static_cast<double>(lineages); },
      [&](std::size_t lineages) { return random.below(lineages); });
}

Tree ladder_tree(std::size_t leaves, Random& random) {
  return grown_tree(
      leaves, random, [](std::size_t) { return 1.0; }, [](std::size_t) { return std::size_t{0}; });
}

Tree paper_tree(double rate) {
  TreeBuilder builder;
  for (TaxonId taxon = 0; taxon < kPaperTaxa; ++taxon) {
    builder.add_leaf(taxon);
    if (taxon % 3 > 0) builder.join(2);
    if (taxon % 6 == 5) builder.join(2);
  }
  builder.join(2);
  Tree tree = std::move(builder).finish();
  for (NodeId node = 0; node < tree.root(); ++node) tree.set_length(node, rate);
  return tree;
}

void scale_to_depth(Tree& tree, double depth) {
  std::vector<double> depths(tree.size());
  double sum = 0;
  for (NodeId node = tree.root(); node-- > 0;) {
    depths[node] = depths[tree.parent(node)] + tree.length(node).value_or(0);
    if (tree.is_leaf(node)) sum += depths[node];
  }
  if (sum <= 0) throw Error("a tree whose branches all have length 0 cannot be scaled to a depth");
  scale_branches(tree, [&] { return depth * static_cast<double>(tree.leaf_count()) / sum; });
}

void spread_rates(Tree& tree, double spread, Random& random) {
  scale_branches(tree, [&] { return std::exp(spread * (random.normal() - spread / 2)); });
}

Tree interchanged(const Tree& tree, std::size_t moves, Random& random) {
  const Tree start = unrooted(tree);
  std::vector<LinkedNode> nodes = links_of(start);
  // The children of node v are at starts[v] .. starts[v + 1]. An interchange keeps every node's degree.
  std::vector<NodeId> children;
  std::vector<std::size_t> starts(1);
  std::vector<NodeId> inner;
  for (NodeId node = 0; node < start.size(); ++node) {
    for (const NodeId child : start.children(node)) children.push_back(child);
    starts.push_back(children.size());
    if (!start.is_leaf(node) && node != start.root()) inner.push_back(node);
  }
  if (inner.empty()) throw Error("the tree has no inner branch, so no interchange can make another from it");
  const auto any_child = [&](NodeId node) {
    return &children[starts[node] + random.below(starts[node + 1] - starts[node])];
  };

  random.shuffle(inner);
  for (const NodeId node : std::span(inner).first(std::min(moves, inner.size()))) {
    NodeId* child = any_child(node);
    NodeId* sibling = any_child(nodes[node].parent);
    while (*sibling == node) sibling = any_child(nodes[node].parent);
    std::swap(nodes[*child].parent, nodes[*sibling].parent);
    std::swap(*child, *sibling);
  }
  return tree_from_links(nodes);
}

}  // namespace treesel
