#include "treesel/build/methods.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <numeric>

#include "treesel/build/joining.hpp"
#include "treesel/build/search.hpp"
#include "treesel/core/log.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/text.hpp"
#include "treesel/score/parsimony.hpp"

namespace treesel {
namespace {

/// The taxa in groups of identical sequences, which are in the order of their content and then of their names.
class Haplotypes {
 public:
  explicit Haplotypes(const Alignment& alignment) : taxa_(alignment.rows()) {
    const auto before = [&](TaxonId a, TaxonId b) {
      return std::memcmp(alignment.row(a).data(), alignment.row(b).data(), alignment.sites()) < 0;
    };
    std::iota(taxa_.begin(), taxa_.end(), 0);
    std::ranges::sort(taxa_, {}, [&](TaxonId taxon) -> const std::string& { return alignment.taxa().name(taxon); });
    std::ranges::stable_sort(taxa_, before);
    for (std::size_t i = 0; i < taxa_.size(); ++i) {
      if (i == 0 || before(taxa_[i - 1], taxa_[i])) {
        starts_.push_back(i);
        firsts_.push_back(taxa_[i]);
        copies_.push_back(0);
      }
      ++copies_.back();
    }
  }

  std::span<const TaxonId> firsts() const { return firsts_; }
  std::span<const std::uint32_t> copies() const { return copies_; }

  /// The tree on all the taxa, from one on the groups. Negative branch lengths become 0.
  Tree expanded(const Tree& tree) const {
    TreeBuilder builder(taxa_.size());
    for (NodeId node = 0; node < tree.size(); ++node) {
      if (tree.is_leaf(node))
        add_clade(builder, std::span(taxa_).subspan(starts_[tree.taxon(node)], copies_[tree.taxon(node)]));
      std::size_t children = 0;
      for ([[maybe_unused]] const NodeId child : tree.children(node)) ++children;
      builder.join(children);
      if (node != tree.root()) builder.add_length(std::max(0.0, tree.length(node).value_or(0)));
    }
    return std::move(builder).finish();
  }

 private:
  /// The clade is balanced, since programs that read trees by recursion fail on deep ones.
  static void add_clade(TreeBuilder& builder, std::span<const TaxonId> taxa) {
    if (taxa.size() == 1) return builder.add_leaf(taxa[0]);
    for (const auto half : {taxa.first(taxa.size() / 2), taxa.subspan(taxa.size() / 2)}) {
      add_clade(builder, half);
      builder.add_length(0);
    }
    builder.join(2);
  }

  std::vector<TaxonId> taxa_;
  std::vector<std::size_t> starts_;
  std::vector<TaxonId> firsts_;
  std::vector<std::uint32_t> copies_;
};

void side_by_side(const std::function<void()>& first, const std::function<void()>& second, std::size_t steps) {
  parallel_for(2, grain_for(steps), [&](std::size_t i) { i == 0 ? first() : second(); });
}

}  // namespace

std::vector<Tree> build_trees(Alignment alignment, std::span<const Method> methods, Correction correction,
                              std::uint64_t seed) {
  const Haplotypes haplotypes(alignment);
  alignment = alignment.subset(haplotypes.firsts());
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
    if (wanted(Method::upgma)) tree_of(Method::upgma) = upgma(distances, haplotypes.copies());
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

  std::vector<Tree> result;
  for (const Method method : methods) result.push_back(haplotypes.expanded(tree_of(method)));
  return result;
}

}  // namespace treesel
