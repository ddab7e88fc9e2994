// What a breeder wants to know about groups of rows. A statistic that the data do not define is `kNoValue`.
#pragma once

#include <span>
#include <vector>

#include "treesel/traits/matrix.hpp"
#include "treesel/traits/trait_table.hpp"

namespace treesel {

struct GroupProfile {
  std::size_t size = 0;
  std::vector<Spread> spreads;                   ///< Of each continuous trait.
  std::vector<std::vector<double>> frequencies;  ///< Of each categorical trait's levels, among the rows that have one.
  double can_r = kNoValue;                       ///< See `Description::can_r`.
};

/// The linear function of the continuous traits that best separates the groups, given the earlier ones. It has mean 0
/// and a pooled within-group variance of 1.
struct CanonicalVariable {
  double eigenvalue;                 ///< Its scatter between the groups over that within them.
  double share;                      ///< Of the sum of the eigenvalues.
  std::vector<double> coefficients;  ///< Per unit of each trait. The largest is positive.
  std::vector<double> correlations;  ///< With each trait, pooled within the groups.
};

/// Wilks' lambda with Rao's F. It is no test if the groups were fitted to the same data.
struct Wilks {
  double lambda = kNoValue;
  double f = kNoValue;
  double df1 = kNoValue;
  double df2 = kNoValue;
};

struct Description {
  std::vector<GroupProfile> groups;

  /// The rows with every continuous trait, on which D2, Wilks' lambda and the canonical variables rest.
  std::size_t complete_rows = 0;

  // Groups by groups.
  Matrix mahalanobis;  ///< D2, on the pooled covariance.
  Matrix discrete;     ///< 1 - BC, with BC Bhattacharyya's coefficient of the cell frequencies.
  Matrix mixed;        ///< Matusita's distance, sqrt(2 - 2 BC exp(-D2 / 8)).

  Wilks wilks;
  std::vector<CanonicalVariable> canonical;

  /// Rows by the first canonical variables, at most three. A missing value counts as its group's mean.
  Matrix scores;

  /// The first canonical correlation between the continuous traits and the combinations of levels.
  double can_r = kNoValue;
  double mean_can_r_within = kNoValue;  ///< Over the groups that have one.
};

/// `labels` has a group below `groups` for each row.
Description describe_groups(const TraitTable& table, std::span<const Level> labels, std::size_t groups);

}  // namespace treesel
