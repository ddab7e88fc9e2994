// What the commands that cluster sequences share.
#pragma once

#include "cli/options.hpp"
#include "treesel/cluster/clusterer.hpp"

namespace treesel::cli {

inline const Choices<Missing> kMissing{{"pairwise", "sitewise", "complete"}};

inline const Choices<Correction> kCorrections{{"p", "jc", "k2p"}};

struct ClusteringOptions {
  std::vector<std::size_t> ks = default_ks();
  ClusterOptions search;

  ClusterOptions seeded(std::uint64_t seed) const {
    ClusterOptions options = search;
    options.seed = seed;
    return options;
  }
};

/// Adds `--k`, `--missing`, `--restarts` and `--exact`. Returns those that only shape a search.
std::vector<CLI::Option*> add_clustering_options(CLI::App& command, ClusteringOptions& options);

/// Records in the result, and says on stderr, whether and how the clusters are approximate. `how` is empty if not.
void note_approximation(Result& result, const std::string& how);

/// How the clusterer's results are approximate; empty if they are exact.
std::string approximation_of(const Clusterer& clusterer);

}  // namespace treesel::cli
