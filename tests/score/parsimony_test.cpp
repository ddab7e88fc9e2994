#include "treesel/score/parsimony.hpp"

#include <algorithm>
#include <numeric>

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "treesel/core/simd.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

/// Sankoff's recursion with unit costs.
std::uint32_t slow_steps(const Alignment& alignment, const Tree& tree, std::size_t site) {
  const std::size_t states = alignment.coding().states();
  std::vector<std::uint32_t> costs(tree.size() * states);
  for (NodeId node = 0;; ++node) {
    std::uint32_t* own = &costs[node * states];
    if (tree.is_leaf(node)) {
      const StateSet set = alignment.coding().state_set(alignment.row(tree.taxon(node))[site]);
      for (std::size_t s = 0; s < states; ++s) own[s] = (set >> s & 1) != 0 ? 0 : 1000;
    }
    const std::uint32_t least = *std::min_element(own, own + states);
    if (node == tree.root()) return least;
    for (std::size_t s = 0; s < states; ++s) costs[tree.parent(node) * states + s] += std::min(own[s], least + 1);
  }
}

TEST_CASE("parsimony steps equal Sankoff's on every instruction set") {
  Random random(1);
  for (std::size_t trial = 0; trial < 24; ++trial) {
    const Alphabet alphabet = trial % 3 == 0 ? Alphabet::protein : Alphabet::dna;
    const std::size_t taxa = 1 + trial;
    const std::size_t sites = trial == 10 ? 20'000 : trial == 12 ? 3000 : 1 + random.below(700);
    const auto alignment =
        test::alignment_of(test::related_rows(random, taxa, sites, alphabet, trial % 4 == 1 ? 0 : 0.2), alphabet);
    const Tree tree = test::random_tree(random, taxa, 2 + trial % 5 * (trial % 5));
    std::vector<std::uint32_t> expected(sites);
    for (std::size_t site = 0; site < sites; ++site) expected[site] = slow_steps(alignment, tree, site);
    for (const std::string& target : simd_targets()) {
      CAPTURE(trial, target);
      use_simd_target(target);
      const Parsimony parsimony(alignment);
      CHECK(parsimony.site_steps(tree) == expected);
      CHECK(parsimony.length(tree) == std::accumulate(expected.begin(), expected.end(), std::size_t{0}));
      CHECK(parsimony.length(canonical(tree)) == parsimony.length(tree));
    }
  }
  use_simd_target(simd_targets().front());
}

TEST_CASE("sites that cannot tell trees apart are not walked") {
  Random random(2);
  const Parsimony parsimony(test::alignment_of({"AAA-R", "ACA-C", "AGA--", "ATC-T"}));
  CHECK(parsimony.informative_sets().shape().blocks == 0);
  const Tree tree = test::random_tree(random, 4);
  CHECK(parsimony.site_steps(tree) == std::vector<std::uint32_t>{0, 3, 1, 0, 2});
  CHECK(parsimony.weighted_length(tree, parsimony.slow_site_weights(tree)) == 0);
}

TEST_CASE("a weighted length is the sum of weight times steps") {
  Random random(3);
  const Parsimony parsimony(test::alignment_of(test::related_rows(random, 20, 9000)));
  const fitch::Sets& sets = parsimony.informative_sets();
  const Tree tree = test::random_tree(random, 20, 5);
  const std::vector<std::uint32_t> steps = fitch::character_steps(sets, tree);
  std::vector<std::uint8_t> weights(steps.size());
  for (std::uint8_t& weight : weights) weight = static_cast<std::uint8_t>(random.below(fitch::Weights::kMax + 1));
  CHECK(fitch::length(sets, tree, fitch::Weights(weights)) ==
        std::inner_product(steps.begin(), steps.end(), weights.begin(), std::size_t{0}));
}

TEST_CASE("a site with more steps on the guide tree weighs less") {
  TreeBuilder builder;
  for (TaxonId taxon = 0; taxon < 6; ++taxon) {
    builder.add_leaf(taxon);
    if (taxon % 2 == 1) builder.join(2);
  }
  builder.join(3);
  const Tree guide = std::move(builder).finish();
  const Parsimony parsimony(test::alignment_of({"AA", "AC", "CA", "CC", "CA", "CC"}));
  REQUIRE(parsimony.site_steps(guide) == std::vector<std::uint32_t>{1, 3});
  const double length = parsimony.weighted_length(guide, parsimony.slow_site_weights(guide));
  CHECK(length > 2);
  CHECK(length < 3);
}

}  // namespace
}  // namespace treesel
