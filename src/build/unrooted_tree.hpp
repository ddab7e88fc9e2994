#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "treesel/tree/tree.hpp"

namespace treesel {

/// One side of a branch of an unrooted tree: the subtree that hangs from it. A side below the number of leaves is
/// the leaf of that taxon. Each internal node then tops three sides in a row, one for each of its branches.
using Side = std::uint32_t;

/// A binary tree of three or more leaves, in which a subtree is moved in constant time.
class UnrootedTree {
 public:
  /// `tree` is binary, on taxa 0 .. leaves-1, with two or three children at its root.
  explicit UnrootedTree(const Tree& tree);

  Side leaves() const { return leaves_; }
  Side sides() const { return static_cast<Side>(across_.size()); }
  NodeId nodes() const { return 2 * leaves_ - 2; }
  bool is_leaf(Side side) const { return side < leaves_; }
  NodeId top(Side side) const { return is_leaf(side) ? side : leaves_ + (side - leaves_) / 3; }

  /// The rest of the tree.
  Side across(Side side) const { return across_[side]; }

  /// The two subtrees that make up a side that is not a leaf.
  std::array<Side, 2> children(Side side) const { return {across(next(side)), across(next(next(side)))}; }

  /// With leaf 0 as the root, the lower side of each branch, parents before children.
  std::vector<Side> downward() const;

  /// Moves the top of `stump`, with the subtree across from it, to the branch of `target`, which lies in `stump`.
  void move(Side stump, Side target);

  /// The tree rooted next to leaf 0. `length(side)`, if given, is that of the branch.
  Tree rooted(const std::function<double(Side)>& length = {}) const;

 private:
  /// The next side with the same top.
  Side next(Side side) const { return (side - leaves_) % 3 == 2 ? side - 2 : side + 1; }

  void connect(Side a, Side b) {
    across_[a] = b;
    across_[b] = a;
  }

  Side leaves_;
  std::vector<Side> across_;
};

}  // namespace treesel
