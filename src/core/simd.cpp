#include "treesel/core/simd.hpp"

#include <fmt/ranges.h>
#include <hwy/highway.h>
#include <hwy/targets.h>

#include "treesel/core/error.hpp"

namespace treesel {
namespace {

/// Asked once, since Highway's answer narrows after a target is forced.
const std::vector<std::int64_t>& usable_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : usable_targets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

void use_simd_target(std::string_view name) {
  for (const std::int64_t target : usable_targets()) {
    if (name == hwy::TargetName(target)) return hwy::SetSupportedTargetsForTest(target);
  }
  throw UsageError("no instruction set '{}' on this CPU; it has {}", name, fmt::join(simd_targets(), ", "));
}

}  // namespace treesel
