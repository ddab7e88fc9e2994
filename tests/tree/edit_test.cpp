#include "treesel/tree/edit.hpp"

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "treesel/tree/newick.hpp"

namespace treesel {
namespace {

TEST_CASE("every way to write a topology has one canonical form") {
  const std::size_t leaves = GENERATE(2, 3, 4, 25);
  Random random(leaves);
  const Taxa taxa = test::numbered_taxa(leaves);
  const auto topology = [&](const Tree& tree) {
    std::vector<LinkedNode> nodes = links_of(canonical(tree));
    for (LinkedNode& node : nodes) node.length.reset();
    return to_newick(tree_from_links(nodes), taxa);
  };
  const Tree tree = test::random_tree(random, leaves, 3);
  for (int i = 0; i < 30; ++i) REQUIRE(topology(test::rewritten(tree, random)) == topology(tree));
}

TEST_CASE("pruning joins the branches around a lost leaf") {
  Taxa taxa;
  const Tree tree = parse_newick("((a:1,b:2):4,(c:8,d:16):32);", taxa);
  CHECK(to_newick(pruned(tree, std::vector<TaxonId>{0, kNoTaxon, 2, 3}), taxa) == "(a:5,(c:8,d:16):32);");
}

TEST_CASE("an outgroup that is no clade roots at the smallest clade that holds it") {
  Taxa taxa;
  const Tree tree = parse_newick("(a,(b,(c,(d,(e,(f,g))))));", taxa);
  CHECK(to_newick(rooted_by_outgroup(tree, std::vector<TaxonId>{4, 6}), taxa) == "((e,(f,g)),(d,(c,(b,a))));");
}

TEST_CASE("a ladder 200,000 deep is rerooted without recursion") {
  CHECK(canonical(test::ladder(200'000)).size() == 2 * 200'000 - 2);
}

}  // namespace
}  // namespace treesel
