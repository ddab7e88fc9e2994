#pragma once

#include <optional>
#include <span>

#include "treesel/traits/expectation.hpp"

namespace treesel {

struct MixtureFit {
  Parameters parameters;
  Expectation expectation;  ///< Under those parameters.
  double objective = 0;     ///< The log-likelihood plus `log_prior`.
  std::size_t iterations = 0;
  bool converged = false;
};

/// Runs EM from `start`. Returns nothing if there is no start, a group empties or a covariance turns singular.
/// With `groups`, a group for each row of the table, the rows stay in those and only missing values are estimated.
std::optional<MixtureFit> run_em(const ModelRows& rows, std::optional<Parameters> start,
                                 std::span<const Level> groups = {});

/// The parameters of a partition of the table's rows into `count` groups, as a start for EM.
std::optional<Parameters> parameters_of_groups(const ModelRows& rows, std::span<const Level> groups, std::size_t count);

}  // namespace treesel
