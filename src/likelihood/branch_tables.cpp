#include "likelihood/branch_tables.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <cmath>

#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

/// No probability is smaller, so that the product of two is still a normal `float`.
constexpr double kLeastProbability = 1e-17;

template <int kStates>
using Square = Eigen::Matrix<double, kStates, kStates, Eigen::RowMajor>;

template <int kStates>
using Row = Eigen::Matrix<double, 1, kStates>;

/// The sum of the model's projections, each times `weight(eigenvalue)`.
template <int kStates, class Weight>
Square<kStates> spectral_sum(const Model& model, const Weight& weight) {
  std::array<double, kStates - 1> weights;
  std::transform(model.eigenvalues().begin(), model.eigenvalues().end(), weights.begin(), weight);
  const double* projections = model.projections().data();
  Square<kStates> sum;
  for (int i = 0; i < kStates; ++i) {
    Row<kStates> row = Row<kStates>::Zero();
    for (int k = 0; k + 1 < kStates; ++k)
      row += weights[k] * Eigen::Map<const Row<kStates>>(projections + (k * kStates + i) * kStates);
    sum.row(i) = row;
  }
  return sum;
}

/// The derivative of the transition matrix `p` by the branch length.
template <int kStates>
Square<kStates> slope_of(const Square<kStates>& p, const Model& model, double rate) {
  Square<kStates> slope;
  for (int i = 0; i < kStates; ++i) {
    Row<kStates> row = Row<kStates>::Zero();
    for (int k = 0; k < kStates; ++k) row += model.rate_matrix()[i * kStates + k] * p.row(k);
    slope.row(i) = rate * row;
  }
  return slope;
}

/// For each row of `matrix`, its sum over the states of each code.
template <int kStates, class Real>
void tabulate_codes(const Square<kStates>& matrix, std::span<const StateSet> code_sets, Real* row) {
  for (int i = 0; i < kStates; ++i, row += code_sets.size()) {
    for (int j = 0; j < kStates; ++j) row[j] = static_cast<Real>(matrix(i, j));
    for (std::size_t code = kStates; code < code_sets.size(); ++code) {
      double sum = 0;
      for (StateSet left = code_sets[code]; left != 0; left &= left - 1) sum += matrix(i, std::countr_zero(left));
      row[code] = static_cast<Real>(sum);
    }
  }
}

}  // namespace

template <class Real>
template <int kStates>
void BranchTables<Real>::fill_branch(const Model& model, double length, bool leaf, Real* table) const {
  for (const double rate : model.category_rates()) {
    // expm1 keeps the small probabilities of short branches accurate.
    const Square<kStates> change =
        spectral_sum<kStates>(model, [&](double root) { return std::expm1(root * rate * length); });
    const Square<kStates> p = (change + Square<kStates>::Identity()).cwiseMax(kLeastProbability);
    if (!leaf) {
      table = std::copy_n(p.data(), matrix_size(), table);
      continue;
    }
    tabulate_codes<kStates>(p, code_sets_, table);
    if constexpr (kHasSlopes) {
      tabulate_codes<kStates>(slope_of<kStates>(p, model, rate), code_sets_, table + kStates * code_sets_.size());
    }
    table += leaf_size();
  }
}

template <class Real>
void BranchTables<Real>::fill(const Model& model, const Tree& tree, std::span<const double> lengths, bool threaded) {
  states_ = model.states();
  const std::size_t categories = model.category_rates().size();
  offsets_.assign(tree.size() + 1, 0);
  for (NodeId v = 0; v < tree.size(); ++v) {
    offsets_[v + 1] = offsets_[v] + categories * (tree.is_leaf(v) ? leaf_size() : matrix_size());
  }
  if (cells_.size() < offsets_.back() + kWidestVector) cells_.resize(offsets_.back() + kWidestVector);

  const std::size_t grain = threaded ? grain_for(categories * states_ * (200 + matrix_size())) : tree.size();
  parallel_for(tree.root(), grain, [&](std::size_t v) {
    const bool leaf = tree.is_leaf(static_cast<NodeId>(v));
    Real* table = cells_.data() + offsets_[v];
    states_ == 4 ? fill_branch<4>(model, lengths[v], leaf, table) : fill_branch<20>(model, lengths[v], leaf, table);
  });
  Real* row = cells_.data() + offsets_[tree.root()];
  for (std::size_t i = 0; i < categories * states_; ++i) row = std::copy_n(model.frequencies().data(), states_, row);
}

template class BranchTables<float>;
template class BranchTables<double>;

}  // namespace treesel
