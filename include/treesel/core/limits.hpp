// The largest inputs that are read. All are far above real use, and docs/input.md states them.
#pragma once

#include <cstddef>

namespace treesel {

inline constexpr std::size_t kMaxTaxa = 10'000'000;
inline constexpr std::size_t kMaxSites = 500'000'000;
inline constexpr std::size_t kMaxNameBytes = 10'000;
inline constexpr std::size_t kMaxColumns = 100'000;

/// For one line of an alignment or a table, one tree, or one NEXUS command in a tree file.
inline constexpr std::size_t kMaxLineBytes = 512'000'000;

}  // namespace treesel
