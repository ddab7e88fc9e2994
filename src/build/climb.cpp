#include "build/climb.hpp"

#include <algorithm>
#include <numeric>

#include "treesel/core/log.hpp"
#include "treesel/core/parallel.hpp"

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

}  // namespace

double climb(UnrootedTree& tree, Criterion& criterion) {
  double length = criterion.measure(tree);
  std::vector<Move> moves;
  for (;;) {
    // New gains are nearly all next to the last ones, so the whole tree is searched only when those run out.
    moves = gainful_moves(tree, criterion, stumps_near(tree, moves));
    if (moves.empty()) moves = gainful_moves(tree, criterion, all_stumps(tree));
    if (moves.empty()) return length;
    const double before = std::exchange(length, make_moves(tree, criterion, compatible(tree, moves), length));
    log::debug("{} moves found; the length is now {:.8g}", moves.size(), length);
    if (length >= before) return length;
  }
}

}  // namespace treesel
