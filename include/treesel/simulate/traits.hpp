// The eight scenarios of Franco & Crossa (2002), each with five true groups.
#pragma once

#include <cstddef>

#include "treesel/core/random.hpp"
#include "treesel/traits/trait_table.hpp"

namespace treesel {

inline constexpr std::size_t kTraitScenarios = 8;
inline constexpr std::size_t kScenarioGroups = 5;

struct SimulatedTraits {
  TraitTable table;
  std::vector<Level> groups;
};

/// The rows per group that the paper has in a scenario, numbered from 1.
std::size_t published_group_size(std::size_t scenario);

/// `group_size` is at least 2. The rows are in random order.
SimulatedTraits simulate_traits(std::size_t scenario, std::size_t group_size, Random random);

}  // namespace treesel
