#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "build/unrooted_tree.hpp"
#include "treesel/seq/distance.hpp"

namespace treesel {

/// Balanced mean distances between disjoint sides of a tree: those of a side are the plain means of its two
/// children's. With leaf 0 as the root, a side is either a clade or all that lies above one.
class BalancedMeans {
 public:
  /// A clade's mean with what lies above an ancestor is known up to this many nodes higher.
  static constexpr std::size_t kReach = 12;

  explicit BalancedMeans(const DistanceMatrix& distances);

  /// Moves on to `tree`. The work grows with how much it differs from the last one.
  void update(const UnrootedTree& tree);

  double operator()(Side a, Side b) const {
    Position first = positions_[a];
    Position second = positions_[b];
    if (first.is_clade && second.is_clade) return between(first.clade, second.clade);
    if (!first.is_clade) std::swap(first, second);
    return above_[first.clade][first.depth - second.depth];
  }

 private:
  /// Clades go by their top nodes.
  struct Clade {
    std::array<NodeId, 2> children{};
    NodeId parent = 0;
    NodeId sibling = 0;
  };

  struct Position {
    NodeId clade;  ///< The side itself, or the clade across from it.
    std::uint32_t depth;
    bool is_clade;
  };

  const float* row(NodeId clade) const { return clade < leaves_ ? distances_.row(clade).data() : &table_[at(clade)]; }
  std::size_t at(NodeId clade) const { return (clade - leaves_) * clades_.size(); }

  /// Of the two rows, only the newer is sure to know the other clade as it is now.
  float between(NodeId a, NodeId b) const { return versions_[a] > versions_[b] ? row(a)[b] : row(b)[a]; }

  std::vector<NodeId> relink(const UnrootedTree& tree);
  void fill_rows(std::span<const NodeId> changed);
  void fill_above(NodeId clade);

  const DistanceMatrix& distances_;
  std::size_t leaves_;
  std::vector<Clade> clades_;
  std::vector<std::array<NodeId, 3>> joins_;  ///< Each internal node and its children, in post-order.
  std::vector<Position> positions_;           ///< By side.
  Buffer<float> table_;                       ///< For each internal node, its clade's means with all clades.
  std::vector<std::uint32_t> versions_;       ///< The update that last filled each row.
  std::uint32_t version_ = 0;
  std::vector<std::array<float, kReach + 1>> above_;  ///< A clade's means with what is above it, its parent, and so on.
};

}  // namespace treesel
