// Which instruction set the vector kernels use. By default it is the best that the CPU has.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace treesel {

/// The Highway targets that this build has and this CPU runs, best first.
std::vector<std::string> simd_targets();

/// Runs later kernels on one of `simd_targets()`. Not while another thread is in a kernel.
void use_simd_target(std::string_view name);

}  // namespace treesel
