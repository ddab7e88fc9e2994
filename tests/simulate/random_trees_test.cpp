#include "support/catch.hpp"
#include "support/paths.hpp"
#include "treesel/simulate/trees.hpp"
#include "treesel/tree/splits.hpp"

namespace treesel {
namespace {

std::vector<double> leaf_depths(const Tree& tree) {
  std::vector<double> depths(tree.leaf_count());
  for (NodeId leaf = 0; leaf < tree.size(); ++leaf) {
    if (!tree.is_leaf(leaf)) continue;
    for (NodeId node = leaf; node != tree.root(); node = tree.parent(node)) {
      depths.at(tree.taxon(leaf)) += tree.length(node).value_or(0);
    }
  }
  return depths;
}

std::size_t cherries(const Tree& tree) {
  std::size_t count = 0;
  for (NodeId node = 0; node < tree.size(); ++node) count += tree.subtree_begin(node) + 2 == node ? 1 : 0;
  return count;
}

TEST_CASE("random trees have a clock and their own shapes") {
  Random random(1);
  for (Tree tree : {yule_tree(2, random), yule_tree(50, random), ladder_tree(50, random)}) {
    scale_to_depth(tree, 0.3);
    for (const double depth : leaf_depths(tree)) CHECK(depth == Approx(0.3));
  }
  CHECK(cherries(ladder_tree(50, random)) == 1);
  // A Yule tree has n / 3 cherries on average (McKenzie & Steel 2000).
  CHECK(static_cast<double>(cherries(yule_tree(30'000, random))) == Approx(10'000).epsilon(0.02));
}

TEST_CASE("uneven rates keep the mean length") {
  Random random(2);
  Tree tree = yule_tree(20'000, random);
  const double before = test::total_length(tree);
  spread_rates(tree, 0.7, random);
  CHECK(test::total_length(tree) == Approx(before).epsilon(0.03));
  CHECK(std::ranges::max(leaf_depths(tree)) > 2 * std::ranges::min(leaf_depths(tree)));
}

TEST_CASE("each interchange replaces one split") {
  Random random(3);
  const Tree tree = yule_tree(20, random);
  for (std::size_t moves = 0; moves < 25; ++moves) {
    const Tree moved = interchanged(tree, moves, random);
    CHECK(robinson_foulds(tree, moved) == 2 * std::min<std::size_t>(moves, 17));
    CHECK(test::total_length(moved) == Approx(test::total_length(tree)));
  }
}

}  // namespace
}  // namespace treesel
