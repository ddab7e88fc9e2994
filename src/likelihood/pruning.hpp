// Felsenstein's (1981) pruning, with one site pattern in each lane of a vector.
#pragma once

#include "likelihood/branch_tables.hpp"
#include "treesel/seq/site_patterns.hpp"

namespace treesel {

/// A pass through one tree of the blocks `begin` .. `end` of the patterns.
template <class Real>
struct Pruning {
  const SitePatterns& patterns;
  const Model& model;
  const Tree& tree;
  const BranchTables<Real>& tables;
  std::size_t begin;
  std::size_t end;

  double* pattern_lnl;  ///< For all the patterns; these blocks' are written.
  double* branch_sums;  ///< In single precision, receives two per branch: these blocks' slope and information.
};

void prune(const Pruning<double>& pass);
void prune(const Pruning<float>& pass);

}  // namespace treesel
