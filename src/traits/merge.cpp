// Joining two groups of a fit, to start a fit with one group fewer.
#include <cmath>
#include <numeric>

#include "treesel/traits/model.hpp"

namespace treesel {
namespace {

double x_log_x(double x) { return x > 0 ? x * std::log(x) : 0; }

/// What the sum of x log x gains when two counts are pooled.
double pooling_gain(double a, double b) { return x_log_x(a + b) - x_log_x(a) - x_log_x(b); }

/// The loss in the log-likelihood of the completed data when groups i and k become one.
double merge_cost(const Statistics& statistics, double squared_gap, std::size_t i, std::size_t k) {
  const double n = std::accumulate(statistics.sizes.begin(), statistics.sizes.end(), 0.0);
  const double a = statistics.sizes[i];
  const double b = statistics.sizes[k];
  double cost = n / 2 * std::log1p(a * b * squared_gap / (n * (a + b))) - pooling_gain(a, b);
  for (const Matrix& counts : statistics.counts) {
    double total_i = 0;
    double total_k = 0;
    for (std::size_t s = 0; s < counts.rows(); ++s) {
      cost -= pooling_gain(counts(s, i), counts(s, k));
      total_i += counts(s, i);
      total_k += counts(s, k);
    }
    cost += pooling_gain(total_i, total_k);
  }
  return cost;
}

/// The statistics with group k added to group i, where i < k.
Statistics merged(const Statistics& statistics, std::size_t i, std::size_t k) {
  const std::size_t groups = statistics.groups - 1;
  const std::size_t traits = statistics.sums.columns();
  const auto target = [&](std::size_t old) { return old == k ? i : old > k ? old - 1 : old; };
  Statistics result{groups,
                    std::vector<double>(groups),
                    Matrix(groups, traits),
                    std::vector(std::min(groups, statistics.products.size()), Matrix(traits, traits)),
                    {}};
  for (const Matrix& counts : statistics.counts) result.counts.emplace_back(counts.rows(), groups);
  for (std::size_t old = 0; old < statistics.groups; ++old) {
    result.sizes[target(old)] += statistics.sizes[old];
    add_to(result.sums.row(target(old)), statistics.sums.row(old));
    if (old < statistics.products.size())
      add_to(result.products[target(old)].values(), statistics.products[old].values());
    for (std::size_t f = 0; f < result.counts.size(); ++f) {
      for (std::size_t s = 0; s < result.counts[f].rows(); ++s) {
        result.counts[f](s, target(old)) += statistics.counts[f](s, old);
      }
    }
  }
  return result;
}

}  // namespace

Statistics merge_closest_groups(const TraitModel& model, const Statistics& statistics) {
  const std::optional<Parameters> parameters = maximise(model, statistics);
  if (!parameters) return merged(statistics, 0, 1);
  Matrix precision(model.traits(), model.traits());
  for (std::size_t i = 0; i < statistics.groups; ++i) {
    const Matrix& covariance = parameters->covariances[i % parameters->covariances.size()];
    add_to(precision.values(), covariance.values(), parameters->weights[i]);
  }
  invert(precision);

  std::pair<std::size_t, std::size_t> closest{0, 1};
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < statistics.groups; ++i) {
    for (std::size_t k = i + 1; k < statistics.groups; ++k) {
      const double gap = squared_distance(precision, parameters->means.row(i), parameters->means.row(k));
      if (const double cost = merge_cost(statistics, gap, i, k); cost < least) {
        least = cost;
        closest = {i, k};
      }
    }
  }
  return merged(statistics, closest.first, closest.second);
}

}  // namespace treesel
