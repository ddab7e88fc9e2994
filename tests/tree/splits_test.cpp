#include "treesel/tree/splits.hpp"

#include <algorithm>
#include <set>

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

/// Each split as the set of taxa on the side without taxon 0.
std::set<std::uint64_t> plain_splits(const Tree& tree) {
  const std::uint64_t all = (std::uint64_t{1} << tree.leaf_count()) - 1;
  std::set<std::uint64_t> splits;
  for (NodeId v = 0; v < tree.root(); ++v) {
    std::uint64_t below = 0;
    for (NodeId u = tree.subtree_begin(v); u <= v; ++u)
      below |= tree.is_leaf(u) ? std::uint64_t{1} << tree.taxon(u) : 0;
    splits.insert(below % 2 == 0 ? below : all ^ below);
  }
  return splits;
}

TEST_CASE("the Robinson-Foulds distance counts the splits that only one tree has, wherever the roots are") {
  Random random(1);
  for (std::size_t trial = 0; trial < 200; ++trial) {
    const std::size_t taxa = 2 + trial % 12;
    const Tree a = test::random_tree(random, taxa, 2 + trial % 3);
    const Tree b = test::random_tree(random, taxa, 2 + trial % 5);
    std::vector<std::uint64_t> unshared;
    std::ranges::set_symmetric_difference(plain_splits(a), plain_splits(b), std::back_inserter(unshared));
    CHECK(robinson_foulds(a, b) == unshared.size());
    CHECK(robinson_foulds(canonical(a), b) == unshared.size());
    CHECK(robinson_foulds(a, rooted_above(a, random.below(a.root()))) == 0);
  }
}

}  // namespace
}  // namespace treesel
