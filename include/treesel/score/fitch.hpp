// Fitch's (1971) parsimony on many characters at once, one bit per character and state.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "treesel/core/memory.hpp"
#include "treesel/seq/alphabet.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel::fitch {

/// One bit for each of 512 characters: a cache line, and a whole number of vectors.
struct alignas(64) Plane {
  static constexpr std::size_t kWords = 8;
  static constexpr std::size_t kBits = 64 * kWords;

  void set(std::size_t bit) { words[bit / 64] |= std::uint64_t{1} << (bit % 64); }

  /// Calls `visit(bit)` for each bit that is set, in rising order.
  template <class Visit>
  void for_each_bit(const Visit& visit) const {
    for (std::size_t w = 0; w < kWords; ++w) {
      for (std::uint64_t left = words[w]; left != 0; left &= left - 1) visit(64 * w + std::countr_zero(left));
    }
  }

  template <class Op>
  Plane zip(const Plane& other, const Op& op) const {
    Plane result;
    for (std::size_t w = 0; w < kWords; ++w) result.words[w] = op(words[w], other.words[w]);
    return result;
  }
  Plane operator&(const Plane& other) const { return zip(other, std::bit_and<>()); }
  Plane operator|(const Plane& other) const { return zip(other, std::bit_or<>()); }
  Plane operator^(const Plane& other) const { return zip(other, std::bit_xor<>()); }
  Plane operator~() const {
    return zip(*this, [](std::uint64_t word, std::uint64_t) { return ~word; });
  }

  std::uint64_t words[kWords];
};

/// A row of state sets is `blocks` blocks of 512 characters, and a block is one plane per state.
struct Shape {
  std::size_t states;
  std::size_t blocks;

  static Shape of(std::size_t states, std::size_t characters) {
    return {states, (characters + Plane::kBits - 1) / Plane::kBits};
  }
  std::size_t planes() const { return states * blocks; }
};

/// Rows of state sets, uninitialised at first. No set may be empty, so the padding of the last block must hold a
/// state that all rows share.
class Sets {
 public:
  Sets() = default;
  Sets(std::size_t rows, Shape shape) : shape_(shape), planes_(rows * shape.planes()) {}

  Shape shape() const { return shape_; }
  Plane* row(std::size_t i) { return planes_.data() + i * shape_.planes(); }
  const Plane* row(std::size_t i) const { return planes_.data() + i * shape_.planes(); }

 private:
  Shape shape_{};
  Buffer<Plane> planes_;
};

/// Writes the row that stands for `codes`, padded with missing residues.
void pack(std::span<const Code> codes, const Coding& coding, Plane* row);

/// Writes the sets of the parent of `a` and `b` to `parent`, which may be either of them, and returns the number of
/// characters that take a step there. Unless it is null, `steps` gets one plane per block that marks them.
std::size_t join(Shape shape, const Plane* a, const Plane* b, Plane* parent, Plane* steps = nullptr);

/// The steps that it takes to graft `subtree` on the branch between `a` and `b`. Counting may stop at `limit`.
std::size_t graft_steps(Shape shape, const Plane* subtree, const Plane* a, const Plane* b, std::size_t limit);

/// Small whole weights of characters, in binary: plane `kDigits * block + d` holds digit d.
struct Weights {
  static constexpr std::size_t kDigits = 5;
  static constexpr unsigned kMax = (1U << kDigits) - 1;

  explicit Weights(std::span<const std::uint8_t> values);

  std::vector<Plane> digits;
};

/// The total weight of the characters marked in `marks`, which holds one plane per block.
std::size_t weight_of(std::span<const Plane> marks, const Plane* digits);

// The fewest changes on `tree`, whose leaves are rows of `leaves`. Polytomies are hard (Hartigan 1973).
std::size_t length(const Sets& leaves, const Tree& tree);
std::size_t length(const Sets& leaves, const Tree& tree, const Weights& weights);
/// One count per character, padding included.
std::vector<std::uint32_t> character_steps(const Sets& leaves, const Tree& tree);

}  // namespace treesel::fitch
