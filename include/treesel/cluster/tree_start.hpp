#pragma once

#include "treesel/cluster/kmeans.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// A label for each taxon of `tree`, made by splitting its largest clade until there are k. A polytomy gives up one
/// child at a time, the largest first. The taxa are 0 .. leaves-1, and there are at least k.
std::vector<Label> labels_from_tree(const Tree& tree, std::size_t k);

}  // namespace treesel
