#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "treesel/likelihood/site_lnl.hpp"

namespace treesel {

inline constexpr double kNotComputed = std::numeric_limits<double>::quiet_NaN();

/// A tree's standing among its rivals, with the tests defined as in CONSEL (Shimodaira & Hasegawa 2001).
struct Support {
  double au = kNotComputed;   ///< Approximately unbiased test (Shimodaira 2002).
  double kh = kNotComputed;   ///< One-sided test against the best other tree (Kishino & Hasegawa 1989).
  double sh = kNotComputed;   ///< Test against all the other trees (Shimodaira & Hasegawa 1999).
  double bp = kNotComputed;   ///< The share of replicates that it wins.
  double elw = kNotComputed;  ///< Expected likelihood weight (Strimmer & Rambaut 2002).
};

/// Tests the `rows` of `values` against one another. They must come in order of falling log-likelihood.
std::vector<Support> test_topologies(const SiteLnl& values, std::span<const std::uint32_t> rows, std::size_t replicates,
                                     std::uint64_t seed);

/// How one tree did in the replicates of one size.
struct ScaleCount {
  double sample_share;
  double wins;
};

/// The AU p-value, from the maximum-likelihood fit of Shimodaira's (2002) curve to the wins in `replicates` at each
/// scale. With too few wins or losses to fit it, or too few sites to vary the scale, the result is `fallback`.
double au_p_value(std::span<const ScaleCount> counts, double replicates, double fallback);

}  // namespace treesel
