#include "treesel/traits/em.hpp"

#include <cmath>

namespace treesel {
namespace {

/// The first round fills in missing values from the whole table, and the later ones from each row's own group.
constexpr int kFillingRounds = 3;

}  // namespace

std::optional<MixtureFit> run_em(const ModelRows& rows, std::optional<Parameters> start,
                                 std::span<const Level> groups) {
  const ModelSettings& settings = rows.model.settings;
  std::optional<Parameters> parameters = std::move(start);
  double previous = kNoValue;
  for (std::size_t iteration = 0; parameters; ++iteration) {
    std::optional<Expectation> expectation = expect(rows, *parameters, groups);
    if (!expectation) break;
    const double objective = expectation->log_likelihood + log_prior(rows.model, *parameters);
    const bool converged = std::abs(objective - previous) <= settings.tolerance * static_cast<double>(rows.count);
    if (converged || iteration == settings.max_iterations) {
      return MixtureFit{std::move(*parameters), std::move(*expectation), objective, iteration, converged};
    }
    previous = objective;
    parameters = maximise(rows.model, expectation->statistics);
  }
  return std::nullopt;
}

std::optional<Parameters> parameters_of_groups(const ModelRows& rows, std::span<const Level> groups,
                                               std::size_t count) {
  std::optional<Parameters> parameters = neutral_parameters(rows.model, count);
  for (int round = 0; round < kFillingRounds && parameters; ++round) {
    const std::optional<Expectation> expectation = expect(rows, *parameters, groups);
    parameters = expectation ? maximise(rows.model, expectation->statistics) : std::nullopt;
  }
  return parameters;
}

}  // namespace treesel
