// Searches for short trees. Each starts from a binary tree of three or more leaves and returns an unrooted one.
#pragma once

#include <cstdint>

#include "treesel/score/fitch.hpp"
#include "treesel/seq/distance.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// A local minimum of `balanced_length` under NNI and SPR, with balanced branch lengths.
Tree minimum_evolution_tree(const Tree& start, const DistanceMatrix& distances, std::uint64_t seed);

/// `tree` with the balanced branch lengths of Desper and Gascuel (2002), which sum to its `balanced_length`.
/// Some may be negative.
Tree with_balanced_branches(const Tree& tree, const DistanceMatrix& distances);

/// A local minimum of the parsimony length under NNI and SPR, with no branch lengths.
Tree parsimony_tree(const Tree& start, const fitch::Sets& leaves, std::uint64_t seed);

}  // namespace treesel
