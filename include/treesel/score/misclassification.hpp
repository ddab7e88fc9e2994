// From an alignment to the clusters on which the nested rule scores trees.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "treesel/cluster/clusterer.hpp"
#include "treesel/score/nested_rule.hpp"

namespace treesel {

/// With more distinct sequences than this, large sets are divided by a sample of their members.
inline constexpr std::size_t kMostNestedExactly = 2048;

struct NestedClusters {
  std::vector<std::size_t> ks;  ///< Those that the data support.
  std::size_t resamples;        ///< Per k.
  std::size_t restarts;
  bool sampled;
  std::vector<Tree> hierarchies;  ///< The resamples of each k in turn.

  NestedRule rule() const { return {column_names(ks), hierarchies}; }
};

/// Nested clusters for each k, each time on another random half of the sites. `resamples` is how many times; 0 chooses
/// by the size of the data. Pair distances are always used, so `options.missing` is not `sitewise`.
NestedClusters resampled_clusters(const Alignment& alignment, std::vector<std::size_t> ks, std::size_t resamples,
                                  const ClusterOptions& options);

/// The `total` that `treesel score` gives each tree by default. With too few distinct sequences to cluster, all are 0.
std::vector<double> misclassification_totals(const Alignment& alignment, std::span<const Tree> trees,
                                             std::uint64_t seed);

}  // namespace treesel
