// Which candidate is best by likelihood, and which others the data cannot reject.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "treesel/core/random.hpp"
#include "treesel/likelihood/model.hpp"
#include "treesel/likelihood/topology_tests.hpp"
#include "treesel/select/candidates.hpp"
#include "treesel/seq/alignment.hpp"

namespace treesel {

inline constexpr double kSignificance = 0.05;

/// A set of at most this many topologies is never screened.
inline constexpr std::size_t kMostUnscreened = 100;

/// Above this many taxa, `me_length` would take more memory than all the rest, so it waits for `all`.
inline constexpr std::size_t kMostTaxaForDistances = 5'000;

struct SelectOptions {
  std::optional<ModelSpec> model = std::nullopt;  ///< By default, that of the alignment's alphabet.
  std::size_t replicates = 10'000;
  bool all = false;  ///< Computes every value of every tree.
  std::uint64_t seed = kDefaultSeed;
};

enum class Verdict {
  best,
  plausible,
  rejected,  ///< By the AU test, at `kSignificance`.
  screened,  ///< So far behind that its branch lengths were not finished.
};

std::string_view name_of(Verdict verdict);

/// What is known of one topology. A number that was not computed is NaN.
struct Finding {
  std::size_t rank = 0;  ///< From 1. The screened trees share the last.
  Verdict verdict = Verdict::screened;
  double lnl = kNotComputed;
  double delta_lnl = kNotComputed;  ///< How far it is behind the best.
  Support support = {};
  std::optional<std::size_t> rf_to_best = std::nullopt;
  double misclass = kNotComputed;
  std::optional<std::size_t> parsimony = std::nullopt;
  double me_length = kNotComputed;
};

struct Selection {
  std::vector<Finding> findings;                ///< Per topology.
  SiteLnl site_lnl;                             ///< Per topology.
  std::vector<std::uint32_t> topology_of_tree;  ///< Per tree given.
  std::vector<std::uint32_t> order = {};        ///< The trees by rank, then by position.

  // Not known when the site log-likelihoods were given.
  std::optional<ModelSpec> model = std::nullopt;
  std::optional<Tree> best_tree = std::nullopt;  ///< With its fitted branch lengths.

  const Finding& of_tree(std::size_t tree) const { return findings[topology_of_tree[tree]]; }

  /// The number of trees given, copies included, that have this verdict.
  std::size_t count(Verdict verdict) const;
};

/// Fits a model and each candidate's branch lengths, then tests the candidates against one another.
/// The result does not depend on their order or on the number of threads.
Selection select_trees(const Alignment& alignment, const Candidates& candidates, const SelectOptions& options);

/// Tests trees that were fitted elsewhere.
Selection select_trees(SiteLnl site_lnl, const SelectOptions& options);

/// The same, with the model-free columns too. `site_lnl` has a row for each tree given to `candidates`.
Selection select_trees(SiteLnl site_lnl, const Alignment& alignment, const Candidates& candidates,
                       const SelectOptions& options);

/// The verdict in a sentence: the best tree, and how many others the data cannot reject. `names` are the trees'.
std::string verdict_sentence(const Selection& selection, std::span<const std::string> names);

}  // namespace treesel
