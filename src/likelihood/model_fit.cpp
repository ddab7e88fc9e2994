#include "treesel/likelihood/model_fit.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "treesel/core/log.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/progress.hpp"
#include "treesel/likelihood/branch_lengths.hpp"

namespace treesel {
namespace {

constexpr double kLeastFrequency = 1e-4;
constexpr double kModelTolerance = 0.01;
constexpr int kMaxRounds = 100;

/// A free number of a model. Steps are taken in its logarithm.
struct Parameter {
  ModelTerm ModelSpec::*term;
  std::size_t index;
  double least;
  double most;

  double of(const ModelSpec& spec) const { return (spec.*term).values[index]; }
};

std::vector<Parameter> free_parameters(const ModelSpec& spec) {
  std::vector<Parameter> parameters;
  const auto add = [&](ModelTerm ModelSpec::*term, double least, double most) {
    if (!(spec.*term).free) return;
    for (std::size_t i = 0; i < (spec.*term).values.size(); ++i) parameters.push_back({term, i, least, most});
  };
  add(&ModelSpec::rates, 1e-4, 1e3);
  add(&ModelSpec::frequencies, kLeastFrequency, 1);
  add(&ModelSpec::invariant, 1e-6, 0.99);
  add(&ModelSpec::shape, 0.02, 1e3);
  return parameters;
}

struct Estimate {
  ModelSpec spec;
  std::vector<double> lengths;
};

/// The log-likelihood around one estimate. The coordinates are the logarithms of the parameters and, last, of the
/// tree's length, which goes with the spread of the site rates.
struct Survey {
  double lnl;
  Eigen::VectorXd position;
  Eigen::VectorXd slopes;
  Eigen::MatrixXd curvature;  ///< The sum of the products of the sites' slopes (Berndt, Hall, Hall & Hausman 1974).
};

/// A Newton step from the last survey. Where the model fits badly its curvature is far too high, so it is scaled down
/// (Oren & Luenberger 1974) and then corrected, by BFGS updates, to match how the slopes fell over the last few steps.
Eigen::VectorXd planned_step(std::span<const Survey> surveys) {
  constexpr std::size_t kRemembered = 4;
  surveys = surveys.last(std::min(surveys.size(), kRemembered + 1));
  const auto secant = [&](std::size_t i) -> std::pair<Eigen::VectorXd, Eigen::VectorXd> {
    return {surveys[i].position - surveys[i - 1].position, surveys[i - 1].slopes - surveys[i].slopes};
  };
  Eigen::MatrixXd curvature = surveys.back().curvature;
  double scale = 1;
  for (std::size_t i = 1; i < surveys.size(); ++i) {
    const auto [step, fall] = secant(i);
    const double ratio = fall.dot(step) / (step.dot(curvature * step) + 1e-300);
    scale *= std::pow(std::clamp(ratio, 0.05, 1.0), 1 / static_cast<double>(surveys.size() - 1));
  }
  curvature *= scale;
  for (std::size_t i = 1; i < surveys.size(); ++i) {
    const auto [step, fall] = secant(i);
    const Eigen::VectorXd expected = curvature * step;
    if (fall.dot(step) <= 0.01 * expected.dot(step)) continue;
    curvature += fall * fall.transpose() / fall.dot(step) - expected * expected.transpose() / expected.dot(step);
  }
  return curvature.ldlt().solve(surveys.back().slopes);
}

/// Alternates steps in the model's numbers with fits of the branch lengths.
class ModelSearch {
 public:
  ModelSearch(const SitePatterns& patterns, const Tree& tree, const ModelSpec& spec)
      : likelihood_(patterns, true),
        tree_(tree),
        parameters_(free_parameters(spec)),
        size_(static_cast<Eigen::Index>(parameters_.size()) + 1) {}

  Estimate run(Estimate estimate) {
    Progress progress("fitting the model", 0);
    std::vector<Survey> surveys;
    double gain = 1e3;
    for (int round = 0; round < kMaxRounds && gain > kModelTolerance && !parameters_.empty(); ++round) {
      fit_branch_lengths(likelihood_, Model(estimate.spec), tree_, estimate.lengths, std::min(gain / 100, 10.0));
      surveys.push_back(survey(estimate));
      log::debug("model: lnl {:.3f} under {}", surveys.back().lnl, to_string(estimate.spec));
      gain = climb(estimate, surveys.back(), planned_step(surveys));
      progress.advance();
    }
    fit_branch_lengths(likelihood_, Model(estimate.spec), tree_, estimate.lengths);
    return estimate;
  }

 private:
  Evaluation evaluate(Likelihood& likelihood, const Estimate& estimate) const {
    return likelihood.evaluate(Model(estimate.spec), tree_, estimate.lengths);
  }

  Estimate moved(Estimate estimate, const Eigen::VectorXd& step) const {
    Eigen::Index i = 0;
    for (const auto& [term, index, least, most] : parameters_) {
      double& value = (estimate.spec.*term).values[index];
      value = std::clamp(value * std::exp(step[i++]), least, most * (1 + kNudge));
    }
    const double stretch = std::exp(step[i]);
    const double shortest = shortest_branch(likelihood_.patterns());
    for (double& length : estimate.lengths) {
      if (length > 2 * shortest && length < kLongestBranch)
        length = std::clamp(length * stretch, shortest, kLongestBranch);
    }
    return estimate;
  }

  /// The log-likelihoods of the patterns after a nudge to each parameter, then those with none.
  Eigen::MatrixXd nudged_lnl(const Estimate& estimate) const {
    const auto rows = static_cast<Eigen::Index>(likelihood_.patterns().size());
    Eigen::MatrixXd lnl(rows, size_ + 1);
    parallel_ranges(size_ + 1, grain_for(rows * tree_.size()), [&](std::size_t begin, std::size_t end) {
      Likelihood likelihood(likelihood_.patterns(), thread_count() > parameters_.size() / 2);
      for (auto i = static_cast<Eigen::Index>(begin); i < static_cast<Eigen::Index>(end); ++i) {
        const Evaluation nudged = evaluate(likelihood, moved(estimate, kNudge * Eigen::VectorXd::Unit(size_ + 1, i)));
        lnl.col(i) = Eigen::Map<const Eigen::VectorXd>(nudged.pattern_lnl.data(), rows);
      }
    });
    return lnl;
  }

  Survey survey(const Estimate& estimate) const {
    const Eigen::MatrixXd lnl = nudged_lnl(estimate);
    const Eigen::Map<const Eigen::VectorXd> weights(likelihood_.patterns().weights().data(), lnl.rows());
    Eigen::MatrixXd scores = (lnl.leftCols(size_).colwise() - lnl.col(size_)) / kNudge;
    Survey here{weights.dot(lnl.col(size_)), Eigen::VectorXd(size_), Eigen::VectorXd(size_), {size_, size_}};
    for (Eigen::Index i = 0; i < size_; ++i) {
      here.position[i] =
          std::log(i + 1 < size_ ? parameters_[i].of(estimate.spec)
                                 : std::accumulate(estimate.lengths.begin(), estimate.lengths.end(), 0.0));
      if (is_blocked(i, estimate.spec, weights.dot(scores.col(i)))) scores.col(i).setZero();
      here.slopes[i] = weights.dot(scores.col(i));
      for (Eigen::Index j = 0; j <= i; ++j) {
        here.curvature(i, j) = here.curvature(j, i) = weights.cwiseProduct(scores.col(i)).dot(scores.col(j));
      }
      // This keeps a step within about e^2 where the data say little.
      here.curvature(i, i) += std::abs(here.slopes[i]) / 2 + 1e-6;
    }
    return here;
  }

  /// Moves to about the highest point in the direction of `step`, by fitting parabolas. Returns the gain.
  double climb(Estimate& estimate, const Survey& here, Eigen::VectorXd step) {
    constexpr int kTries = 6;
    const Estimate start = estimate;
    double best_gain = 0;
    for (int attempt = 0; attempt < kTries && step.dot(here.slopes) > kModelTolerance / 10; ++attempt) {
      step /= std::max(1.0, step.lpNorm<Eigen::Infinity>() / 3);
      Estimate trial = moved(start, step);
      const double gain = evaluate(likelihood_, trial).lnl - here.lnl;
      if (gain > best_gain) {
        estimate = std::move(trial);
        best_gain = gain;
      } else if (best_gain > 0) {
        break;
      }
      const double top = 0.5 / std::clamp(1 - gain / step.dot(here.slopes), 0.125, 2.5);
      if (top > 0.7 && top < 1.5) break;
      step *= top;
    }
    return best_gain;
  }

  bool is_blocked(Eigen::Index i, const ModelSpec& spec, double slope) const {
    if (i + 1 == size_) return false;
    const Parameter& parameter = parameters_[i];
    return slope > 0 ? parameter.of(spec) >= parameter.most : parameter.of(spec) <= parameter.least;
  }

  static constexpr double kNudge = 1e-6;

  Likelihood likelihood_;
  const Tree& tree_;
  std::vector<Parameter> parameters_;
  Eigen::Index size_;
};

}  // namespace

std::vector<double> counted_frequencies(const SitePatterns& patterns, std::size_t states) {
  constexpr int kRounds = 8;
  const std::vector<double> counts = patterns.code_counts();
  const StateSet any = (StateSet{1} << states) - 1;
  std::vector<double> frequencies(states, 1);
  for (int round = 0; round < kRounds; ++round) {
    std::vector<double> shares(states, 1e-9);
    for (std::size_t code = 0; code < counts.size(); ++code) {
      const StateSet set = patterns.code_sets()[code];
      if (set == any) continue;
      double total = 0;
      for (std::size_t s = 0; s < states; ++s) total += (set >> s & 1) * frequencies[s];
      for (std::size_t s = 0; s < states; ++s) shares[s] += (set >> s & 1) * frequencies[s] / total * counts[code];
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (std::size_t s = 0; s < states; ++s) frequencies[s] = std::max(shares[s] / total, kLeastFrequency);
  }
  return frequencies;
}

Model fit_model(const SitePatterns& patterns, ModelSpec spec, const Tree& tree, std::vector<double>& lengths) {
  if (spec.count_frequencies) spec.frequencies.values = counted_frequencies(patterns, spec.frequencies.values.size());
  Estimate fitted = ModelSearch(patterns, tree, spec).run({spec, std::move(lengths)});
  lengths = std::move(fitted.lengths);
  std::vector<double>& frequencies = fitted.spec.frequencies.values;
  const double total = std::accumulate(frequencies.begin(), frequencies.end(), 0.0);
  for (double& frequency : frequencies) frequency /= total;
  return Model(std::move(fitted.spec));
}

}  // namespace treesel
