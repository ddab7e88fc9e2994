#include "treesel/traits/ward_mlm.hpp"

#include <cmath>

#include "support/catch.hpp"
#include "traits/sample_traits.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/traits/description.hpp"

namespace treesel {
namespace {

TEST_CASE("Separate groups are found, and numbered in order of appearance") {
  const auto covariance = GENERATE(Covariance::equal, Covariance::separate);
  const TraitTable table = test::sample_traits(Random(1), 150, 12);
  const TraitGroups groups = ward_mlm(table, {.covariance = covariance}, {});
  CHECK(groups.labels == test::true_groups(table.rows()));
  CHECK(groups.memberships(4, 1) == Approx(1));
}

TEST_CASE("A search on a sample gives the same fit on any number of threads") {
  const TraitTable table = test::sample_traits(Random(2), 3000, 5, 0.05);
  const auto fit = [&](std::size_t threads) {
    set_thread_count(threads);
    return ward_mlm(table, {}, {.group_counts = {2, 3, 4}, .sample = 200});
  };
  const TraitGroups one = fit(1);
  const TraitGroups many = fit(0);
  CHECK(one.chosen.groups == 3);
  CHECK(one.chosen.log_likelihood == many.chosen.log_likelihood);
  CHECK(one.labels == many.labels);
  CHECK(std::isfinite(one.profile.front().jump));
}

TEST_CASE("Groups that differ in one trait have the textbook description") {
  const TraitTable table{
      {"a", "b", "c", "d", "e", "f"}, {{"x", {1, 2, 3, 5, 6, 7}}}, {{"w", {"u", "v"}, {0, 0, 0, 0, 1, 1}}}};
  const Description description = describe_groups(table, std::vector<Level>{0, 0, 0, 1, 1, 1}, 2);
  CHECK(description.groups[1].spreads[0].mean == 6);
  CHECK(description.groups[1].frequencies[0][1] == Approx(2.0 / 3));
  CHECK(description.mahalanobis(0, 1) == Approx(16));
  CHECK(description.discrete(0, 1) == Approx(1 - std::sqrt(1.0 / 3)));
  CHECK(description.mixed(0, 1) == Approx(std::sqrt(2 - 2 * std::sqrt(1.0 / 3) * std::exp(-2))));
  CHECK(description.wilks.lambda == Approx(4.0 / 28));
  CHECK(description.wilks.f == Approx(24));
  CHECK(description.wilks.df2 == 4);
  CHECK(description.scores(0, 0) == Approx(-3));
  CHECK(description.can_r == Approx(std::sqrt(18.75 / 28)));
  CHECK(description.mean_can_r_within == Approx(std::sqrt(0.75)));
}

TEST_CASE("The canonical scores reproduce the Mahalanobis distances") {
  const TraitTable table = test::sample_traits(Random(3), 90, 3);
  const Description description = describe_groups(table, test::true_groups(90), 3);
  Matrix centres(3, 2);
  for (std::size_t row = 0; row < 90; ++row) add_to(centres.row(row % 3), description.scores.row(row), 1.0 / 30);
  add_to(centres.row(0), centres.row(2), -1);
  CHECK(dot(centres.row(0), centres.row(0)) == Approx(description.mahalanobis(0, 2)));
}

TEST_CASE("A group without rows has no distances, and does not disturb the others") {
  const TraitTable table = test::sample_traits(Random(4), 60, 3);
  const Description three = describe_groups(table, test::true_groups(60), 3);
  const Description four = describe_groups(table, test::true_groups(60), 4);
  CHECK(std::isnan(four.mixed(0, 3)));
  CHECK(four.wilks.f == three.wilks.f);
}

}  // namespace
}  // namespace treesel
