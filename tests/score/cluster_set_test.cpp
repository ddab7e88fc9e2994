#include "treesel/score/cluster_set.hpp"

#include <algorithm>
#include <array>

#include "support/catch.hpp"
#include "support/samples.hpp"

namespace treesel {
namespace {

/// Sankoff's recursion on two states.
std::size_t obvious_breaks(const Tree& tree, const std::vector<TaxonId>& members) {
  std::vector<int> state(tree.leaf_count());
  for (const TaxonId member : members) state[member] = 1;
  std::vector<std::array<std::size_t, 2>> cost(tree.size());
  for (NodeId v = 0; v < tree.size(); ++v) {
    if (tree.is_leaf(v)) cost[v][1 - state[tree.taxon(v)]] = tree.size();
    for (const NodeId child : tree.children(v)) {
      for (const int s : {0, 1}) cost[v][s] += std::min(cost[child][s], cost[child][1 - s] + 1);
    }
  }
  return std::ranges::min(cost[tree.root()]) - 1;
}

TEST_CASE("breaks equal Sankoff's, for few taxa and for many") {
  const std::size_t taxa = GENERATE(5, 40, 13'000);
  const std::size_t max_children = GENERATE(2, 5);
  Random random(taxa);
  const std::vector<Tree> hierarchies = {test::random_tree(random, taxa), test::random_tree(random, taxa, 4)};
  const ClusterSet clusters(hierarchies);
  const Tree tree = test::random_tree(random, taxa, max_children);
  const std::vector<std::uint32_t> breaks = clusters.breaks(tree);
  for (std::size_t c = 0; c < clusters.size(); c += 1 + taxa / 30) {
    REQUIRE(breaks[c] == obvious_breaks(tree, clusters.members(c)));
  }
}

TEST_CASE("a hierarchy scores 0 on itself, however it is written, and a star scores worst") {
  Random random(4);
  const std::vector<Tree> hierarchies = {test::random_tree(random, 30), test::random_tree(random, 30)};
  const ClusterSet clusters(hierarchies);
  std::array<double, 2> own{};
  clusters.score(test::rewritten(hierarchies[0], random), own);
  CHECK(own[0] == 0);
  CHECK(own[1] > 0);

  TreeBuilder star;
  for (TaxonId taxon = 0; taxon < 30; ++taxon) star.add_leaf(taxon);
  star.join(30);
  std::array<double, 2> worst{};
  clusters.score(std::move(star).finish(), worst);
  CHECK(worst[1] > own[1]);
}

TEST_CASE("every cluster of a long ladder is scored") {
  const Tree ladder = test::ladder(100'000);
  const ClusterSet clusters({&ladder, 1});
  CHECK(clusters.size() == 100'000 - 3);
  CHECK(std::ranges::max(clusters.breaks(ladder)) == 0);
}

}  // namespace
}  // namespace treesel
