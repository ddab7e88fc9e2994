// Where a tree goes wrong.
#pragma once

#include <vector>

#include "treesel/score/nested_rule.hpp"

namespace treesel {

struct BrokenCluster {
  std::vector<TaxonId> members;  ///< The smaller side.
  std::vector<TaxonId>
      misplaced;  ///< The members that the tree puts elsewhere, and the others that it puts among them.
  std::size_t breaks;
  double support;  ///< The share of the clusterings that have it.
};

struct Blame {
  TaxonId taxon;
  double score;  ///< Its part of what the well-supported clusters add to the tree's total.
};

struct Explanation {
  std::size_t broken = 0;               ///< How many of the well-supported clusters the tree breaks.
  std::vector<BrokenCluster> clusters;  ///< The costliest of those, costliest first.
  std::vector<Blame> taxa;              ///< The taxa most to blame, worst first.
};

/// A cluster is well supported if it is given, or if this share of the clusterings have it. The others are broken by
/// every tree alike, and would put the blame on taxa that the data cannot place.
inline constexpr double kWellSupported = 0.5;

/// Lists at most `most` clusters and taxa. Ties are settled by the names, so the way the tree is written plays no part.
Explanation explain(const NestedRule& rule, const Tree& tree, const Taxa& taxa, std::size_t most);

}  // namespace treesel
