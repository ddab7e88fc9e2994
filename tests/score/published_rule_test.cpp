#include "treesel/score/published_rule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "treesel/tree/newick.hpp"

namespace treesel {
namespace {

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The rule as it is stated, for one numbering.
double obvious_score(const Tree& tree, const Grouping& grouping) {
  std::vector<double> values(tree.size());
  double score = 0;
  for (NodeId v = 0; v < tree.root(); ++v) {
    if (tree.is_leaf(v)) {
      values[v] = grouping.numbers[grouping.labels[tree.taxon(v)]];
      continue;
    }
    std::vector<double> leaves;
    std::vector<double> inner;
    for (const NodeId child : tree.children(v)) (tree.is_leaf(child) ? leaves : inner).push_back(values[child]);
    std::vector<double> items = leaves.empty() ? inner : leaves;
    values[v] = mean_of(items);
    if (!leaves.empty() && !inner.empty()) items.push_back(mean_of(inner));
    for (const double a : items) {
      for (const double b : items) score += std::abs(a - b) / 2;
    }
  }
  return score;
}

double score_of(const Tree& tree, const Grouping& grouping, Numbering numbering, std::vector<TaxonId> outgroup = {}) {
  double score = 0;
  PublishedRule({&grouping, 1}, numbering, std::move(outgroup), 1).score(tree, {&score, 1});
  return score;
}

Grouping random_grouping(Random& random, std::size_t taxa, std::size_t k) {
  Grouping grouping{"groups", random_labels(taxa, k, random), std::vector<double>(k)};
  std::iota(grouping.numbers.begin(), grouping.numbers.end(), 1);
  return grouping;
}

TEST_CASE("the published rule equals its statement, for one numbering and for the mean of all") {
  const std::size_t k = GENERATE(1, 2, 3, 5);
  const std::size_t max_children = GENERATE(2, 5);
  Random random(k + max_children);
  const Tree tree = test::random_tree(random, 40, max_children);
  Grouping grouping = random_grouping(random, 40, k);
  CHECK(score_of(tree, grouping, Numbering::given) == Approx(obvious_score(tree, grouping)));
  std::vector<double> all;
  do {
    all.push_back(obvious_score(tree, grouping));
  } while (std::next_permutation(grouping.numbers.begin(), grouping.numbers.end()));
  CHECK(score_of(tree, grouping, Numbering::mean) == Approx(mean_of(all)));
}

TEST_CASE("above eight groups, the sampled mean is close to that of other random numberings") {
  Random random(9);
  const Tree tree = test::random_tree(random, 40);
  Grouping grouping = random_grouping(random, 40, 12);
  std::vector<double> some(300);
  for (double& score : some) {
    random.shuffle(grouping.numbers);
    score = obvious_score(tree, grouping);
  }
  CHECK(score_of(tree, grouping, Numbering::mean) == Approx(mean_of(some)).epsilon(0.03));
}

TEST_CASE("an outgroup roots the tree wherever it was written, and unlabelled taxa are left out") {
  Taxa taxa;
  const Tree tree = parse_newick("((a,b),(c,(d,(e,f))));", taxa);
  const Grouping grouping{"groups", {0, 1, 2, 0, kNoLabel, 1}, {1, 2, 7}};
  const Tree expected = parse_newick("((a,b),(c,(d,f)));", taxa);
  Random random(1);
  for (int i = 0; i < 10; ++i) {
    CHECK(score_of(test::rewritten(tree, random), grouping, Numbering::given, {0, 1}) ==
          obvious_score(expected, grouping));
  }
}

}  // namespace
}  // namespace treesel
