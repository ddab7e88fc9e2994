#include "treesel/build/search.hpp"

#include <functional>

#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/samples.hpp"
#include "treesel/score/minimum_evolution.hpp"
#include "treesel/score/parsimony.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

/// The least length among the trees that one SPR makes of `tree`, each built and measured in full.
double shortest_neighbor(const Tree& tree, const std::function<double(const Tree&)>& length) {
  double least = length(tree);
  for (NodeId cut = 0; cut < tree.root(); ++cut) {
    // Rooted on the cut branch, either side of it is a child of the root.
    const Tree rooted = rooted_above(tree, cut);
    for (const NodeId subtree : rooted.children(rooted.root())) {
      for (NodeId target = 0; target < rooted.root(); ++target) {
        if (target >= rooted.subtree_begin(subtree) && target <= subtree) continue;
        std::vector<LinkedNode> nodes = links_of(rooted);
        nodes.push_back({.parent = nodes[target].parent});
        nodes[target].parent = nodes[subtree].parent = rooted.size();
        least = std::min(least, length(tree_from_links(nodes)));
      }
    }
  }
  return least;
}

TEST_CASE("no SPR shortens the minimum-evolution tree, whose branches sum to its length") {
  Random random(1);
  for (std::size_t taxa = 3; taxa < 20; ++taxa) {
    const DistanceMatrix distances = test::noisy_path_lengths(test::random_tree(random, taxa), 0.3, random);
    const auto length = [&](const Tree& tree) { return balanced_length(tree, distances); };
    const Tree found = minimum_evolution_tree(test::random_tree(random, taxa), distances, 1);
    CHECK(shortest_neighbor(found, length) == Approx(length(found)));
    CHECK(test::total_length(found) == Approx(length(found)));
  }
}

TEST_CASE("minimum evolution finds a tree from its path lengths, from a random start") {
  Random random(2);
  const Tree truth = test::random_tree(random, 150);
  const Tree found = minimum_evolution_tree(test::random_tree(random, 150), test::path_lengths(truth), 1);
  CHECK(test::topology(found) == test::topology(truth));
}

TEST_CASE("balanced branches sum to the balanced length on a deep tree") {
  Random random(3);
  TreeBuilder ladder;
  for (TaxonId taxon = 0; taxon < 120; ++taxon) {
    ladder.add_leaf(taxon);
    if (taxon > 0) ladder.join(2);
  }
  const Tree tree = std::move(ladder).finish();
  const DistanceMatrix distances = test::path_lengths(test::random_tree(random, 120));
  CHECK(test::total_length(with_balanced_branches(tree, distances)) == Approx(balanced_length(tree, distances)));
}

TEST_CASE("no SPR shortens the parsimony tree") {
  Random random(4);
  for (std::size_t taxa = 3; taxa < 20; ++taxa) {
    const Alphabet alphabet = taxa % 3 == 0 ? Alphabet::protein : Alphabet::dna;
    const std::size_t sites = taxa == 12 ? 12'000 : 200;
    const Parsimony parsimony(test::alignment_of(test::related_rows(random, taxa, sites, alphabet, 0.1), alphabet));
    const auto length = [&](const Tree& tree) { return static_cast<double>(parsimony.length(tree)); };
    const Tree found = parsimony_tree(test::random_tree(random, taxa), parsimony.informative_sets(), 1);
    CHECK(found.leaf_count() == taxa);
    CHECK(shortest_neighbor(found, length) == length(found));
  }
}

}  // namespace
}  // namespace treesel
