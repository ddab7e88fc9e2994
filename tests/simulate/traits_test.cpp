#include "treesel/simulate/traits.hpp"

#include "support/catch.hpp"
#include "treesel/traits/description.hpp"

namespace treesel {
namespace {

Description describe_truth(std::size_t scenario) {
  const SimulatedTraits simulated = simulate_traits(scenario, 1000, Random(scenario));
  return describe_groups(simulated.table, simulated.groups, kScenarioGroups);
}

double mean_over_pairs(const Matrix& distances) {
  double sum = 0;
  for (const double distance : distances.values()) sum += distance;
  return sum / (kScenarioGroups * (kScenarioGroups - 1));
}

TEST_CASE("Scenarios 1 to 7 have their dependence between the traits and their overlap of cells") {
  CHECK(describe_truth(1).mean_can_r_within == Approx(0.82).margin(0.03));
  CHECK(describe_truth(6).mean_can_r_within == Approx(0.55).margin(0.04));
  CHECK(mean_over_pairs(describe_truth(2).discrete) == 1);
  CHECK(describe_truth(7).discrete(0, 3) == Approx(0.6).margin(0.01));
}

TEST_CASE("Scenario 8 has the distances that Franco and Crossa report") {
  const Description description = describe_truth(8);
  CHECK(mean_over_pairs(description.mahalanobis) == Approx(84.21).epsilon(0.05));
  CHECK(mean_over_pairs(description.discrete) == Approx(0.74).margin(0.03));
  CHECK(mean_over_pairs(description.mixed) == Approx(1.39).margin(0.01));
}

}  // namespace
}  // namespace treesel
