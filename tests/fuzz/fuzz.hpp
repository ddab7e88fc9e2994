// What the fuzz targets share. An `Error` is a right answer to bad input; anything else that goes wrong is a finding.
#pragma once

#include <cstdlib>
#include <string>

#include "treesel/core/input.hpp"

namespace treesel::fuzz {

/// Each target defines this.
void read(std::string_view text);

inline void require(bool invariant) {
  if (!invariant) std::abort();
}

}  // namespace treesel::fuzz
