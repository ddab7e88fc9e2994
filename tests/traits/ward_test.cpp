#include "treesel/traits/ward.hpp"

#include "support/catch.hpp"
#include "traits/sample_traits.hpp"

namespace treesel {
namespace {

/// Searches all pairs of clusters at each step, and computes their Ward distance from the items' distances.
std::vector<Merge> plain_ward(const Triangle& distances) {
  std::vector<std::vector<std::size_t>> clusters;
  for (std::size_t i = 0; i < distances.size(); ++i) clusters.push_back({i});
  const auto mean_distance = [&](const auto& a, const auto& b) {
    double sum = 0;
    for (const std::size_t i : a) {
      for (const std::size_t j : b) sum += i == j ? 0 : distances(i, j);
    }
    return sum / static_cast<double>(a.size() * b.size());
  };
  std::vector<Merge> merges;
  while (clusters.size() > 1) {
    Merge best{0, 0, 1e300};
    for (std::size_t i = 0; i < clusters.size(); ++i) {
      for (std::size_t k = i + 1; k < clusters.size(); ++k) {
        const auto &a = clusters[i], &b = clusters[k];
        const double height = (2 * mean_distance(a, b) - mean_distance(a, a) - mean_distance(b, b)) *
                              static_cast<double>(a.size() * b.size()) / static_cast<double>(a.size() + b.size());
        if (height < best.height) best = {i, k, height};
      }
    }
    merges.push_back({clusters[best.first].front(), clusters[best.second].front(), best.height});
    for (const std::size_t item : clusters[best.second]) clusters[best.first].push_back(item);
    clusters.erase(clusters.begin() + static_cast<std::ptrdiff_t>(best.second));
  }
  return merges;
}

TEST_CASE("Gower's distance averages over the traits that both rows have") {
  const std::vector<ContinuousTrait> continuous{{"x", {0, 1, 4, kNoValue}}};
  const std::vector<CategoricalTrait> categorical{{"w", {"a", "b", "c"}, {0, 2, kNoLevel, 0}}};
  const Triangle distances = gower_distances(continuous, categorical, all_rows(4));
  CHECK(distances(0, 1) == (0.25 + 1) / 2);
  CHECK(distances(1, 2) == 0.75);
  CHECK(distances(0, 3) == 0);
  CHECK(distances(2, 3) == 1);
}

TEST_CASE("Ward's merges are those of the definition") {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const TraitTable table = test::sample_traits(Random(seed), 40, 2, 0.1);
    Triangle distances = gower_distances(table.continuous, table.categorical, all_rows(table.rows()));
    const std::vector<Merge> expected = plain_ward(distances);
    const std::vector<Merge> merges = ward_merges(std::move(distances));
    for (std::size_t i = 0; i < expected.size(); ++i) {
      CHECK(merges[i].first == expected[i].first);
      CHECK(merges[i].second == expected[i].second);
      CHECK(merges[i].height == Approx(expected[i].height));
    }
  }
}

TEST_CASE("Tied merges go to the earliest rows, and a cut numbers clusters by appearance") {
  const std::vector<CategoricalTrait> traits{{"w", {"a", "b"}, {1, 0, 1, 0, 1}}};
  const std::vector<Merge> merges = ward_merges(gower_distances({}, traits, all_rows(5)));
  CHECK(cut_hierarchy(merges, 4) == std::vector<Level>{0, 1, 0, 2, 3});
  CHECK(cut_hierarchy(merges, 2) == std::vector<Level>{0, 1, 0, 1, 0});
}

TEST_CASE("Mojena's rule counts the outstanding merges") {
  std::vector<Merge> merges(50, {0, 1, 1});
  CHECK(mojena_groups(merges) == 1);
  merges[48].height = merges[49].height = 30;
  CHECK(mojena_groups(merges) == 3);
}

}  // namespace
}  // namespace treesel
