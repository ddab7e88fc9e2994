#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "treesel/seq/distance.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// Neighbor-joining, UPGMA, balanced minimum evolution and maximum parsimony.
enum class Method { nj, upgma, me, mp };

/// One binary tree for each of `methods`, with no negative branch length. Identical sequences form a clade whose
/// branches have length 0. The order of the rows makes no difference.
std::vector<Tree> build_trees(Alignment alignment, std::span<const Method> methods, Correction correction,
                              std::uint64_t seed);

}  // namespace treesel
