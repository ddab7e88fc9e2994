// At a sample share r, a tree wins with probability Phi(-(d sqrt r + c / sqrt r)), where d is the signed distance of
// the data from the region in which it is best and c that region's curvature. The p-value is Phi(c - d).
#include <algorithm>
#include <cmath>
#include <numbers>

#include "treesel/likelihood/topology_tests.hpp"

namespace treesel {
namespace {

constexpr double kFewestEvents = 50;

double normal_cdf(double z) { return std::max(std::erfc(-z / std::numbers::sqrt2) / 2, 1e-300); }
double normal_density(double z) { return std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2; }

struct Curve {
  double distance = 0;
  double curvature = 0;

  double z(double sample_share) const {
    return distance * std::sqrt(sample_share) + curvature / std::sqrt(sample_share);
  }
};

/// One step of Newton's method on the binomial log-likelihood, which is concave.
Curve improved(Curve curve, std::span<const ScaleCount> counts, double replicates) {
  double by_distance = 0;
  double by_curvature = 0;
  double dd = 1e-9;
  double dc = 0;
  double cc = 1e-9;
  for (const auto& [share, wins] : counts) {
    const double z = curve.z(share);
    const double win_ratio = normal_density(z) / normal_cdf(-z);
    const double loss_ratio = normal_density(z) / normal_cdf(z);
    const double slope = (replicates - wins) * loss_ratio - wins * win_ratio;
    const double bend = (replicates - wins) * loss_ratio * (loss_ratio + z) + wins * win_ratio * (win_ratio - z);
    by_distance += slope * std::sqrt(share);
    by_curvature += slope / std::sqrt(share);
    dd += bend * share;
    dc += bend;
    cc += bend / share;
  }
  const double determinant = dd * cc - dc * dc;
  curve.distance += std::clamp((cc * by_distance - dc * by_curvature) / determinant, -1.0, 1.0);
  curve.curvature += std::clamp((dd * by_curvature - dc * by_distance) / determinant, -1.0, 1.0);
  return curve;
}

}  // namespace

double au_p_value(std::span<const ScaleCount> counts, double replicates, double fallback) {
  constexpr int kSteps = 30;
  double wins = 0;
  for (const ScaleCount& count : counts) wins += count.wins;
  const double losses = replicates * static_cast<double>(counts.size()) - wins;
  if (std::min(wins, losses) < kFewestEvents || counts.front().sample_share == counts.back().sample_share)
    return fallback;

  Curve curve;
  for (int step = 0; step < kSteps; ++step) curve = improved(curve, counts, replicates);
  const double p = normal_cdf(curve.curvature - curve.distance);
  return std::isfinite(p) ? p : fallback;
}

}  // namespace treesel
