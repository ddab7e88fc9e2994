#pragma once

#include <memory>
#include <span>
#include <vector>

#include "treesel/likelihood/model.hpp"
#include "treesel/seq/site_patterns.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// The log-likelihood of a tree at one set of branch lengths.
struct Evaluation {
  double lnl = 0;
  std::vector<double> pattern_lnl;

  // Per branch, after `Likelihood::differentiate` only.
  std::vector<double> slopes;       ///< The derivative of `lnl` by the branch's length.
  std::vector<double> information;  ///< The sum of the sites' squared slopes, which estimates the curvature.
};

template <class Real>
class BranchTables;

/// Evaluates trees on the patterns, which must outlive it. Memory does not grow with taxa times patterns: each block
/// of patterns goes through the whole tree while it is in cache. One object serves one caller at a time.
///
/// A tree has each taxon once, and two taxa or more. `lengths[v]` is for the branch above node v; the root has none.
class Likelihood {
 public:
  /// If `threaded`, each call is spread over the threads. The results are the same either way.
  Likelihood(const SitePatterns& patterns, bool threaded);
  ~Likelihood();

  const SitePatterns& patterns() const { return patterns_; }

  /// In double precision.
  Evaluation evaluate(const Model& model, const Tree& tree, std::span<const double> lengths);

  /// In single precision, with the derivatives for all the branches.
  Evaluation differentiate(const Model& model, const Tree& tree, std::span<const double> lengths);

  /// A bound on the error of `differentiate`'s `lnl`.
  double rounding_noise() const;

 private:
  const SitePatterns& patterns_;
  bool threaded_;
  std::unique_ptr<BranchTables<double>> exact_;
  std::unique_ptr<BranchTables<float>> fast_;
};

}  // namespace treesel
