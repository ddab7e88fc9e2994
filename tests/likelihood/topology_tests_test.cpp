#include "treesel/likelihood/topology_tests.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/catch.hpp"
#include "treesel/core/random.hpp"

namespace treesel {
namespace {

double normal_cdf(double z) { return std::erfc(-z / std::sqrt(2.0)) / 2; }

/// Rows of skewed noise whose totals are `gaps`.
SiteLnl noisy_rows(Random& random, std::size_t sites, const std::vector<double>& gaps) {
  SiteLnl values{std::vector<std::uint32_t>(sites), {}};
  std::iota(values.pattern_of_site.begin(), values.pattern_of_site.end(), 0);
  for (const double gap : gaps) {
    std::vector<double>& row = values.rows.emplace_back(sites);
    for (double& value : row) value = -0.3 * random.exponential();
    const double shift = (gap - std::accumulate(row.begin(), row.end(), 0.0)) / static_cast<double>(sites);
    for (double& value : row) value += shift;
  }
  return values;
}

TEST_CASE("the pooled bootstrap agrees with drawing every site of every replicate") {
  constexpr int kReplicates = 10'000;
  const std::vector<double> gaps = {0, -0.5, -2, -4};
  Random random(1);
  for (const std::size_t sites : {7, 67}) {
    const SiteLnl values = noisy_rows(random, sites, gaps);
    std::vector<Support> plain(4, {0, 0, 0, 0, 0});
    for (int replicate = 0; replicate < kReplicates; ++replicate) {
      std::vector<double> lnl(4);
      for (std::size_t draw = 0; draw < sites; ++draw) {
        const std::size_t site = random.below(sites);
        for (std::size_t tree = 0; tree < 4; ++tree) lnl[tree] += values.rows[tree][site];
      }
      double likelihoods = 0;
      double top_noise = -1e9;
      for (std::size_t tree = 0; tree < 4; ++tree) {
        likelihoods += std::exp(lnl[tree]);
        top_noise = std::max(top_noise, lnl[tree] - gaps[tree]);
      }
      for (std::size_t tree = 1; tree < 4; ++tree) {
        plain[tree].bp += lnl[tree] == *std::ranges::max_element(lnl);
        plain[tree].kh += lnl[0] - (lnl[tree] - gaps[tree]) >= -gaps[tree];
        plain[tree].sh += top_noise - (lnl[tree] - gaps[tree]) >= -gaps[tree];
        plain[tree].elw += std::exp(lnl[tree]) / likelihoods;
      }
    }
    const std::vector<Support> pooled = test_topologies(values, std::vector<std::uint32_t>{0, 1, 2, 3}, kReplicates, 1);
    for (std::size_t tree = 1; tree < 4; ++tree) {
      for (const auto test : {&Support::bp, &Support::kh, &Support::sh, &Support::elw}) {
        CHECK(pooled[tree].*test == Approx(plain[tree].*test / kReplicates).margin(0.025));
      }
    }
  }
}

TEST_CASE("between two trees the boundary is flat, so AU agrees with KH") {
  Random random(2);
  const auto supports =
      test_topologies(noisy_rows(random, 1000, {0, -15}), std::vector<std::uint32_t>{0, 1}, 20'000, 1);
  CHECK(supports[1].au == Approx(supports[1].kh).margin(0.025));
  CHECK(supports[0].au == Approx(1 - supports[1].au));
  CHECK(supports[0].kh == Approx(1 - supports[1].kh));
}

TEST_CASE("on a long alignment the tests follow the normal curve, or the counts of the few sites that matter") {
  constexpr std::size_t kSites = 300'000;
  const std::vector<std::uint32_t> both = {0, 1};
  Random random(3);
  SiteLnl values = noisy_rows(random, kSites, {0, -300});
  double squares = 0;
  for (std::size_t site = 0; site < kSites; ++site) squares += std::pow(values.rows[0][site] - values.rows[1][site], 2);
  const Support spread = test_topologies(values, both, 50'000, 1)[1];
  CHECK(spread.kh == Approx(normal_cdf(-300 / std::sqrt(squares))).margin(0.006));
  CHECK(spread.au == Approx(spread.kh).margin(0.015));

  // The second tree wins just when a replicate misses the one site that speaks against it.
  for (std::size_t site = 0; site < kSites; ++site) values.rows[1][site] = values.rows[0][site] + 1.0 / kSites;
  values.rows[1][12'345] -= 20;
  CHECK(test_topologies(values, both, 50'000, 1)[1].bp == Approx(std::exp(-1.0)).margin(0.015));
}

TEST_CASE("the AU fit recovers a known curve, and falls back where there are few wins") {
  const auto fitted = [](double distance, double curvature) {
    std::vector<ScaleCount> counts;
    for (int tenths = 5; tenths < 15; ++tenths) {
      const double share = tenths / 10.0;
      counts.push_back({share, 1e4 * normal_cdf(-distance * std::sqrt(share) - curvature / std::sqrt(share))});
    }
    return au_p_value(counts, 1e4, -1);
  };
  for (const double distance : {-3.0, -1.0, 0.0, 0.5, 2.0}) {
    for (const double curvature : {0.0, 0.3, 1.0}) {
      CHECK(fitted(distance, curvature) == Approx(normal_cdf(curvature - distance)));
    }
  }
  CHECK(fitted(2, 2) == -1);
  CHECK(fitted(-5, 0) == -1);
}

}  // namespace
}  // namespace treesel
