#include "treesel/traits/model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "treesel/core/error.hpp"
#include "treesel/core/text.hpp"

namespace treesel {
namespace {

/// With fewer rows than this per cell, the joint frequencies cost so many parameters that BIC finds one group.
constexpr std::size_t kRowsPerCell = 20;

/// A trait with more values than this has steps too fine to matter.
constexpr std::size_t kMostSteps = 100;

/// Less than this many rows is no rows.
constexpr double kEmpty = 1e-6;

double variance_floor(const ContinuousTrait& trait, const Spread& spread) {
  const std::vector<double> values = distinct_values(trait.values, kMostSteps);
  if (values.size() < 2) return 0;
  double step = values.back() - values.front();
  for (std::size_t i = 1; i < values.size(); ++i) step = std::min(step, values[i] - values[i - 1]);
  return std::pow(step / spread.deviation, 2) / (2 * std::numbers::pi);
}

/// Whether the joint factor leaves nearly every row with a cell, or with some that it could be in.
bool covers_rows(const Factor& joint) {
  const auto lost = std::count_if(joint.classes.begin(), joint.classes.end(), [&](Level k) {
    return k >= joint.cell_count() && joint.compatible[k - joint.cell_count()].empty();
  });
  return static_cast<std::size_t>(lost) * kRowsPerCell <= joint.classes.size();
}

/// The joint factor, if it is `required` or the table is big enough for it.
std::optional<Factor> joint_factor(const TraitTable& table, bool required) {
  Factor joint = classify_rows(table.categorical);
  if (!required && joint.cell_count() * kRowsPerCell > table.rows()) return std::nullopt;
  find_compatible_cells(joint, table.categorical);
  if (!required && !covers_rows(joint)) return std::nullopt;
  if (joint.cell_count() == 0) throw Error("no row has all the categorical traits; use --cells product");
  return joint;
}

void check_location_model(const TraitModel& model) {
  const TraitTable& table = model.table;
  if (model.settings.cells == Cells::product) throw UsageError("--model lm needs --cells joint");
  if (model.factors.empty())
    throw Error("--model lm needs a categorical trait, and the table has none; use --model gm");
  const Factor& joint = model.factors.front();
  std::vector<RowId> complete = complete_rows(table.continuous, all_rows(table.rows()));
  std::erase_if(complete, [&](RowId row) { return joint.classes[row] >= joint.cell_count(); });
  if (complete.size() < table.rows()) {
    throw Error("--model lm cannot use missing values, found in {}; add --complete-rows, or use --model mlm",
                counted(table.rows() - complete.size(), "row"));
  }
  if (joint.cell_count() + model.traits() > table.rows()) {
    throw Error("--model lm needs a mean for each of {} combinations of levels, too many for {}; use --model mlm",
                joint.cell_count(), counted(table.rows(), "row"));
  }
}

/// Each group's statistics summed over the locations.
struct GroupTotals {
  std::vector<double> sizes;
  Matrix sums;
};

GroupTotals group_totals(const Statistics& statistics) {
  GroupTotals totals{std::vector<double>(statistics.groups), Matrix(statistics.groups, statistics.sums.columns())};
  for (std::size_t k = 0; k < statistics.sizes.size(); ++k) {
    totals.sizes[k % statistics.groups] += statistics.sizes[k];
    add_to(totals.sums.row(k % statistics.groups), statistics.sums.row(k));
  }
  return totals;
}

/// A location that is empty in a group takes the group's overall mean.
Matrix estimate_means(const Statistics& statistics, const GroupTotals& totals) {
  Matrix means(statistics.sums.rows(), statistics.sums.columns());
  for (std::size_t k = 0; k < means.rows(); ++k) {
    if (statistics.sizes[k] >= kEmpty) {
      add_to(means.row(k), statistics.sums.row(k), 1 / statistics.sizes[k]);
    } else {
      add_to(means.row(k), totals.sums.row(k % statistics.groups), 1 / totals.sizes[k % statistics.groups]);
    }
  }
  return means;
}

std::vector<Matrix> estimate_covariances(const TraitModel& model, const Statistics& statistics, const Matrix& means,
                                         std::span<const double> sizes) {
  std::vector<Matrix> scatters = statistics.products;
  for (std::size_t k = 0; k < means.rows(); ++k) {
    add_outer_product(scatters[k % scatters.size()], means.row(k), -statistics.sizes[k]);
  }
  const double rows = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  Matrix pooled(model.traits(), model.traits());
  for (const Matrix& scatter : scatters) add_to(pooled.values(), scatter.values(), 1 / rows);

  const double prior = model.settings.covariance_prior;
  for (std::size_t i = 0; i < scatters.size(); ++i) {
    Matrix& covariance = scatters[i];
    add_to(covariance.values(), pooled.values(), prior);
    covariance = scaled(std::move(covariance), 1 / ((scatters.size() == 1 ? rows : sizes[i]) + prior));
    for (std::size_t t = 0; t < model.traits(); ++t) {
      covariance(t, t) = std::max(covariance(t, t) + model.settings.ridge, model.variance_floors[t]);
    }
  }
  return scatters;
}

/// A group with no count at all takes the table's frequencies.
Matrix estimate_probabilities(const Factor& factor, Matrix counts, double prior) {
  for (std::size_t i = 0; i < counts.columns(); ++i) {
    double total = prior;
    for (std::size_t s = 0; s < counts.rows(); ++s) total += counts(s, i);
    for (std::size_t s = 0; s < counts.rows(); ++s) {
      counts(s, i) = total > 0 ? (counts(s, i) + prior * factor.frequencies[s]) / total : factor.frequencies[s];
    }
  }
  return counts;
}

}  // namespace

TraitModel::TraitModel(const TraitTable& traits, const ModelSettings& chosen)
    : table(traits), settings(chosen), spreads(spreads_of(table.continuous, all_rows(table.rows()))) {
  for (std::size_t t = 0; t < spreads.size(); ++t) {
    if (!std::isnormal(spreads[t].deviation)) {
      throw Error("the values of '{}' are too large or too small to square; change their unit",
                  table.continuous[t].name);
    }
    variance_floors.push_back(settings.ridge > 0 ? variance_floor(table.continuous[t], spreads[t]) : 0);
  }
  if (settings.kind != ModelKind::mlm && table.continuous.empty()) {
    throw Error("this model needs a continuous trait, and the table has none; use --model mlm");
  }
  if (settings.kind != ModelKind::gm && !table.categorical.empty()) {
    const bool required =
        settings.cells == Cells::joint || settings.kind == ModelKind::lm || table.categorical.size() == 1;
    if (auto joint = settings.cells == Cells::product ? std::nullopt : joint_factor(table, required)) {
      factors.push_back(std::move(*joint));
    } else {
      settings.cells = Cells::product;
      for (const CategoricalTrait& trait : table.categorical) factors.push_back(classify_rows({&trait, 1}));
    }
  }
  settings.cells = settings.cells.value_or(Cells::joint);
  if (settings.kind == ModelKind::lm) check_location_model(*this);
}

Parameters neutral_parameters(const TraitModel& model, std::size_t groups) {
  Matrix identity(model.traits(), model.traits());
  for (std::size_t t = 0; t < model.traits(); ++t) identity(t, t) = 1;
  Parameters parameters{std::vector(groups, 1 / static_cast<double>(groups)),
                        Matrix(groups, model.traits()),
                        std::vector(model.covariances(groups), identity),
                        {}};
  for (const Factor& factor : model.factors) {
    parameters.probabilities.push_back(estimate_probabilities(factor, Matrix(factor.cell_count(), groups), 0));
  }
  return parameters;
}

std::optional<Parameters> maximise(const TraitModel& model, const Statistics& statistics) {
  const GroupTotals totals = group_totals(statistics);
  if (!std::all_of(totals.sizes.begin(), totals.sizes.end(), [](double size) { return size >= kEmpty; })) {
    return std::nullopt;
  }
  Parameters parameters;
  parameters.weights.resize(statistics.groups);
  add_to(parameters.weights, totals.sizes, 1 / std::accumulate(totals.sizes.begin(), totals.sizes.end(), 0.0));
  parameters.means = estimate_means(statistics, totals);
  parameters.covariances = estimate_covariances(model, statistics, parameters.means, totals.sizes);
  for (std::size_t f = 0; f < model.factors.size(); ++f) {
    parameters.probabilities.push_back(
        estimate_probabilities(model.factors[f], statistics.counts[f], model.settings.cell_prior));
  }
  return parameters;
}

double log_prior(const TraitModel& model, const Parameters& parameters) {
  if (model.settings.cell_prior == 0) return 0;
  double sum = 0;
  for (std::size_t f = 0; f < model.factors.size(); ++f) {
    for (std::size_t s = 0; s < model.factors[f].cell_count(); ++s) {
      const double frequency = model.factors[f].frequencies[s];
      for (const double p : parameters.probabilities[f].row(s)) sum += frequency * std::log(p / frequency);
    }
  }
  return model.settings.cell_prior * sum;
}

std::size_t parameter_count(const TraitModel& model, const Statistics& statistics) {
  const std::size_t g = statistics.groups;
  const std::size_t p = model.traits();
  const auto occupied = static_cast<std::size_t>(
      std::count_if(statistics.sizes.begin(), statistics.sizes.end(), [](double size) { return size >= 0.5; }));
  std::size_t count = g - 1 + std::max(g, occupied) * p + model.covariances(g) * p * (p + 1) / 2;
  for (const Factor& factor : model.factors) count += g * (factor.cell_count() - 1);
  return count;
}

}  // namespace treesel
