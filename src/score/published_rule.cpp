#include "treesel/score/published_rule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "treesel/core/memory.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

using Column = PublishedRule::Column;

constexpr std::size_t kMostEnumerated = 8;
constexpr std::size_t kSampledNumberings = 4096;

/// Numberings of k groups, one after another. A numbering and its mirror image score alike, so one of each is enough.
std::vector<double> numberings_of(std::size_t k, Random random) {
  std::vector<double> numbering(k);
  std::iota(numbering.begin(), numbering.end(), 1);
  std::vector<double> all;
  if (k > kMostEnumerated) {
    require_memory(2.0 * sizeof(double) * kSampledNumberings * static_cast<double>(k), "the numberings of the groups");
    for (std::size_t i = 0; i < kSampledNumberings; ++i) {
      random.shuffle(numbering);
      all.insert(all.end(), numbering.begin(), numbering.end());
    }
    return all;
  }
  do {
    if (numbering.front() <= numbering.back()) all.insert(all.end(), numbering.begin(), numbering.end());
  } while (std::next_permutation(numbering.begin(), numbering.end()));
  return all;
}

Column column_of(const Grouping& grouping, Numbering numbering, Random random) {
  Column column{grouping.labels, grouping.labelled_taxa(), 1, grouping.numbers, 0};
  std::erase(column.labels, kNoLabel);
  if (numbering == Numbering::given) return column;
  const std::size_t k = grouping.numbers.size();
  const std::vector<double> all = numberings_of(k, random.stream(k));
  column.numberings = all.size() / k;
  column.numbers.resize(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) column.numbers[i % k * column.numberings + i / k] = all[i];
  column.mean_gap = static_cast<double>(k + 1) / 3;
  return column;
}

/// Scores one column. A node's value is a weighted mean of group numbers, so it is kept as the weights, and numberings
/// are gone through only where a node's children differ.
class Scorer {
 public:
  explicit Scorer(const Column& column) : column_(column) {}

  double score(const Tree& tree) {
    double total = 0;
    for (NodeId node = 0; node < tree.root(); ++node) {
      if (!tree.is_leaf(node)) total += visit(tree, node);
    }
    return total;
  }

 private:
  struct Share {
    Label group;
    double weight;
  };
  using Value = std::span<const Share>;

  /// Sorts the shares by group and adds up those of each.
  static void combine(std::vector<Share>& shares) {
    std::ranges::sort(shares, {}, &Share::group);
    std::size_t kept = 0;
    for (const Share& share : shares) {
      if (kept > 0 && shares[kept - 1].group == share.group) {
        shares[kept - 1].weight += share.weight;
      } else {
        shares[kept++] = share;
      }
    }
    shares.resize(kept);
  }

  /// The mean of |a - b| over the numberings.
  double gap(Value a, Value b) {
    if (a.size() == 1 && b.size() == 1 && a[0].group == b[0].group) return 0;
    difference_.assign(a.begin(), a.end());
    for (const Share& share : b) difference_.push_back({share.group, -share.weight});
    combine(difference_);
    std::erase_if(difference_, [](const Share& share) { return std::abs(share.weight) < 1e-13; });
    if (difference_.empty()) return 0;
    if (difference_.size() == 2 && column_.mean_gap > 0) return std::abs(difference_[0].weight) * column_.mean_gap;
    sums_.assign(column_.numberings, 0);
    for (const auto& [group, weight] : difference_) {
      const double* numbers = &column_.numbers[group * column_.numberings];
      for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] += weight * numbers[i];
    }
    const double sum =
        std::transform_reduce(sums_.begin(), sums_.end(), 0.0, std::plus(), [](double x) { return std::abs(x); });
    return sum / static_cast<double>(sums_.size());
  }

  /// The value of the ith internal node on the stack.
  Value stacked(std::size_t i) const { return Value(stack_).subspan(starts_[i], starts_[i + 1] - starts_[i]); }

  /// Replaces the values of the node's internal children on the stack by its own, and returns its score.
  double visit(const Tree& tree, NodeId node) {
    leaves_.clear();
    std::size_t inner = 0;
    for (const NodeId child : tree.children(node)) {
      if (tree.is_leaf(child)) {
        leaves_.push_back({column_.labels[tree.taxon(child)], 1});
      } else {
        ++inner;
      }
    }
    const std::size_t first = starts_.size() - 1 - inner;
    mean_.assign(stack_.begin() + static_cast<std::ptrdiff_t>(starts_[first]), stack_.end());
    combine(mean_);
    for (Share& share : mean_) share.weight /= static_cast<double>(inner);

    const double score = leaves_.empty() ? score_inner(first, inner) : score_leaves();
    stack_.resize(starts_[first]);
    starts_.resize(first + 1);
    // A node with leaves takes the mean of those alone.
    const std::vector<Share>& value = leaves_.empty() ? mean_ : leaves_;
    stack_.insert(stack_.end(), value.begin(), value.end());
    starts_.push_back(stack_.size());
    return score;
  }

  double score_inner(std::size_t first, std::size_t count) {
    double score = 0;
    for (std::size_t i = first; i < first + count; ++i) {
      for (std::size_t j = first; j < i; ++j) score += gap(stacked(i), stacked(j));
    }
    return score;
  }

  /// Each leaf is an item, and so is `mean_` if there is one. Leaves `leaves_` as their mean.
  double score_leaves() {
    const auto count = static_cast<double>(leaves_.size());
    combine(leaves_);
    double score = 0;
    for (std::size_t i = 0; i < leaves_.size(); ++i) {
      const Share leaf{leaves_[i].group, 1};
      if (!mean_.empty()) score += leaves_[i].weight * gap({&leaf, 1}, mean_);
      for (std::size_t j = 0; j < i; ++j) {
        const Share other{leaves_[j].group, 1};
        score += leaves_[i].weight * leaves_[j].weight * gap({&leaf, 1}, {&other, 1});
      }
    }
    for (Share& share : leaves_) share.weight /= count;
    return score;
  }

  const Column& column_;
  std::vector<Share> stack_;
  std::vector<std::size_t> starts_ = {0};  ///< Of each value on the stack, and of the next.
  std::vector<Share> leaves_;
  std::vector<Share> mean_;  ///< Of the internal children.
  std::vector<Share> difference_;
  std::vector<double> sums_;
};

}  // namespace

PublishedRule::PublishedRule(std::span<const Grouping> groupings, Numbering numbering, std::vector<TaxonId> outgroup,
                             std::uint64_t seed)
    : Rule(names_of(groupings), 1), outgroup_(std::move(outgroup)) {
  for (const Grouping& grouping : groupings) columns_.push_back(column_of(grouping, numbering, Random(seed)));
}

void PublishedRule::score(const Tree& tree, std::span<double> scores) const {
  const Tree rerooted = outgroup_.empty() ? Tree() : rooted_by_outgroup(tree, outgroup_);
  const Tree& rooted = outgroup_.empty() ? tree : rerooted;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    Scorer scorer(columns_[i]);
    scores[i] = columns_[i].new_ids.empty() ? scorer.score(rooted) : scorer.score(pruned(rooted, columns_[i].new_ids));
  }
}

}  // namespace treesel
