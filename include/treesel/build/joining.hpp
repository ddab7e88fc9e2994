// Trees made by joining the closest pair of clusters until none is left. Leaf i is row i of the distances.
#pragma once

#include <cstdint>
#include <span>

#include "treesel/seq/distance.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// Saitou and Nei's (1987) tree, with three children at its root. Branch lengths may be negative.
Tree neighbor_joining(const DistanceMatrix& distances);

/// The rooted tree of average linkage (Sokal & Michener 1958). Row i stands for `copies[i]` sequences.
Tree upgma(const DistanceMatrix& distances, std::span<const std::uint32_t> copies);

}  // namespace treesel
