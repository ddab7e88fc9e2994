#include "treesel/build/methods.hpp"

#include <array>
#include <numeric>

#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/samples.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/score/minimum_evolution.hpp"
#include "treesel/score/parsimony.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

constexpr std::array kAll{Method::nj, Method::upgma, Method::me, Method::mp};

TEST_CASE("the searches improve on neighbor-joining, each by its own criterion") {
  Random random(1);
  Alignment alignment = test::alignment_of(test::related_rows(random, 80, 150));
  const DistanceMatrix distances = pair_distances(alignment, Correction::jc);
  const Parsimony parsimony(alignment);
  const std::vector<Tree> trees = build_trees(std::move(alignment), kAll, Correction::jc, 1);
  CHECK(balanced_length(trees[2], distances) < balanced_length(trees[0], distances));
  CHECK(parsimony.length(trees[3]) < parsimony.length(trees[0]));
}

TEST_CASE("built trees depend on neither the order of the rows nor the thread count") {
  Random random(2);
  const Alignment alignment = test::alignment_of(test::related_rows(random, 600, 200, Alphabet::dna, 0.05));
  std::vector<TaxonId> order(alignment.rows());
  std::iota(order.begin(), order.end(), 0);
  set_thread_count(1);
  const std::vector<Tree> trees = build_trees(test::rows_of(alignment, order), kAll, Correction::k2p, 1);
  random.shuffle(order);
  set_thread_count(0);
  const std::vector<Tree> shuffled = build_trees(test::rows_of(alignment, order), kAll, Correction::k2p, 1);
  for (std::size_t i = 0; i < trees.size(); ++i) {
    CHECK(test::topology(pruned(shuffled[i], order)) == test::topology(trees[i]));
  }
}

TEST_CASE("identical sequences end at one point of a binary tree, however few others there are") {
  Random random(3);
  for (std::size_t distinct = 1; distinct < 8; ++distinct) {
    std::vector<std::string> rows = test::related_rows(random, distinct, 300);
    while (rows.size() < 12) rows.push_back(rows[random.below(rows.size())]);
    for (const Tree& tree : build_trees(test::alignment_of(rows), kAll, Correction::p, 1)) {
      REQUIRE(tree.leaf_count() == rows.size());
      CHECK(tree.size() >= 2 * rows.size() - 2);
      const DistanceMatrix paths = test::path_lengths(tree);
      for (std::size_t i = 1; i < rows.size(); ++i) CHECK((paths(0, i) == 0) == (rows[0] == rows[i]));
    }
  }
}

}  // namespace
}  // namespace treesel
