#include "treesel/build/methods.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "treesel/build/joining.hpp"
#include "treesel/build/search.hpp"
#include "treesel/cluster/distinct_rows.hpp"
#include "treesel/core/log.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/text.hpp"
#include "treesel/score/parsimony.hpp"

namespace treesel {
namespace {

/// The clade is balanced, since programs that read trees by recursion fail on deep ones.
void add_clade(TreeBuilder& builder, std::span<const TaxonId> taxa) {
  if (taxa.size() == 1) return builder.add_leaf(taxa[0]);
  for (const auto half : {taxa.first(taxa.size() / 2), taxa.subspan(taxa.size() / 2)}) {
    add_clade(builder, half);
    builder.add_length(0);
  }
  builder.join(2);
}

/// The tree on all the taxa, from one on the distinct rows. Negative branch lengths become 0.
Tree expanded(const Tree& tree, const DistinctRows& rows) {
  std::vector<std::size_t> starts(rows.size());
  std::exclusive_scan(rows.copies.begin(), rows.copies.end(), starts.begin(), std::size_t{0});
  TreeBuilder builder(rows.sorted.size());
  for (NodeId node = 0; node < tree.size(); ++node) {
    const TaxonId item = tree.taxon(node);
    if (tree.is_leaf(node)) add_clade(builder, std::span(rows.sorted).subspan(starts[item], rows.copies[item]));
    builder.join(tree.child_count(node));
    if (node != tree.root()) builder.add_length(std::max(0.0, tree.length(node).value_or(0)));
  }
  return std::move(builder).finish();
}

}  // namespace

std::vector<Tree> build_trees(Alignment alignment, std::span<const Method> methods, Correction correction,
                              std::uint64_t seed) {
  // Parsimony tells ambiguity codes apart, so rows are identical only if all their codes are.
  const DistinctRows rows(alignment.taxa(), [&](TaxonId a, TaxonId b) {
    return std::memcmp(alignment.row(a).data(), alignment.row(b).data(), alignment.sites()) <=> 0;
  });
  alignment.keep(rows.taxa);
  log::debug("{}", counted(alignment.rows(), "distinct sequence"));
  const DistanceMatrix distances = pair_distances(alignment, correction);

  std::array<Tree, 4> trees;
  const auto tree_of = [&](Method method) -> Tree& { return trees.at(static_cast<std::size_t>(method)); };
  const auto wanted = [&](Method method) { return std::ranges::count(methods, method) > 0; };
  const Tree& start = tree_of(Method::nj);
  const auto nj = [&] {
    if (wanted(Method::nj) || wanted(Method::me) || wanted(Method::mp))
      tree_of(Method::nj) = neighbor_joining(distances);
  };
  const auto average_linkage = [&] {
    if (wanted(Method::upgma)) tree_of(Method::upgma) = upgma(distances, rows.copies);
  };
  const auto me = [&] {
    if (wanted(Method::me)) tree_of(Method::me) = minimum_evolution_tree(start, distances, seed);
  };
  const auto mp = [&] {
    if (wanted(Method::mp)) tree_of(Method::mp) = parsimony_tree(start, Parsimony(alignment).informative_sets(), seed);
  };

  const std::size_t steps = alignment.rows() * alignment.rows();
  side_by_side(nj, average_linkage, steps);
  if (alignment.rows() > 3) {
    side_by_side(mp, me, steps);
    // This needs a table as large as that of the minimum-evolution search, so it waits for that one to be freed.
    if (wanted(Method::mp)) tree_of(Method::mp) = with_balanced_branches(tree_of(Method::mp), distances);
  } else {
    tree_of(Method::me) = tree_of(Method::mp) = start;  // There is only one unrooted tree.
  }

  std::vector<Tree> result(methods.size());
  parallel_for(methods.size(), grain_for(50 * rows.sorted.size()),
               [&](std::size_t i) { result[i] = expanded(tree_of(methods[i]), rows); });
  return result;
}

}  // namespace treesel
