#include "treesel/tree/splits.hpp"

#include <algorithm>
#include <bit>

#include "treesel/core/random.hpp"

namespace treesel {
namespace {

/// The nodes below this one have one branch each of the unrooted tree.
NodeId branch_end(const Tree& tree) {
  if (tree.size() < 2) return 0;
  const NodeId last_child = tree.root() - 1;
  return tree.next_sibling(tree.first_child(tree.root())) == last_child ? last_child : tree.root();
}

}  // namespace

std::vector<Split> branch_splits(const Tree& tree) {
  std::vector<Split> splits(tree.size());
  for (NodeId v = 0; v < tree.root(); ++v) {
    if (tree.is_leaf(v)) splits[v] = Random(tree.taxon(v)).bits();
    splits[tree.parent(v)] += splits[v];
  }
  const Split all = splits.back();
  for (Split& split : splits) split = std::min(split, all - split);
  return splits;
}

SplitIndex::SplitIndex(const Tree& tree)
    : entries_(std::bit_ceil(2 * std::size_t{tree.size()})), count_(branch_end(tree)) {
  const std::vector<Split> splits = branch_splits(tree);
  for (NodeId v = 0; v < count_; ++v) entries_[position(splits[v])] = {splits[v], v};
}

std::size_t SplitIndex::position(Split split) const {
  const std::size_t mask = entries_.size() - 1;
  std::size_t at = split & mask;
  while (entries_[at].node != kNoNode && entries_[at].split != split) at = (at + 1) & mask;
  return at;
}

std::size_t SplitIndex::robinson_foulds(const Tree& other) const {
  const std::vector<Split> splits = branch_splits(other);
  const NodeId count = branch_end(other);
  std::size_t shared = 0;
  for (NodeId v = 0; v < count; ++v) shared += find(splits[v]) != kNoNode ? 1 : 0;
  return count_ + count - 2 * shared;
}

}  // namespace treesel
