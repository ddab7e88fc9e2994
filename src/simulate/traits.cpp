#include "treesel/simulate/traits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "treesel/core/memory.hpp"
#include "treesel/traits/matrix.hpp"

namespace treesel {
namespace {

constexpr std::size_t kTraits = 5;
constexpr std::size_t kCells = 2 * kScenarioGroups;
constexpr double kBytesPerRow = 200;

/// Scenarios 1 to 7.
struct Scenario {
  bool traits_overlap;
  bool cells_overlap;
  double cell_noise;  ///< At the published sizes, Can-r within a group is near 0.84 for 0.3, and 0.62 for 1.8.
};

constexpr std::array<Scenario, kTraitScenarios - 1> kScenarios{{{false, false, 0.3},
                                                                {false, false, 1.8},
                                                                {false, true, 0.3},
                                                                {false, true, 1.8},
                                                                {true, false, 0.3},
                                                                {true, false, 1.8},
                                                                {true, true, 0.3}}};

/// Groups with one covariance.
struct Populations {
  Matrix means{kScenarioGroups, kTraits};
  std::array<double, kTraits> deviations{};
  Matrix correlation_factor;
  double truncation = std::numeric_limits<double>::infinity();  ///< Of the independent normals.
};

/// Traits 1 and 2 are two flowering dates, 3 and 4 two heights, and 5 is grain moisture.
Matrix correlation_factor(double dates, double heights, double moisture, double others) {
  Matrix correlations(kTraits, kTraits, others);
  for (std::size_t t = 0; t < kTraits; ++t) {
    correlations(4, t) = moisture;
    correlations(t, t) = 1;
  }
  correlations(1, 0) = dates;
  correlations(3, 2) = heights;
  return cholesky(correlations);
}

Populations random_populations(const Scenario& scenario, Random& random) {
  Populations populations{.correlation_factor = correlation_factor(0.9, 0.8, 0.5, 0.5), .truncation = 1.5};
  Matrix& means = populations.means;
  for (std::size_t i = 0; i < kScenarioGroups; ++i) {
    for (std::size_t t = 0; t < kTraits; ++t) {
      const double range = random.uniform(10, 40);
      means(i, t) = range / 2;
      populations.deviations[t] += range / 3 / kScenarioGroups;
    }
  }
  const double deviation = populations.deviations[0];
  for (std::size_t i = 1; i < kScenarioGroups; ++i)
    means(i, 0) = means(i - 1, 0) + random.uniform(3.5, 4.5) * deviation;
  if (scenario.traits_overlap) return populations;
  populations.deviations.fill(deviation);
  for (std::size_t i = 0; i < kScenarioGroups; ++i) {
    for (std::size_t t = 1; t < kTraits; ++t) means(i, t) = means(0, 0) + 3 * static_cast<double>(i) * deviation;
  }
  return populations;
}

/// The paper's text steps the means by 4 standard deviations, but the distances that it reports are those of 3.
Populations maize_populations() {
  Populations populations{.deviations = {14, 14, 76, 50, 4},
                          .correlation_factor = correlation_factor(0.99, 0.95, 0.1, 0.9)};
  constexpr std::array<double, kTraits> kFirstMeans{49, 51, 125, 70, 15};
  for (std::size_t i = 0; i < kScenarioGroups; ++i) {
    add_to(populations.means.row(i), kFirstMeans);
    add_to(populations.means.row(i), populations.deviations, 3 * static_cast<double>(i));
  }
  return populations;
}

/// Appends the five traits, and returns each row's sum of standardised residuals.
ContinuousTrait draw_traits(const Populations& populations, Random& random, SimulatedTraits& simulated) {
  std::vector<ContinuousTrait>& traits = simulated.table.continuous;
  for (std::size_t t = 0; t < kTraits; ++t) traits.push_back({fmt::format("V{}", t + 1), {}});
  ContinuousTrait residual_sums;
  for (const Level group : simulated.groups) {
    std::array<double, kTraits> normals{};
    for (double& normal : normals) {
      do {
        normal = random.normal();
      } while (std::abs(normal) > populations.truncation);
    }
    double& sum = residual_sums.values.emplace_back();
    for (std::size_t t = 0; t < kTraits; ++t) {
      const double residual = dot(populations.correlation_factor.row(t), normals);
      traits[t].values.push_back(populations.means(group, t) + populations.deviations[t] * residual);
      sum += residual;
    }
  }
  return residual_sums;
}

/// A trait with levels c1, c2, ... and every row at the first.
CategoricalTrait coded_trait(std::string name, std::size_t levels, std::size_t rows) {
  CategoricalTrait trait{std::move(name), {}, std::vector<Level>(rows)};
  for (std::size_t level = 1; level <= levels; ++level) trait.levels.push_back(fmt::format("c{}", level));
  return trait;
}

/// Gives `rows` the levels from `first` on, in `parts` equal shares by rising score.
void cut_by_rank(std::span<const double> scores, std::vector<RowId> rows, std::size_t first, std::size_t parts,
                 CategoricalTrait& trait) {
  std::sort(rows.begin(), rows.end(), [&](RowId a, RowId b) { return scores[a] < scores[b]; });
  for (std::size_t rank = 0; rank < rows.size(); ++rank) {
    trait.values[rows[rank]] = static_cast<Level>(first + rank * parts / rows.size());
  }
}

/// Each group has two cells, split by a noisy sum of its residuals.
CategoricalTrait draw_cells(const Scenario& scenario, std::span<const Level> groups, ContinuousTrait scores,
                            Random& random) {
  CategoricalTrait cells = coded_trait("W", kCells, groups.size());
  for (std::size_t i = 0; i < kScenarioGroups; ++i) {
    std::vector<RowId> rows = all_rows(groups.size());
    std::erase_if(rows, [&](RowId row) { return groups[row] != i; });
    const Spread spread = spread_of(scores, rows);
    for (const RowId row : rows) {
      scores.values[row] = spread.z_score(scores.values[row]) + scenario.cell_noise * random.uniform(-1, 1);
    }
    cut_by_rank(scores.values, rows, 2 * i, 2, cells);
    if (!scenario.cells_overlap) continue;
    random.shuffle(rows);
    for (const RowId row : std::span(rows).first(rows.size() / 5)) cells.values[row] = (cells.values[row] + 6) % kCells;
  }
  return cells;
}

/// Replaces V2 by whether it is above its mean, and V4 by its quartile.
void cut_into_categories(TraitTable& table) {
  const std::vector<RowId> rows = all_rows(table.rows());
  table.categorical = {coded_trait("Q1", 2, rows.size()), coded_trait("Q2", 4, rows.size())};
  const double mean = spread_of(table.continuous[1], rows).mean;
  for (const RowId row : rows) table.categorical[0].values[row] = table.continuous[1].values[row] > mean ? 1 : 0;
  cut_by_rank(table.continuous[3].values, rows, 0, 4, table.categorical[1]);
  std::erase_if(table.continuous,
                [](const ContinuousTrait& trait) { return trait.name == "V2" || trait.name == "V4"; });
}

}  // namespace

std::size_t published_group_size(std::size_t scenario) {
  if (scenario == kTraitScenarios) return 150;
  return kScenarios.at(scenario - 1).traits_overlap ? 25 : 50;
}

SimulatedTraits simulate_traits(std::size_t scenario, std::size_t group_size, Random random) {
  const std::size_t rows = kScenarioGroups * group_size;
  require_memory(kBytesPerRow * static_cast<double>(rows), fmt::format("{} simulated rows", rows));
  SimulatedTraits simulated;
  for (std::size_t row = 0; row < rows; ++row) {
    simulated.table.taxa.push_back(fmt::format("t{}", row + 1));
    simulated.groups.push_back(static_cast<Level>(row % kScenarioGroups));
  }
  random.shuffle(simulated.groups);
  if (scenario == kTraitScenarios) {
    draw_traits(maize_populations(), random, simulated);
    cut_into_categories(simulated.table);
  } else {
    const Scenario& chosen = kScenarios.at(scenario - 1);
    ContinuousTrait residual_sums = draw_traits(random_populations(chosen, random), random, simulated);
    simulated.table.categorical.push_back(draw_cells(chosen, simulated.groups, std::move(residual_sums), random));
  }
  return simulated;
}

}  // namespace treesel
