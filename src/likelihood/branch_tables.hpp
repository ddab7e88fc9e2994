#pragma once

#include <span>
#include <vector>

#include "treesel/core/memory.hpp"
#include "treesel/likelihood/model.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// What each branch does, in each rate category, to the partial likelihoods below it.
template <class Real>
class BranchTables {
 public:
  /// Slopes are tabulated only in single precision.
  static constexpr bool kHasSlopes = std::is_same_v<Real, float>;

  /// `code_sets` must outlive this.
  explicit BranchTables(std::span<const StateSet> code_sets) : code_sets_(code_sets) {}

  void fill(const Model& model, const Tree& tree, std::span<const double> lengths, bool threaded);

  /// For an internal node, the transition matrix of the branch above it, by rows; every row of the root's holds the
  /// state frequencies. For a leaf, one row per state with the probability of seeing each code; then, if there are
  /// slopes, as many rows with the derivatives of those by the branch length.
  const Real* of(NodeId node) const { return cells_.data() + offsets_[node]; }

  /// The distances between the tables of successive categories.
  std::size_t matrix_size() const { return states_ * states_; }
  std::size_t leaf_size() const { return (kHasSlopes ? 2 : 1) * states_ * code_sets_.size(); }

  /// This many cells past the end of any row may be loaded.
  static constexpr std::size_t kWidestVector = 16;

 private:
  template <int kStates>
  void fill_branch(const Model& model, double length, bool leaf, Real* table) const;

  std::span<const StateSet> code_sets_;
  std::size_t states_ = 0;
  std::vector<std::size_t> offsets_;
  Buffer<Real> cells_;
};

}  // namespace treesel
