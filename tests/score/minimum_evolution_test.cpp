#include "treesel/score/minimum_evolution.hpp"

#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/samples.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

TEST_CASE("on a tree's own path lengths, the balanced length is the sum of its branches") {
  Random random(1);
  for (std::size_t taxa = 1; taxa < 40; ++taxa) {
    const Tree tree = test::random_tree(random, taxa, 2 + taxa % 5);
    CHECK(balanced_length(tree, test::path_lengths(tree)) == Approx(test::total_length(tree)));
  }
}

TEST_CASE("the balanced length ignores the root, and is least on the true tree") {
  Random random(2);
  for (std::size_t taxa = 8; taxa < 40; ++taxa) {
    const Tree truth = test::random_tree(random, taxa);
    const DistanceMatrix distances = test::path_lengths(truth);
    const Tree other = test::random_tree(random, taxa, 2 + taxa % 4);
    const double length = balanced_length(other, distances);
    CHECK(length > balanced_length(truth, distances));
    CHECK(balanced_length(rooted_above(other, random.below(other.root())), distances) == Approx(length));
  }
}

}  // namespace
}  // namespace treesel
