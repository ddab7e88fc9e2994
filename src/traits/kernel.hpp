// The vector loops of the E-step. Their matrices have a column for each row of the table in a block, padded to a
// multiple of `kColumnStep`. The first feature is 1, or 0 in the padding.
#pragma once

#include <cstddef>

#include "treesel/traits/model_rows.hpp"

namespace treesel {

inline constexpr std::size_t kColumnStep = 32;

/// Sets each row i of `scores` to row `first + i` of `weights` times `features`.
void weigh_features(const Matrix& weights, std::size_t first, const Matrix& features, Matrix& scores);

/// Adds row i of `memberships` times the transpose of `features` to each row `first + i` of `sums`.
void sum_features(const Matrix& memberships, const Matrix& features, std::size_t first, Matrix& sums);

/// Adds to the scores of each run its class's row of `values`, which has a matrix of classes by groups per factor.
void add_to_runs(std::span<const ClassRun> runs, std::span<const Matrix> values, Matrix& scores);

/// Adds the memberships of each run to its class's row of `counts`, which is laid out like those values.
void sum_runs(std::span<const ClassRun> runs, const Matrix& memberships, std::span<Matrix> counts);

struct ScoreTotals {
  double log_likelihood = 0;  ///< The sum of the logs of the columns' sums of exponentials.
  double log_certainty = 0;   ///< The sum of the logs of the columns' largest memberships.
};

/// Turns columns of log-densities into columns of memberships.
ScoreTotals normalise_scores(const Matrix& features, Matrix& scores);

}  // namespace treesel
