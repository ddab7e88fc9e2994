#include "treesel/traits/em.hpp"

#include <cmath>
#include <numbers>

#include "support/targets.hpp"
#include "traits/sample_traits.hpp"

namespace treesel {
namespace {

/// The normal density of the traits that a row has, in their own units.
double marginal_density(const TraitModel& model, RowId row, std::span<const double> mean, const Matrix& covariance) {
  std::vector<std::size_t> seen;
  std::vector<double> residuals;
  double density = 1;
  for (std::size_t t = 0; t < model.traits(); ++t) {
    if (std::isnan(model.table.continuous[t].values[row])) continue;
    seen.push_back(t);
    residuals.push_back(model.spreads[t].z_score(model.table.continuous[t].values[row]) - mean[t]);
    density /= model.spreads[t].deviation * std::sqrt(2 * std::numbers::pi);
  }
  Matrix part(seen.size(), seen.size());
  for (std::size_t a = 0; a < seen.size(); ++a) {
    for (std::size_t b = 0; b < seen.size(); ++b) part(a, b) = covariance(seen[a], seen[b]);
  }
  const Matrix factor = cholesky(part);
  for (std::size_t a = 0; a < seen.size(); ++a) {
    residuals[a] = (residuals[a] - dot(factor.row(a).first(a), residuals)) / factor(a, a);
    density *= std::exp(-residuals[a] * residuals[a] / 2) / factor(a, a);
  }
  return density;
}

double class_probability(const Factor& factor, RowId row, const Matrix& probabilities, std::size_t group) {
  const Level k = factor.classes[row];
  if (k < factor.cell_count()) return probabilities(k, group);
  double sum = 0;
  for (const Level cell : factor.compatible[k - factor.cell_count()]) sum += probabilities(cell, group);
  return sum > 0 ? sum : 1;
}

double plain_log_likelihood(const TraitModel& model, const Parameters& parameters) {
  double sum = 0;
  for (RowId row = 0; row < model.table.rows(); ++row) {
    const std::size_t location = model.settings.kind == ModelKind::lm ? model.factors[0].classes[row] : 0;
    double density = 0;
    for (std::size_t i = 0; i < parameters.groups(); ++i) {
      double term = marginal_density(model, row, parameters.means.row(location * parameters.groups() + i),
                                     parameters.covariances[i % parameters.covariances.size()]);
      for (std::size_t f = 0; f < model.factors.size(); ++f) {
        term *= class_probability(model.factors[f], row, parameters.probabilities[f], i);
      }
      density += parameters.weights[i] * term;
    }
    sum += std::log(density);
  }
  return sum;
}

MixtureFit fit_from_truth(const TraitModel& model) {
  const ModelRows rows(model, all_rows(model.table.rows()), model.settings.kind == ModelKind::lm);
  return run_em(rows, parameters_of_groups(rows, test::true_groups(rows.count), 3)).value();
}

TEST_CASE("The log-likelihood is that of the definition, for every model and instruction set") {
  const auto kind = GENERATE(ModelKind::mlm, ModelKind::lm, ModelKind::gm);
  const auto covariance = GENERATE(Covariance::equal, Covariance::separate);
  const auto cells = kind == ModelKind::mlm && covariance == Covariance::equal ? Cells::product : Cells::joint;
  const TraitTable table = test::sample_traits(Random(1), 1300, 3, kind == ModelKind::lm ? 0 : 0.2);
  const TraitModel model(table, {.kind = kind, .covariance = covariance, .cells = cells, .max_iterations = 2});
  test::on_each_target([&] {
    const MixtureFit fit = fit_from_truth(model);
    CHECK(fit.expectation.log_likelihood == Approx(plain_log_likelihood(model, fit.parameters)).epsilon(1e-11));
  });
}

TEST_CASE("With missing values, EM ends where no small change raises the likelihood") {
  const auto covariance = GENERATE(Covariance::equal, Covariance::separate);
  const TraitTable table = test::sample_traits(Random(2), 300, 4, 0.25);
  const TraitModel model(table, {.covariance = covariance,
                                 .cells = Cells::joint,
                                 .cell_prior = 0,
                                 .covariance_prior = 0,
                                 .ridge = 0,
                                 .tolerance = 1e-14,
                                 .max_iterations = 5000});
  const Parameters best = fit_from_truth(model).parameters;
  const double peak = plain_log_likelihood(model, best);
  for (const double step : {-1e-3, 1e-3}) {
    const auto check_falls = [&](const auto& change) {
      Parameters changed = best;
      change(changed);
      CHECK(plain_log_likelihood(model, changed) < peak);
    };
    for (std::size_t a = 0; a < model.traits(); ++a) {
      check_falls([&](Parameters& changed) { changed.means(1, a) += step; });
      for (std::size_t b = 0; b <= a; ++b) {
        check_falls(
            [&](Parameters& changed) { changed.covariances.back()(a, b) = changed.covariances.back()(b, a) += step; });
      }
    }
    check_falls([&](Parameters& changed) {
      changed.probabilities[0](0, 0) += step / 10;
      changed.probabilities[0](1, 0) -= step / 10;
    });
  }
}

TEST_CASE("Merging two groups' statistics equals pooling their rows") {
  const auto covariance = GENERATE(Covariance::equal, Covariance::separate);
  const TraitTable table = test::sample_traits(Random(3), 120, 8);
  const TraitModel model(table, {.covariance = covariance});
  const ModelRows rows(model, all_rows(table.rows()));
  const std::vector<Level> truth = test::true_groups(table.rows());
  std::vector<Level> split = truth;
  for (std::size_t row = 1; row < split.size(); row += 6) split[row] = 3;
  const Statistics merged =
      merge_closest_groups(model, expect(rows, neutral_parameters(model, 4), split).value().statistics);
  const double pooled = expect(rows, parameters_of_groups(rows, truth, 3).value()).value().log_likelihood;
  CHECK(expect(rows, maximise(model, merged).value()).value().log_likelihood == Approx(pooled).epsilon(1e-12));
}

TEST_CASE("Cells are joint only while each has twenty rows") {
  const TraitTable large = test::sample_traits(Random(4), 120, 1);
  const TraitTable small = test::sample_traits(Random(4), 119, 1);
  CHECK(TraitModel(large, {}).factors.size() == 1);
  CHECK(TraitModel(small, {}).factors.size() == 2);
  CHECK(TraitModel(small, {.cells = Cells::joint}).factors.size() == 1);
}

}  // namespace
}  // namespace treesel
