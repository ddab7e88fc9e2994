#include "treesel/score/explain.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>
#include <utility>

#include "score/outline.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

/// Blame is worked out for this many of a tree's costliest clusters, which bounds the time on huge trees.
constexpr std::size_t kMostExamined = 2000;

/// Whether each node is inside the cluster, in a reconstruction with the fewest changes. A tie keeps the parent's
/// state.
std::vector<bool> reconstruct(const Tree& outline, TaxonId outsider) {
  std::vector<std::array<std::uint32_t, 2>> changes(outline.size());  // Below each node, by its own state.
  for (NodeId v = 0; v < outline.size(); ++v) {
    if (outline.is_leaf(v)) changes[v][outline.taxon(v) == outsider ? 1 : 0] = 2;
    if (v == outline.root()) break;
    for (const int state : {0, 1})
      changes[outline.parent(v)][state] += std::min(changes[v][state], changes[v][1 - state] + 1);
  }
  std::vector<bool> inside(outline.size());
  const auto& at_root = changes[outline.root()];
  inside[outline.root()] = at_root[1] < at_root[0];
  for (NodeId v = outline.root(); v-- > 0;) {
    const bool above = inside[outline.parent(v)];
    inside[v] = changes[v][above ? 0 : 1] + 1 < changes[v][above ? 1 : 0] ? !above : above;
  }
  return inside;
}

/// A misplaced subtree of the whole tree, and the part of one break that falls to each of its taxa.
struct Stray {
  NodeId node;
  double share;
};

/// The changes cut the tree into pieces. The largest piece of members and the largest of others are in place, and each
/// further piece is one break, shared among its taxa. Pieces that tie for largest share the doubt.
std::vector<Stray> strays_of(const Outline& outline, TaxonId outsider, std::span<const NodeId> leaves_below) {
  const Tree& tree = outline.tree;
  const std::vector<bool> inside = reconstruct(tree, outsider);
  std::vector<NodeId> piece(tree.size(), tree.root());  // Known by its top node.
  std::vector<NodeId> sizes(tree.size());
  for (NodeId v = tree.root(); v-- > 0;) {
    piece[v] = inside[v] == inside[tree.parent(v)] ? piece[tree.parent(v)] : v;
    if (tree.is_leaf(v)) sizes[piece[v]] += leaves_below[outline.sources[v]];
  }
  std::array<NodeId, 2> largest{};
  std::array<double, 2> tied{};
  for (NodeId v = 0; v < tree.size(); ++v) {
    const int state = inside[v] ? 1 : 0;
    if (sizes[v] > largest[state]) std::tie(largest[state], tied[state]) = std::pair(sizes[v], 0);
    tied[state] += sizes[v] == largest[state] ? 1 : 0;
  }
  std::vector<Stray> strays;
  for (NodeId v = 0; v < tree.size(); ++v) {
    const int state = inside[v] ? 1 : 0;
    const double doubt = sizes[piece[v]] == largest[state] ? 1 - 1 / tied[state] : 1;
    if (tree.is_leaf(v) && doubt > 0) strays.push_back({outline.sources[v], doubt / sizes[piece[v]]});
  }
  return strays;
}

/// One part of a rule on one tree.
class Inquiry {
 public:
  Inquiry(const NestedRule::Part& part, const Tree& whole, const Taxa& taxa) : clusters_(part.clusters) {
    for (TaxonId taxon = 0; taxon < taxa.size(); ++taxon) {
      if (part.new_ids.empty() || part.new_ids[taxon] != kNoTaxon) taxon_of_.push_back(taxon);
    }
    tree_ = by_name(part.new_ids.empty() ? whole : pruned(whole, part.new_ids), taxa);
  }

  /// Adds each taxon's blame, in breaks per round, and lists the `most` costliest well-supported clusters.
  void run(double rounds, std::size_t most, std::span<double> blame, Explanation& explanation) const {
    const std::vector<std::uint32_t> breaks = clusters_.breaks(tree_);
    const auto support = [&](std::size_t c) {
      return std::min(1.0,
                      static_cast<double>(clusters_.occurrences(c)) / static_cast<double>(clusters_.hierarchies()));
    };
    std::vector<std::size_t> broken;
    for (std::size_t c = 0; c < breaks.size(); ++c) {
      if (breaks[c] > 0 && support(c) >= kWellSupported) broken.push_back(c);
    }
    explanation.broken += broken.size();
    std::ranges::stable_sort(broken, std::greater(),
                             [&](std::size_t c) { return breaks[c] * clusters_.occurrences(c); });
    broken.resize(std::min(broken.size(), kMostExamined));

    Outliner outliner(tree_);
    const std::vector<NodeId> leaves = leaves_below(tree_);
    std::vector<double> of_subtree(tree_.size());
    for (const std::size_t c : broken) {
      std::vector<TaxonId> members = clusters_.members(c);
      const std::vector<Stray> strays = strays_of(outliner(members), static_cast<TaxonId>(members.size()), leaves);
      for (const auto [node, share] : strays) of_subtree[node] += share * static_cast<double>(clusters_.occurrences(c));
      if (most == 0) continue;
      --most;
      for (TaxonId& member : members) member = taxon_of_[member];
      explanation.clusters.push_back({std::move(members), taxa_of(strays), breaks[c], support(c)});
    }
    for (NodeId v = tree_.root(); v-- > 0;) {
      of_subtree[v] += of_subtree[tree_.parent(v)];
      if (tree_.is_leaf(v)) blame[taxon_of_[tree_.taxon(v)]] += of_subtree[v] / rounds;
    }
  }

 private:
  /// The tree rooted and ordered by the names of its taxa.
  Tree by_name(const Tree& tree, const Taxa& taxa) const {
    std::vector<TaxonId> sorted(taxon_of_.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::ranges::sort(sorted, {}, [&](TaxonId id) -> const std::string& { return taxa.name(taxon_of_[id]); });
    std::vector<TaxonId> place(sorted.size());
    for (TaxonId i = 0; i < sorted.size(); ++i) place[sorted[i]] = i;
    return pruned(canonical(pruned(tree, place)), sorted);
  }

  std::vector<TaxonId> taxa_of(std::span<const Stray> strays) const {
    std::vector<TaxonId> taxa;
    for (const Stray& stray : strays) {
      for (NodeId v = tree_.subtree_begin(stray.node); v <= stray.node; ++v) {
        if (tree_.is_leaf(v)) taxa.push_back(taxon_of_[tree_.taxon(v)]);
      }
    }
    return taxa;
  }

  const ClusterSet& clusters_;
  std::vector<TaxonId> taxon_of_;  ///< From the part's numbers to the caller's.
  Tree tree_;
};

}  // namespace

Explanation explain(const NestedRule& rule, const Tree& tree, const Taxa& taxa, std::size_t most) {
  Explanation explanation;
  std::vector<double> blame(taxa.size());
  for (const NestedRule::Part& part : rule.parts()) {
    Inquiry(part, tree, taxa).run(static_cast<double>(rule.rounds()), most, blame, explanation);
  }
  const auto name = [&](TaxonId taxon) -> const std::string& { return taxa.name(taxon); };

  // Several columns of labels may have one group.
  std::vector<BrokenCluster> listed = std::exchange(explanation.clusters, {});
  std::ranges::stable_sort(listed, std::greater(),
                           [](const auto& c) { return static_cast<double>(c.breaks) * c.support; });
  for (BrokenCluster& cluster : listed) {
    std::ranges::sort(cluster.members, {}, name);
    std::ranges::sort(cluster.misplaced, {}, name);
    if (std::ranges::count(explanation.clusters, cluster.members, &BrokenCluster::members) > 0) {
      --explanation.broken;
    } else if (explanation.clusters.size() < most) {
      explanation.clusters.push_back(std::move(cluster));
    }
  }

  for (TaxonId taxon = 0; taxon < blame.size(); ++taxon) {
    if (blame[taxon] > 0) explanation.taxa.push_back({taxon, blame[taxon]});
  }
  std::ranges::sort(explanation.taxa, [&](const Blame& a, const Blame& b) {
    return a.score != b.score ? a.score > b.score : name(a.taxon) < name(b.taxon);
  });
  explanation.taxa.resize(std::min(explanation.taxa.size(), most));
  explanation.taxa.shrink_to_fit();
  return explanation;
}

}  // namespace treesel
