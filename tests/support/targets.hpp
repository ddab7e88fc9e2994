#pragma once

#include "support/catch.hpp"
#include "treesel/core/simd.hpp"

namespace treesel::test {

/// Runs `check` under each instruction set that this CPU has.
template <class Check>
void on_each_target(const Check& check) {
  for (const std::string& target : simd_targets()) {
    INFO("target " << target);
    use_simd_target(target);
    check();
  }
  use_simd_target(simd_targets().front());
}

}  // namespace treesel::test
