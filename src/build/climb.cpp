#include "build/climb.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "treesel/core/parallel.hpp"
#include "treesel/core/progress.hpp"

namespace treesel {
namespace {

/// The moves from `stumps` that gain, best first.
std::vector<Move> gainful_moves(const UnrootedTree& tree, const Criterion& criterion, std::span<const Side> stumps) {
  std::vector<Move> moves(stumps.size());
  for (std::size_t i = 0; i < moves.size(); ++i) moves[i].stump = stumps[i];
  parallel_ranges(moves.size(), grain_for(criterion.effort()), [&](std::size_t begin, std::size_t end) {
    criterion.find_moves(tree, std::span(moves).subspan(begin, end - begin));
  });
  std::erase_if(moves, [](const Move& move) { return move.path.empty(); });
  std::ranges::stable_sort(moves, std::greater(), &Move::gain);
  return moves;
}

/// The moves whose paths meet no earlier one's. Each of these is still possible after the others.
std::vector<Move> compatible(const UnrootedTree& tree, std::span<const Move> moves) {
  std::vector<Move> kept;
  std::vector<bool> taken(tree.nodes());
  for (const Move& move : moves) {
    if (std::ranges::any_of(move.path, [&](NodeId node) { return taken[node]; })) continue;
    for (const NodeId node : move.path) taken[node] = true;
    kept.push_back(move);
  }
  return kept;
}

/// Makes all of `moves` at once. Their gains need not add up, so if the tree is no shorter it tries the better half,
/// and so on. Returns the new length.
double make_moves(UnrootedTree& tree, Criterion& criterion, std::span<const Move> moves, double length) {
  for (; !moves.empty(); moves = moves.first(moves.size() / 2)) {
    UnrootedTree moved = tree;
    for (const Move& move : moves) moved.move(move.stump, move.target);
    if (const double moved_length = criterion.measure(moved); moved_length < length) {
      tree = std::move(moved);
      return moved_length;
    }
  }
  criterion.measure(tree);
  return length;
}

/// Every side but the leaves, with neighbours close together.
std::vector<Side> all_stumps(const UnrootedTree& tree) {
  std::vector<Side> sides;
  for (const Side side : tree.downward()) sides.insert(sides.end(), {side, tree.across(side)});
  std::erase_if(sides, [&](Side side) { return tree.is_leaf(side); });
  return sides;
}

/// The stumps on and next to the paths of `moves`.
std::vector<Side> stumps_near(const UnrootedTree& tree, std::span<const Move> moves) {
  std::vector<bool> touched(tree.nodes());
  for (const Move& move : moves) {
    for (const NodeId node : move.path) touched[node] = true;
  }
  std::vector<Side> sides = all_stumps(tree);
  std::erase_if(sides, [&](Side side) { return !touched[tree.top(side)] && !touched[tree.top(tree.across(side))]; });
  return sides;
}

/// Makes moves until none shortens `tree`, and returns its length.
double climb(UnrootedTree& tree, Criterion& criterion) {
  double length = criterion.measure(tree);
  std::vector<Move> moves;
  for (Progress progress("rounds of tree search", 0);; progress.advance()) {
    // New gains are nearly all next to the last ones, so the whole tree is searched only when those run out.
    moves = gainful_moves(tree, criterion, stumps_near(tree, moves));
    if (moves.empty()) moves = gainful_moves(tree, criterion, all_stumps(tree));
    if (moves.empty()) return length;
    const double before = std::exchange(length, make_moves(tree, criterion, compatible(tree, moves), length));
    if (length >= before) return length;
  }
}

/// Makes about as many short random moves as the tree has leaves, which leaves little but its outline.
void shake(UnrootedTree& tree, Random& random) {
  constexpr std::size_t kFarthest = 8;
  const auto either_child = [&](Side side) { return tree.children(side)[random.below(2)]; };
  for (Side i = 0; i < tree.leaves(); ++i) {
    const auto stump = static_cast<Side>(tree.leaves() + random.below(tree.sides() - tree.leaves()));
    Side target = either_child(stump);
    if (tree.is_leaf(target)) continue;
    for (auto left = 1 + random.below(kFarthest); left > 0 && !tree.is_leaf(target); --left)
      target = either_child(target);
    tree.move(stump, target);
  }
}

/// A larger tree costs more to restart and gains less, since among its many independent regions some always come out
/// worse. So there are about 30 restarts at 60 leaves, and none from 200.
std::size_t most_restarts(const UnrootedTree& tree, const Criterion& criterion) {
  constexpr std::size_t kBudget = 6'000'000'000;
  constexpr std::size_t kMost = 30;
  const std::size_t leaves = tree.leaves();
  return std::min(kMost, kBudget / criterion.effort() / leaves / leaves / leaves);
}

}  // namespace

void shorten(UnrootedTree& tree, Criterion& criterion, Random random) {
  constexpr std::size_t kEnoughReturns = 4;  // Reaching the best length this often again suggests that none is better.
  double least = climb(tree, criterion);
  std::size_t returns = 0;
  for (std::size_t left = most_restarts(tree, criterion); left > 0 && returns < kEnoughReturns; --left) {
    UnrootedTree other = tree;
    shake(other, random);
    const double length = climb(other, criterion);
    if (std::abs(length - least) <= 1e-6 * least) {
      ++returns;
    } else if (length < least) {
      tree = std::move(other);
      least = length;
      returns = 0;
    }
  }
  criterion.measure(tree);
}

}  // namespace treesel
