#pragma once

#include "treesel/select/selection.hpp"

namespace treesel {

/// Ranks and tests the topologies from their site log-likelihoods.
Selection judge(SiteLnl site_lnl, std::span<const std::uint32_t> topology_of_tree, const SelectOptions& options);

}  // namespace treesel
