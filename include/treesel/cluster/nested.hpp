// Adjusted k-means inside adjusted k-means: clusters within clusters, down to single sequences.
#pragma once

#include "treesel/cluster/distinct_rows.hpp"
#include "treesel/core/random.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

struct NestingOptions {
  std::size_t k;
  std::size_t restarts;
  bool sampled;  ///< Divide large sets by a sample of their members, so that no full matrix is needed.
};

/// The nested clusters of all the taxa, as a tree whose clades are the clusters. Its root means nothing.
///
/// Each set is divided into at most k clusters after each member's own rate has been taken out of its distances.
/// The clusters are then joined in pairs, nearest first, so that the splits between them are tested too.
Tree nested_clusters(const Comparer& comparer, const DistinctRows& rows, const NestingOptions& options, Random random);

}  // namespace treesel
