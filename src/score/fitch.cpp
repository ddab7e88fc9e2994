#include "treesel/score/fitch.hpp"

#include <algorithm>
#include <array>

#include "treesel/core/parallel.hpp"

namespace treesel::fitch {
namespace {

/// A tree is walked once per tile of this many planes, so that the sets in use stay in the cache.
constexpr std::size_t kTilePlanes = 40;

/// Walks a tree over tiles of characters, and reports each step to `tally(first_block, marks, count, power)`:
/// `count` characters, marked in one plane per block, take 2^power steps each.
template <class Tally>
class Walk {
 public:
  Walk(const Sets& leaves, const Tree& tree, Tally tally)
      : leaves_(leaves), tree_(tree), tally_(tally), tile_(leaves.shape()) {
    tile_.blocks = std::min(tile_.blocks, std::max<std::size_t>(kTilePlanes / tile_.states, 1));
    slot_planes_ = tile_.planes();
    slots_.resize(slots_needed() * slot_planes_);
  }

  void run(std::size_t begin_block, std::size_t end_block) {
    for (first_block_ = begin_block; first_block_ < end_block; first_block_ += tile_.blocks) {
      tile_.blocks = std::min(tile_.blocks, end_block - first_block_);
      next_slot_ = slots_.data();
      for (NodeId node = 0; node < tree_.size(); ++node) {
        if (!tree_.is_leaf(node)) visit(node);
      }
    }
  }

 private:
  /// The sets of the internal nodes whose parents are still to come lie on a stack of slots.
  std::size_t slots_needed() const {
    std::size_t used = 0;
    std::size_t most = 0;
    for (NodeId node = 0; node < tree_.size(); ++node) {
      if (tree_.is_leaf(node)) continue;
      for (const NodeId child : tree_.children(node)) used -= tree_.is_leaf(child) ? 0 : 1;
      most = std::max(most, ++used);
    }
    return most + 1;
  }

  /// The sets of a child. Internal children must be asked for from last to first.
  const Plane* pop(NodeId child) {
    if (tree_.is_leaf(child)) return leaves_.row(tree_.taxon(child)) + first_block_ * tile_.states;
    return next_slot_ -= slot_planes_;
  }

  void visit(NodeId node) {
    children_.clear();
    for (NodeId end = node; end > tree_.subtree_begin(node); end = tree_.subtree_begin(end - 1)) {
      children_.push_back(pop(end - 1));
    }
    if (children_.size() == 2) {
      join_pair(children_[0], children_[1], next_slot_);
    } else if (children_.size() == 3 && node == tree_.root()) {
      // The root of an unrooted binary tree, whose length is the same under every rooting.
      Plane* spare = slots_.end() - slot_planes_;
      join_pair(children_[0], children_[1], spare);
      join_pair(spare, children_[2], spare);
    } else {
      for (std::size_t block = 0; block < tile_.blocks; ++block) join_polytomy(block, next_slot_);
    }
    next_slot_ += slot_planes_;
  }

  void join_pair(const Plane* a, const Plane* b, Plane* parent) {
    const std::size_t count = join(tile_, a, b, parent, marks_.data());
    tally_(first_block_, std::span(marks_.data(), tile_.blocks), count, 0);
  }

  /// The parent gets the states that the fewest children lack, and takes a step for each child that lacks them.
  void join_polytomy(std::size_t block, Plane* parent) {
    const std::size_t digits = std::bit_width(children_.size());
    const std::size_t at = block * tile_.states;
    count_lacking(at, digits);
    Plane* best = parent + at;
    std::fill_n(best, tile_.states, ~Plane{});
    // The least count, from its highest digit down: a digit is 0 if it is 0 for any state that is still in the race.
    for (std::size_t digit = digits; digit-- > 0;) {
      const Plane* of_state = &lacking_[digit * tile_.states];
      Plane least = ~Plane{};
      for (std::size_t s = 0; s < tile_.states; ++s) least = least & (of_state[s] | ~best[s]);
      for (std::size_t s = 0; s < tile_.states; ++s) best[s] = best[s] & (least | ~of_state[s]);
      std::size_t count = 0;
      for (const std::uint64_t word : least.words) count += word == 0 ? 0 : std::popcount(word);
      tally_(first_block_ + block, std::span(&least, 1), count, digit);
    }
  }

  /// Counts in binary, for each character and state, the children that lack the state.
  void count_lacking(std::size_t at, std::size_t digits) {
    lacking_.assign(digits * tile_.states, Plane{});
    for (std::size_t child = 0; child < children_.size(); ++child) {
      const std::size_t digits_in_use = std::bit_width(child + 1);
      for (std::size_t s = 0; s < tile_.states; ++s) {
        Plane carry = ~children_[child][at + s];
        for (std::size_t digit = 0; digit < digits_in_use; ++digit) {
          Plane& counter = lacking_[digit * tile_.states + s];
          counter = counter ^ carry;
          carry = carry & ~counter;
        }
      }
    }
  }

  const Sets& leaves_;
  const Tree& tree_;
  Tally tally_;
  Shape tile_;
  std::size_t slot_planes_;
  std::size_t first_block_ = 0;
  Buffer<Plane> slots_;  ///< The last one is never a child's.
  Plane* next_slot_ = nullptr;
  std::vector<const Plane*> children_;
  std::vector<Plane> lacking_;
  std::array<Plane, kTilePlanes> marks_;
};

using Marks = std::span<const Plane>;

}  // namespace

Weights::Weights(std::span<const std::uint8_t> values) : digits(Shape::of(kDigits, values.size()).planes()) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t digit = 0; digit < kDigits; ++digit) {
      if ((values[i] >> digit & 1) != 0) digits[i / Plane::kBits * kDigits + digit].set(i % Plane::kBits);
    }
  }
}

std::size_t length(const Sets& leaves, const Tree& tree) {
  std::size_t sum = 0;
  const auto tally = [&](std::size_t, Marks, std::size_t count, std::size_t power) { sum += count << power; };
  Walk(leaves, tree, tally).run(0, leaves.shape().blocks);
  return sum;
}

std::size_t length(const Sets& leaves, const Tree& tree, const Weights& weights) {
  std::size_t sum = 0;
  const auto tally = [&](std::size_t block, Marks marks, std::size_t, std::size_t power) {
    sum += weight_of(marks, &weights.digits[block * Weights::kDigits]) << power;
  };
  Walk(leaves, tree, tally).run(0, leaves.shape().blocks);
  return sum;
}

std::vector<std::uint32_t> character_steps(const Sets& leaves, const Tree& tree) {
  std::vector<std::uint32_t> steps(leaves.shape().blocks * Plane::kBits);
  const auto tally = [&](std::size_t block, Marks marks, std::size_t, std::size_t power) {
    for (const Plane& plane : marks) {
      std::uint32_t* of_block = &steps[block++ * Plane::kBits];
      plane.for_each_bit([&](std::size_t bit) { of_block[bit] += 1U << power; });
    }
  };
  parallel_ranges(leaves.shape().blocks, grain_for(std::size_t{16} * tree.size()),
                  [&](std::size_t begin, std::size_t end) { Walk(leaves, tree, tally).run(begin, end); });
  return steps;
}

}  // namespace treesel::fitch
