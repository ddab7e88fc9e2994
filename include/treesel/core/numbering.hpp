#pragma once

#include <cstdint>
#include <span>

#include "treesel/core/memory.hpp"

namespace treesel {

/// For each of `hashes`, the number of its value. Distinct values count from 0, in the order in which they first come.
Buffer<std::uint32_t> number_distinct(std::span<const std::uint64_t> hashes);

}  // namespace treesel
