#include <algorithm>
#include <cmath>
#include <numeric>

#include "build/climb.hpp"
#include "treesel/build/search.hpp"
#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

using fitch::Plane;

/// The most nodes that a subtree crosses in one move.
constexpr std::size_t kRadius = 20;

/// A subtree turns back where it takes this many standard deviations of a Poisson count more steps than at home.
constexpr double kMargin = 2;

/// The Fitch sets of every side of a tree.
class SideSets {
 public:
  SideSets(const fitch::Sets& leaves, Side leaf_count) : leaves_(leaves), leaf_count_(leaf_count) {
    const std::size_t rows = 3 * (std::size_t{leaf_count} - 2);
    require_memory(static_cast<double>(rows * shape().planes() * sizeof(Plane)), "the parsimony search");
    inner_ = fitch::Sets(rows, shape());
  }

  fitch::Shape shape() const { return leaves_.shape(); }
  const Plane* operator[](Side side) const {
    return side < leaf_count_ ? leaves_.row(side) : inner_.row(side - leaf_count_);
  }

  /// Returns the length of `tree`.
  std::size_t update(const UnrootedTree& tree) {
    const std::vector<Side> downward = tree.downward();
    const std::size_t tile = std::max<std::size_t>(128 / shape().states, 1);
    std::vector<std::size_t> lengths((shape().blocks + tile - 1) / tile);
    parallel_for(lengths.size(), grain_for(std::size_t{128} * tree.sides()), [&](std::size_t i) {
      const fitch::Shape part{shape().states, std::min(tile, shape().blocks - i * tile)};
      lengths[i] = update_tile(tree, downward, part, i * tile * part.states);
    });
    return std::reduce(lengths.begin(), lengths.end());
  }

 private:
  std::size_t update_tile(const UnrootedTree& tree, std::span<const Side> downward, fitch::Shape tile, std::size_t at) {
    const auto sets = [&](Side side) { return (*this)[side] + at; };
    const auto join_children = [&](Side side) -> std::size_t {
      if (tree.is_leaf(side)) return 0;
      const auto [left, right] = tree.children(side);
      return fitch::join(tile, sets(left), sets(right), inner_.row(side - leaf_count_) + at);
    };
    std::size_t length = 0;
    for (std::size_t i = downward.size(); i-- > 0;) length += join_children(downward[i]);
    for (const Side side : downward) join_children(tree.across(side));
    return length + fitch::graft_steps(tile, sets(downward[0]), sets(0), sets(0), SIZE_MAX);
  }

  const fitch::Sets& leaves_;
  Side leaf_count_;
  fitch::Sets inner_;
};

class FitchProbe {
 public:
  explicit FitchProbe(const SideSets& sets) : sets_(sets), behind_(kRadius, sets.shape()) {}

  void start(Side subtree, Side behind, Side ahead) {
    subtree_ = sets_[subtree];
    origin_ = sets_[behind];
    steps_at_home_ = static_cast<double>(fitch::graft_steps(sets_.shape(), subtree_, origin_, sets_[ahead], SIZE_MAX));
    margin_ = std::floor(kMargin * std::sqrt(steps_at_home_));
  }

  double gain(std::size_t depth, Side passed, Side target) {
    Plane* behind = behind_.row(depth - 1);
    fitch::join(sets_.shape(), depth == 1 ? origin_ : behind_.row(depth - 2), sets_[passed], behind);
    const auto limit = static_cast<std::size_t>(steps_at_home_ + margin_);
    return steps_at_home_ -
           static_cast<double>(fitch::graft_steps(sets_.shape(), subtree_, behind, sets_[target], limit));
  }

  bool is_hopeless(double gain) const { return -gain >= margin_; }

 private:
  const SideSets& sets_;
  fitch::Sets behind_;  ///< By depth, the part of the tree that the subtree has passed.
  const Plane* subtree_ = nullptr;
  const Plane* origin_ = nullptr;
  double steps_at_home_ = 0;
  double margin_ = 0;
};

class ParsimonyLength : public Criterion {
 public:
  ParsimonyLength(const fitch::Sets& leaves, Side leaf_count) : sets_(leaves, leaf_count) {}

  double measure(const UnrootedTree& tree) override { return static_cast<double>(sets_.update(tree)); }

  void find_moves(const UnrootedTree& tree, std::span<Move> moves) const override {
    FitchProbe probe(sets_);
    Regrafter regrafter(tree, kRadius, probe);
    for (Move& move : moves) regrafter.improve(move);
  }

  std::size_t effort() const override { return 500 + 50 * sets_.shape().planes(); }

 private:
  SideSets sets_;
};

}  // namespace

Tree parsimony_tree(const Tree& start, const fitch::Sets& leaves, std::uint64_t seed) {
  UnrootedTree tree(start);
  ParsimonyLength criterion(leaves, tree.leaves());
  shorten(tree, criterion, Random(seed));
  return tree.rooted();
}

}  // namespace treesel
