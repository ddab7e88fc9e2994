#pragma once

#include <algorithm>

#include "treesel/seq/distance.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel::test {

/// The lengths of the paths between the leaves of `tree`.
inline DistanceMatrix path_lengths(const Tree& tree) {
  DistanceMatrix distances(tree.leaf_count());
  for (NodeId a = 0; a < tree.size(); ++a) {
    for (NodeId b = 0; b <= a; ++b) {
      if (!tree.is_leaf(a) || !tree.is_leaf(b)) continue;
      double length = 0;
      for (NodeId low = b, high = a; low != high;) {
        length += tree.length(low).value_or(0);
        low = tree.parent(low);
        if (low > high) std::swap(low, high);
      }
      distances.row(tree.taxon(a))[tree.taxon(b)] = static_cast<float>(length);
      distances.row(tree.taxon(b))[tree.taxon(a)] = static_cast<float>(length);
    }
  }
  return distances;
}

}  // namespace treesel::test
