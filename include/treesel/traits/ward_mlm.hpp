// Ward-MLM (Franco & Crossa 2002): groups from Ward's hierarchy, improved by EM, for each number of groups.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "treesel/core/random.hpp"
#include "treesel/traits/model.hpp"

namespace treesel {

inline constexpr std::size_t kMaxTraitGroups = 100;

/// How the number of groups is chosen.
enum class GroupCriterion { bic, icl, jump };

struct SearchSettings {
  std::vector<std::size_t> group_counts = {};  ///< Rising. By default 1..10, or fewer for a small table.
  GroupCriterion criterion = GroupCriterion::bic;
  bool gower_start_only = false;  ///< As published: no start from z-scores, and none from a fit with more groups.
  std::size_t sample = 2000;      ///< The starts are compared on at most this many rows.
  std::uint64_t seed = kDefaultSeed;
};

/// The best fit with `groups` groups. The measures are `kNoValue` if no start gave one.
struct ProfilePoint {
  std::size_t groups = 0;
  std::size_t parameters = 0;
  double log_likelihood = kNoValue;
  double jump = kNoValue;  ///< The gain in log-likelihood over one group fewer.
  double bic = kNoValue;
  double icl = kNoValue;
  std::size_t iterations = 0;
  bool converged = false;
};

struct TraitGroups {
  ModelSettings settings;  ///< With `cells` decided.
  std::vector<ProfilePoint> profile;
  ProfilePoint chosen;
  std::size_t searched_rows = 0;  ///< Fewer than the table has if the starts were compared on a sample.

  /// The last merges of Ward's method on Gower's distances, highest first. No rule applies to given groups.
  std::vector<double> ward_heights;
  std::optional<std::size_t> mojena;

  std::vector<std::string> names;  ///< Of the groups: 1, 2, ... in order of appearance, or those of fixed groups.
  std::vector<Level> labels;       ///< Each row's group.
  Matrix memberships;              ///< Rows by groups.
};

/// The number of groups that `criterion` picks from a profile, if it can pick any.
std::optional<std::size_t> best_group_count(std::span<const ProfilePoint> profile, GroupCriterion criterion);

/// Throws `Error` if none of the numbers of groups can be fitted.
TraitGroups ward_mlm(const TraitTable& table, const ModelSettings& settings, const SearchSettings& search);

/// Fits the model from groups that every row already has. If they are `fixed`, EM moves no row, and the memberships
/// are those of a discriminant analysis.
TraitGroups fit_given_groups(const TraitTable& table, const ModelSettings& settings, const CategoricalTrait& given,
                             bool fixed);

}  // namespace treesel
