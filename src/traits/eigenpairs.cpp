#include <Eigen/Eigenvalues>

#include "treesel/traits/matrix.hpp"

namespace treesel {

std::vector<Eigenpair> generalised_eigenpairs(const Matrix& a, const Matrix& b) {
  const auto size = static_cast<Eigen::Index>(a.rows());
  using View = Eigen::Map<const Eigen::MatrixXd>;
  const Eigen::GeneralizedSelfAdjointEigenSolver<Eigen::MatrixXd> solver(View(a.values().data(), size, size),
                                                                         View(b.values().data(), size, size));
  std::vector<Eigenpair> pairs;
  for (Eigen::Index i = size - 1; i >= 0; --i) {
    const auto vector = solver.eigenvectors().col(i);
    pairs.push_back({solver.eigenvalues()[i], {vector.begin(), vector.end()}});
  }
  return pairs;
}

}  // namespace treesel
