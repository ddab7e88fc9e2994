#pragma once

#include <algorithm>

#include "treesel/core/random.hpp"
#include "treesel/seq/distance.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel::test {

inline double total_length(const Tree& tree) {
  double sum = 0;
  for (NodeId node = 0; node < tree.root(); ++node) sum += tree.length(node).value_or(0);
  return sum;
}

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

/// Each of them lengthened by up to `noise`.
inline DistanceMatrix noisy_path_lengths(const Tree& tree, double noise, Random& random) {
  DistanceMatrix distances = path_lengths(tree);
  for (std::size_t i = 0; i < distances.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      distances.row(j)[i] = distances.row(i)[j] += static_cast<float>(noise * random.uniform());
    }
  }
  return distances;
}

/// A list that two trees share exactly when they have the same unrooted topology.
inline std::vector<TaxonId> topology(const Tree& tree) {
  const Tree form = canonical(tree);
  std::vector<TaxonId> list;
  for (NodeId node = 0; node < form.size(); ++node) list.insert(list.end(), {form.taxon(node), form.parent(node)});
  return list;
}

}  // namespace treesel::test
