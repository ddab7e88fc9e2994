// The little linear algebra that the trait models need, behind a header that is quick to compile.
#pragma once

#include <cstddef>
#include <new>
#include <optional>
#include <span>
#include <vector>

namespace treesel {

/// Allocates on cache lines, since a vector load that straddles two costs as much as two loads.
template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kLine{64};

  T* allocate(std::size_t count) { return static_cast<T*>(operator new(count * sizeof(T), kLine)); }
  void deallocate(T* memory, std::size_t /*count*/) { operator delete(memory, kLine); }
  bool operator==(const LineAllocator&) const = default;
};

/// A dense matrix, stored row by row.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, double value = 0)
      : rows_(rows), columns_(columns), values_(rows * columns, value) {}

  /// Makes this a matrix of zeros, in the memory that it already has.
  void reset(std::size_t rows, std::size_t columns) {
    rows_ = rows;
    columns_ = columns;
    values_.assign(rows * columns, 0);
  }

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  double& operator()(std::size_t i, std::size_t j) { return values_[i * columns_ + j]; }
  double operator()(std::size_t i, std::size_t j) const { return values_[i * columns_ + j]; }
  std::span<double> row(std::size_t i) { return values().subspan(i * columns_, columns_); }
  std::span<const double> row(std::size_t i) const { return values().subspan(i * columns_, columns_); }
  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<double, LineAllocator<double>> values_;
};

inline double dot(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

/// sum += weight x
inline void add_to(std::span<double> sum, std::span<const double> x, double weight = 1) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * x[i];
}

/// sum += weight x x'
inline void add_outer_product(Matrix& sum, std::span<const double> x, double weight = 1) {
  for (std::size_t i = 0; i < x.size(); ++i) add_to(sum.row(i), x, weight * x[i]);
}

Matrix scaled(Matrix matrix, double factor);

/// (a - b)' precision (a - b)
double squared_distance(const Matrix& precision, std::span<const double> a, std::span<const double> b);

/// Inverts a positive definite matrix in place and returns the log of its determinant. Returns nothing, and leaves
/// the matrix spoilt, if a pivot is at most `least_pivot`.
std::optional<double> invert(Matrix& matrix, double least_pivot = 0);

/// The lower Cholesky factor. A column whose pivot is below `least_pivot`, being a linear function of the earlier
/// ones, is left as zeros.
Matrix cholesky(const Matrix& matrix, double least_pivot = 0);

struct Eigenpair {
  double value;
  std::vector<double> vector;
};

/// The solutions of a v = value b v with v' b v = 1, largest first. `a` is symmetric and `b` positive definite.
std::vector<Eigenpair> generalised_eigenpairs(const Matrix& a, const Matrix& b);

}  // namespace treesel
