#include "treesel/traits/matrix.hpp"

#include <cmath>

namespace treesel {

Matrix scaled(Matrix matrix, double factor) {
  for (double& value : matrix.values()) value *= factor;
  return matrix;
}

double squared_distance(const Matrix& precision, std::span<const double> a, std::span<const double> b) {
  std::vector<double> difference(a.begin(), a.end());
  add_to(difference, b, -1);
  double sum = 0;
  for (std::size_t i = 0; i < difference.size(); ++i) sum += difference[i] * dot(precision.row(i), difference);
  return sum;
}

// Gauss-Jordan elimination allocates nothing, which counts when each pattern of missing values has a matrix to invert.
std::optional<double> invert(Matrix& matrix, double least_pivot) {
  double log_determinant = 0;
  for (std::size_t k = 0; k < matrix.rows(); ++k) {
    const double pivot = matrix(k, k);
    if (!(pivot > least_pivot)) return std::nullopt;
    log_determinant += std::log(pivot);
    matrix(k, k) = 1;
    for (double& value : matrix.row(k)) value /= pivot;
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
      if (i == k) continue;
      const double multiple = matrix(i, k);
      matrix(i, k) = 0;
      add_to(matrix.row(i), matrix.row(k), -multiple);
    }
  }
  return log_determinant;
}

Matrix cholesky(const Matrix& matrix, double least_pivot) {
  Matrix factor(matrix.rows(), matrix.rows());
  for (std::size_t k = 0; k < matrix.rows(); ++k) {
    const std::span<const double> earlier = factor.row(k).first(k);
    const double pivot = matrix(k, k) - dot(earlier, earlier);
    if (pivot <= least_pivot) continue;
    for (std::size_t i = k; i < matrix.rows(); ++i) {
      factor(i, k) = (matrix(i, k) - dot(earlier, factor.row(i))) / std::sqrt(pivot);
    }
  }
  return factor;
}

}  // namespace treesel
