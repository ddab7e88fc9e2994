// The E-step.
#pragma once

#include <optional>
#include <span>

#include "treesel/traits/model_rows.hpp"

namespace treesel {

struct Expectation {
  Statistics statistics;
  double log_likelihood = 0;  ///< In the traits' own units.
  double log_certainty = 0;   ///< The sum over the rows of the log of the largest membership.
};

/// Returns nothing if a covariance is singular. `groups`, if given, has a group for each row of the table, which
/// takes the place of its memberships in the statistics.
std::optional<Expectation> expect(const ModelRows& rows, const Parameters& parameters,
                                  std::span<const Level> groups = {});

/// The probabilities that each row of the table is in each group, under parameters that `expect` accepts.
Matrix memberships_of(const ModelRows& rows, const Parameters& parameters);

}  // namespace treesel
