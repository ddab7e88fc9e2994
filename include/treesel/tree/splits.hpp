// The ways in which a tree's branches cut its taxa in two.
#pragma once

#include <cstdint>
#include <vector>

#include "treesel/tree/tree.hpp"

namespace treesel {

/// A hash of a split, the same from either side. Two splits of one set of taxa collide with probability 2^-63.
using Split = std::uint64_t;

/// The split at the branch above each node. The root's is 0, and the children of a root with two share theirs.
std::vector<Split> branch_splits(const Tree& tree);

/// A tree's splits, for look-up in constant time. Trees compared with it must have the same taxa.
class SplitIndex {
 public:
  explicit SplitIndex(const Tree& tree);

  /// A node whose branch makes `split`, or `kNoNode`.
  NodeId find(Split split) const { return entries_[position(split)].node; }

  /// The number of splits that only one of the two trees has, as unrooted trees (Robinson & Foulds 1981).
  std::size_t robinson_foulds(const Tree& other) const;

 private:
  struct Entry {
    Split split = 0;
    NodeId node = kNoNode;
  };

  std::size_t position(Split split) const;

  std::vector<Entry> entries_;  ///< Open addressing, at most half full.
  std::size_t count_ = 0;
};

inline std::size_t robinson_foulds(const Tree& a, const Tree& b) { return SplitIndex(a).robinson_foulds(b); }

}  // namespace treesel
