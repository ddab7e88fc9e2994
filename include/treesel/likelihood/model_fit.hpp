#pragma once

#include <vector>

#include "treesel/likelihood/likelihood.hpp"

namespace treesel {

/// The states' shares of the residues, with each ambiguous one divided among its states in proportion. None is 0.
std::vector<double> counted_frequencies(const SitePatterns& patterns, std::size_t states);

/// Fits the free numbers of `spec` and the branch `lengths` together, from their present values.
Model fit_model(const SitePatterns& patterns, ModelSpec spec, const Tree& tree, std::vector<double>& lengths);

}  // namespace treesel
