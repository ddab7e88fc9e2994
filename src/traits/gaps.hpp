// Missing continuous values in the E-step.
//
// A row is first treated as complete, with zeros in its gaps. With K a group's precision, h = K mu, m the missing
// traits, C the inverse of K_mm and r = h_m - K_m y, the missing values are normal with mean C r and covariance C, and
// integrating them out adds (r' C r + log det(2 pi C)) / 2 to the log-density. So the matrix to invert is only as big
// as the gap.
#pragma once

#include <span>
#include <vector>

#include "treesel/traits/model_rows.hpp"

namespace treesel {

/// Corrects the scores of one block and then its sums, keeping the conditional distributions in between.
class GapFiller {
 public:
  /// Row `location * groups + i` of `weights` has group i's h after its first entry.
  GapFiller(std::span<const Matrix> precisions, const Matrix& weights) : precisions_(precisions), weights_(weights) {}

  void correct_scores(const RowBlock& block, Matrix& scores);

  /// `sums` is laid out like the weights. Only the symmetric part of what is added to `products` has a meaning.
  void correct_sums(const RowBlock& block, const Matrix& memberships, Matrix& sums, std::span<Matrix> products);

 private:
  void correct_gap_scores(const RowBlock& block, const Gap& gap, std::size_t covariance, Matrix& scores);

  std::span<const Matrix> precisions_;
  const Matrix& weights_;
  std::vector<double> conditionals_;  ///< For each gap and covariance: C, then by group and trait the rows' means.
  Matrix inverse_;
  Matrix pulls_;
  std::vector<double> weighted_;
};

}  // namespace treesel
