#include "treesel/likelihood/branch_lengths.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <deque>

#include "treesel/core/log.hpp"

namespace treesel {
namespace {

using Vector = Eigen::ArrayXd;

constexpr int kMaxSteps = 1000;
constexpr std::size_t kMemory = 8;

Vector as_vector(const std::vector<double>& values) {
  return Eigen::Map<const Vector>(values.data(), static_cast<Eigen::Index>(values.size()));
}

/// Proposes steps by L-BFGS (Nocedal 1980) on top of a model of each branch alone.
///
/// Alone, a branch of length t with k changes has about the log-likelihood k ln t - sites t, which is far from a
/// parabola. Dividing the slope by `stiffness` in place of the curvature reaches that curve's top in one step from
/// either side, and never crosses the shortest length.
class StepPlanner {
 public:
  explicit StepPlanner(const SitePatterns& patterns)
      : shortest_(shortest_branch(patterns)), sites_(static_cast<double>(patterns.sites())) {}

  Vector plan(const Vector& lengths, const Evaluation& here) const {
    const Vector slopes = as_vector(here.slopes);
    const Vector curvature = as_vector(here.information) + 1e-9;
    const Vector room = lengths - shortest_;
    const Vector ceiling = (4 * lengths + 0.05).min(kLongestBranch) - lengths;
    const Vector stiffness = (slopes > 0)
                                 .select((curvature / (1 + slopes / sites_)).max(slopes / (ceiling + 1e-30)),
                                         curvature - slopes / (room + 1e-30));
    const Vector alone = slopes / stiffness;

    // What past steps say about the coupling of branches holds only where the likelihood is near a parabola.
    const Vector smooth = (stiffness < 2 * curvature && stiffness > curvature / 2).cast<double>();
    const Vector coupled = coupled_step(smooth * slopes, smooth / stiffness, smooth);
    const Vector step = (smooth > 0).select(coupled.max(-0.9 * room).min(ceiling), alone);
    return (step * slopes).sum() > 0.1 * (alone * slopes).sum() ? step : alone;
  }

  void remember(Vector step, Vector slope_fall) {
    if (past_.size() == kMemory) past_.pop_back();
    past_.push_front({std::move(step), std::move(slope_fall)});
  }

  bool forget() { return !std::exchange(past_, {}).empty(); }

 private:
  struct Secant {
    Vector step;
    Vector slope_fall;
  };

  /// The two-loop recursion, on the branches where `mask` is 1.
  Vector coupled_step(Vector direction, const Vector& compliance, const Vector& mask) const {
    std::array<double, kMemory> inverse_bend{};
    std::array<double, kMemory> share{};
    for (std::size_t i = 0; i < past_.size(); ++i) {
      const auto& [step, fall] = past_[i];
      const double bend = (mask * step * fall).sum();
      inverse_bend[i] = bend > 0.05 * (compliance * fall.square()).sum() ? 1 / bend : 0;
      share[i] = inverse_bend[i] * (step * direction).sum();
      direction -= share[i] * mask * fall;
    }
    direction *= compliance;
    for (std::size_t i = past_.size(); i-- > 0;) {
      const auto& [step, fall] = past_[i];
      direction += (share[i] - inverse_bend[i] * (fall * direction).sum()) * mask * step;
    }
    return direction;
  }

  double shortest_;
  double sites_;
  std::deque<Secant> past_;  ///< The latest first.
};

/// Whether `step` goes uphill. Where rounding may hide the change in log-likelihood, the mean of the slopes tells.
bool gains(const Evaluation& here, const Evaluation& there, const Vector& step, double noise) {
  const double rise = there.lnl - here.lnl;
  if (!(std::abs(rise) < noise)) return rise > 0;
  return (step * (as_vector(here.slopes) + as_vector(there.slopes))).sum() > 0;
}

}  // namespace

double shortest_branch(const SitePatterns& patterns) {
  return std::min(1e-6, 0.1 / static_cast<double>(patterns.sites()));
}

bool fit_branch_lengths(Likelihood& likelihood, const Model& model, const Tree& tree, std::vector<double>& lengths,
                        double tolerance, const GiveUp& give_up) {
  const double shortest = shortest_branch(likelihood.patterns());
  const auto within_limits = [&](const Vector& free) -> Vector { return free.max(shortest).min(kLongestBranch); };
  const auto evaluate = [&](const Vector& at) {
    return likelihood.differentiate(model, tree, {at.data(), lengths.size()});
  };

  StepPlanner planner(likelihood.patterns());
  Vector present = within_limits(as_vector(lengths));
  Evaluation here = evaluate(present);
  double reach = 1;
  int steps = 0;
  for (; steps < kMaxSteps && reach > 1e-3; ++steps) {
    const Vector step = planner.plan(present, here);
    const double promised = (step * as_vector(here.slopes)).sum() / 2;
    if (give_up && give_up(here, promised)) return false;
    const Vector next = within_limits(present + reach * step);
    if (promised < tolerance) {
      present = next;
      break;
    }
    Evaluation there = evaluate(next);
    if (!gains(here, there, next - present, likelihood.rounding_noise())) {
      if (!planner.forget()) reach /= 2;
      continue;
    }
    planner.remember(next - present, as_vector(here.slopes) - as_vector(there.slopes));
    present = next;
    here = std::move(there);
    reach = std::min(1.0, 2 * reach);
  }
  log::debug("branch lengths: lnl {:.3f} after {} steps", here.lnl, steps);
  lengths.assign(present.begin(), present.end());
  return true;
}

}  // namespace treesel
