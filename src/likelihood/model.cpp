#include "treesel/likelihood/model.hpp"

#include <Eigen/Eigenvalues>
#include <boost/math/special_functions/gamma.hpp>
#include <numeric>

#include "likelihood/protein_matrices.hpp"

namespace treesel {
namespace {

/// The upper triangle, by rows.
std::vector<double> exchangeabilities(const ModelSpec& spec) {
  if (spec.alphabet == Alphabet::protein) {
    const auto& published = protein_matrix(spec.matrix).exchangeabilities;
    return {published.begin(), published.end()};
  }
  std::vector<double> rates = spec.rates.values;
  if (rates.size() == 1) return {1, rates[0], 1, 1, rates[0], 1};
  rates.resize(6, 1);
  return rates;
}

std::vector<double> frequencies_of(const ModelSpec& spec) {
  std::vector<double> shares = spec.frequencies.values;
  if (shares.empty() && spec.alphabet == Alphabet::dna) shares.assign(4, 1);
  if (shares.empty()) {
    const auto& published = protein_matrix(spec.matrix).frequencies;
    shares.assign(published.begin(), published.end());
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

/// The means of equally likely slices of a gamma distribution with mean 1 (Yang 1994, equation 10).
std::vector<double> gamma_rates(double shape, std::size_t categories) {
  const auto count = static_cast<double>(categories);
  std::vector<double> rates;
  double below = 0;
  for (std::size_t slice = 1; slice < categories; ++slice) {
    const double cut = boost::math::gamma_p_inv(shape, static_cast<double>(slice) / count);
    const double upto = boost::math::gamma_p(shape + 1, cut);
    rates.push_back((upto - below) * count);
    below = upto;
  }
  rates.push_back((1 - below) * count);
  return rates;
}

std::vector<double> rate_matrix_of(std::span<const double> triangle, std::span<const double> frequencies) {
  const std::size_t n = frequencies.size();
  std::vector<double> q(n * n);
  double flow = 0;
  for (std::size_t i = 0, next = 0; i < n; ++i) {
    for (std::size_t j = i + 1; j < n; ++j, ++next) {
      q[i * n + i] -= q[i * n + j] = triangle[next] * frequencies[j];
      q[j * n + j] -= q[j * n + i] = triangle[next] * frequencies[i];
    }
    flow -= frequencies[i] * q[i * n + i];
  }
  for (double& rate : q) rate /= flow;
  return q;
}

}  // namespace

Model::Model(ModelSpec spec)
    : spec_(std::move(spec)),
      frequencies_(frequencies_of(spec_)),
      category_rates_(spec_.shape.values.empty() ? std::vector{1.0}
                                                 : gamma_rates(spec_.shape.values[0], spec_.categories)),
      rate_matrix_(rate_matrix_of(exchangeabilities(spec_), frequencies_)) {
  for (double& rate : category_rates_) rate /= 1 - invariant_share();
  decompose();
}

// Reversibility makes diag(sqrt pi) Q diag(1 / sqrt pi) symmetric, so its eigenvectors are real and orthonormal.
void Model::decompose() {
  const auto n = static_cast<Eigen::Index>(states());
  const Eigen::VectorXd root = Eigen::Map<const Eigen::VectorXd>(frequencies_.data(), n).cwiseSqrt();
  Eigen::MatrixXd symmetric(n, n);
  for (Eigen::Index i = 0; i < n; ++i) {
    for (Eigen::Index j = 0; j < n; ++j) symmetric(i, j) = rate_matrix_[i * n + j] * root[i] / root[j];
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric);
  const Eigen::MatrixXd& vectors = solver.eigenvectors();
  for (Eigen::Index k = 0; k + 1 < n; ++k) {  // Eigenvalues ascend, so the zero comes last.
    eigenvalues_.push_back(solver.eigenvalues()[k]);
    for (Eigen::Index i = 0; i < n; ++i) {
      for (Eigen::Index j = 0; j < n; ++j) projections_.push_back(vectors(i, k) * vectors(j, k) * root[j] / root[i]);
    }
  }
}

std::vector<double> Model::transition_probabilities(double time) const {
  const std::size_t cells = states() * states();
  std::vector<double> p(cells);
  for (std::size_t i = 0; i < cells; i += states() + 1) p[i] = 1;
  for (std::size_t k = 0; k < eigenvalues_.size(); ++k) {
    const double decay = std::expm1(eigenvalues_[k] * time);
    for (std::size_t i = 0; i < cells; ++i) p[i] += decay * projections_[k * cells + i];
  }
  for (double& probability : p) probability = std::max(probability, 0.0);
  return p;
}

}  // namespace treesel
