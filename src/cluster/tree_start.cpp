#include "treesel/cluster/tree_start.hpp"

#include <algorithm>

#include "treesel/tree/edit.hpp"

namespace treesel {

std::vector<Label> labels_from_tree(const Tree& tree, std::size_t k) {
  const std::vector<NodeId> leaves = leaves_below(tree);
  struct Group {
    std::vector<NodeId> subtrees;
    NodeId leaves;
  };
  std::vector<Group> groups = {{{tree.root()}, leaves[tree.root()]}};
  while (groups.size() < k) {
    Group& largest = *std::ranges::max_element(groups, {}, &Group::leaves);
    if (largest.subtrees.size() == 1) {
      const NodeId clade = largest.subtrees.front();
      largest.subtrees.clear();
      for (const NodeId child : tree.children(clade)) largest.subtrees.push_back(child);
      std::ranges::stable_sort(largest.subtrees, {}, [&](NodeId child) { return leaves[child]; });
    }
    const NodeId split = largest.subtrees.back();
    largest.subtrees.pop_back();
    largest.leaves -= leaves[split];
    groups.push_back({{split}, leaves[split]});
  }

  std::vector<Label> labels(tree.leaf_count());
  for (Label label = 0; label < k; ++label) {
    for (const NodeId subtree : groups[label].subtrees) {
      for (NodeId v = tree.subtree_begin(subtree); v <= subtree; ++v) {
        if (tree.is_leaf(v)) labels[tree.taxon(v)] = label;
      }
    }
  }
  return labels;
}

}  // namespace treesel
