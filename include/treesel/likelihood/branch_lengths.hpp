// Branch lengths of highest likelihood. Lengths are indexed by the node below the branch.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "treesel/likelihood/likelihood.hpp"

namespace treesel {

/// The limits of a branch length, which are IQ-TREE's.
double shortest_branch(const SitePatterns& patterns);
inline constexpr double kLongestBranch = 10;

/// The search ends when the next step promises less log-likelihood than this.
inline constexpr double kBranchTolerance = 1e-3;

/// Asked before each step, with the log-likelihood that the step promises to add. True abandons the search.
using GiveUp = std::function<bool(const Evaluation& present, double promised_gain)>;

/// Improves all of `lengths` at once, by quasi-Newton steps. Returns false if it gave up.
bool fit_branch_lengths(Likelihood& likelihood, const Model& model, const Tree& tree, std::vector<double>& lengths,
                        double tolerance = kBranchTolerance, const GiveUp& give_up = {});

}  // namespace treesel
