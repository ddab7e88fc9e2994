#include <array>
#include <numeric>

#include "build/balanced_means.hpp"
#include "build/climb.hpp"
#include "treesel/build/search.hpp"
#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

/// The most nodes that a subtree crosses in one move.
constexpr std::size_t kRadius = BalancedMeans::kReach - 2;

/// Grafting X between A and B adds (mean(X, A) + mean(X, B) - mean(A, B)) / 2 to the length of the tree without X.
class BalancedProbe {
 public:
  BalancedProbe(const UnrootedTree& tree, const BalancedMeans& means) : tree_(tree), means_(means) {}

  void start(Side subtree, Side behind, Side ahead) {
    subtree_ = subtree;
    origin_ = behind;
    to_behind_[0] = means_(subtree, behind);
    const double to_both = to_behind_[0] + means_(subtree, ahead);
    // A gain must stand clear of the rounding of the means.
    cost_at_home_ = to_both - means_(behind, ahead) - 1e-6 * to_both;
  }

  double gain(std::size_t depth, Side passed, Side target) {
    to_behind_[depth] = (to_behind_[depth - 1] + means_(subtree_, passed)) / 2;
    const double to_target = means_(subtree_, target);
    // Without the subtree, its weight in what lies behind the target passes to its old neighbour.
    const double weight = 1 / static_cast<double>(std::size_t{2} << depth);
    const double across = means_(target, tree_.across(target)) + weight * (means_(origin_, target) - to_target);
    return (cost_at_home_ - (to_target + to_behind_[depth] - across)) / 2;
  }

  /// The subtree's own branch would be twice as long as at home.
  bool is_hopeless(double gain) const { return -gain > cost_at_home_ / 2; }

 private:
  const UnrootedTree& tree_;
  const BalancedMeans& means_;
  Side subtree_ = 0;
  Side origin_ = 0;
  double cost_at_home_ = 0;
  std::array<double, kRadius + 1> to_behind_{};
};

class BalancedLength : public Criterion {
 public:
  explicit BalancedLength(const DistanceMatrix& distances) : means_(distances) {}

  double measure(const UnrootedTree& tree) override {
    means_.update(tree);
    lengths_.resize(tree.sides());
    parallel_for(tree.sides(), grain_for(50), [&](std::size_t i) {
      const auto side = static_cast<Side>(i);
      lengths_[side] = side < tree.across(side) ? branch_length(tree, side) : 0;
    });
    return std::reduce(lengths_.begin(), lengths_.end());
  }

  void find_moves(const UnrootedTree& tree, std::span<Move> moves) const override {
    BalancedProbe probe(tree, means_);
    Regrafter regrafter(tree, kRadius, probe);
    for (Move& move : moves) regrafter.improve(move);
  }

  std::size_t effort() const override { return 1000; }

  /// `tree` must be the one last measured.
  Tree with_branches(const UnrootedTree& tree) const {
    return tree.rooted([&](Side side) { return lengths_[std::min(side, tree.across(side))]; });
  }

 private:
  double branch_length(const UnrootedTree& tree, Side side) const {
    double length = means_(side, tree.across(side));
    for (const Side end : {side, tree.across(side)}) {
      if (!tree.is_leaf(end)) length -= means_(tree.children(end)[0], tree.children(end)[1]) / 2;
    }
    return length;
  }

  BalancedMeans means_;
  std::vector<double> lengths_;  ///< Each branch's, under the lower of its two sides.
};

}  // namespace

Tree minimum_evolution_tree(const Tree& start, const DistanceMatrix& distances, std::uint64_t seed) {
  UnrootedTree tree(start);
  BalancedLength criterion(distances);
  shorten(tree, criterion, Random(seed));
  return criterion.with_branches(tree);
}

Tree with_balanced_branches(const Tree& tree, const DistanceMatrix& distances) {
  const UnrootedTree unrooted(tree);
  BalancedLength criterion(distances);
  criterion.measure(unrooted);
  return criterion.with_branches(unrooted);
}

}  // namespace treesel
