// Hill-climbing by subtree pruning and regrafting (SPR), for any criterion. A move across one node is a
// nearest-neighbor interchange (NNI).
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "build/unrooted_tree.hpp"
#include "treesel/core/random.hpp"

namespace treesel {

struct Move {
  Side stump = 0;            ///< The side across from the subtree that moves. Its top starts `path`.
  Side target = 0;           ///< Of the target branch, the side whose top ends `path`.
  double gain = 0;           ///< By how much it shortens the tree.
  std::vector<NodeId> path;  ///< The node that moves and those that it crosses; empty if there is no move.
};

/// A length of trees, to be made small.
class Criterion {
 public:
  virtual ~Criterion() = default;

  /// Returns the length of `tree`, and prepares to judge moves on it.
  virtual double measure(const UnrootedTree& tree) = 0;

  /// Sets each of `moves` to the best for its stump in the tree last measured. Thread-safe.
  virtual void find_moves(const UnrootedTree& tree, std::span<Move> moves) const = 0;

  /// About how many simple operations the search for one subtree takes.
  virtual std::size_t effort() const = 0;
};

/// Makes moves until none shortens `tree`. A small tree is then shaken and climbs again, in search of a deeper minimum.
/// `criterion` is left measuring the result.
void shorten(UnrootedTree& tree, Criterion& criterion, Random random);

/// Tries a subtree on the branches around it, depth first, and keeps the place that gains most, if that is more than
/// `move.gain`. `Probe` has:
/// - `start(subtree, behind, ahead)`: the subtree is cut from between two sides, and will travel into `ahead`;
/// - `gain(depth, passed, target)`: it crosses its `depth`th node, leaves `passed` behind, and is tried above `target`;
/// - `is_hopeless(gain)`: whether to turn back there.
template <class Probe>
class Regrafter {
 public:
  Regrafter(const UnrootedTree& tree, std::size_t radius, Probe& probe)
      : tree_(tree), probe_(probe), path_(radius + 1) {}

  void improve(Move& move) {
    path_[0] = tree_.top(move.stump);
    const auto sides = tree_.children(move.stump);
    for (const std::size_t i : {0, 1}) {
      if (tree_.is_leaf(sides[i])) continue;
      probe_.start(tree_.across(move.stump), sides[1 - i], sides[i]);
      cross(sides[i], 1, move);
    }
  }

 private:
  void cross(Side ahead, std::size_t depth, Move& move) {
    path_[depth] = tree_.top(ahead);
    const auto sides = tree_.children(ahead);
    for (const std::size_t i : {0, 1}) {
      const double gain = probe_.gain(depth, sides[1 - i], sides[i]);
      if (gain > move.gain) {
        move.gain = gain;
        move.target = tree_.across(sides[i]);
        move.path.assign(path_.data(), path_.data() + depth + 1);
      }
      if (depth + 1 < path_.size() && !tree_.is_leaf(sides[i]) && !probe_.is_hopeless(gain)) {
        cross(sides[i], depth + 1, move);
      }
    }
  }

  const UnrootedTree& tree_;
  Probe& probe_;
  std::vector<NodeId> path_;
};

}  // namespace treesel
