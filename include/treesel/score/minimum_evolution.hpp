#pragma once

#include "treesel/seq/distance.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// The balanced minimum-evolution length of `tree` (Pauplin 2000), in Semple and Steel's (2004) form for any degree:
/// the sum over pairs of leaves of their distance, divided by degree - 1 for each node between them.
/// The root and the branch lengths play no part. Takes quadratic time and linear memory.
double balanced_length(const Tree& tree, const DistanceMatrix& distances);

}  // namespace treesel
