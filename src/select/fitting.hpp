#pragma once

#include <span>
#include <vector>

#include "treesel/likelihood/model.hpp"
#include "treesel/likelihood/site_lnl.hpp"
#include "treesel/seq/site_patterns.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

struct FittedTrees {
  ModelSpec model;
  SiteLnl site_lnl;  ///< A screened tree's row is empty.
  Tree best;         ///< With its branch lengths.
};

/// Fits the model on the first tree of `order`, starting with all branches at `mean_length`, and then each tree's
/// branch lengths. If `screen` is set, it abandons the trees that are bound to be rejected.
FittedTrees fit_trees(const SitePatterns& patterns, const ModelSpec& spec, std::span<const Tree> trees,
                      std::span<const std::uint32_t> order, double mean_length, bool screen);

}  // namespace treesel
