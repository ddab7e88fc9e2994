#include <algorithm>
#include <array>

#include "treesel/score/fitch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "score/fitch_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treesel::fitch::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<std::uint64_t, Plane::kWords>;
using Bytes = hn::CappedTag<std::int8_t, 64>;
using Bits = hn::Vec<Words>;

HWY_INLINE Bits load(const Plane& plane, std::size_t word) { return hn::Load(Words(), plane.words + word); }
HWY_INLINE std::size_t total(Bits counts) { return hn::GetLane(hn::SumOfLanes(Words(), counts)); }

/// The characters at which two blocks share no state.
HWY_INLINE Bits disjoint(std::size_t states, const Plane* a, const Plane* b, std::size_t word) {
  Bits shared = hn::Zero(Words());
  for (std::size_t s = 0; s < states; ++s) shared = hn::OrAnd(shared, load(a[s], word), load(b[s], word));
  return hn::Not(shared);
}

/// Fitch's rule for one state: the intersection, or the union where the sets are `apart`.
HWY_INLINE Bits joined(Bits a, Bits b, Bits apart) { return hn::OrAnd(hn::And(a, b), apart, hn::Or(a, b)); }

HWY_INLINE std::size_t join_blocks(Shape shape, const Plane* a, const Plane* b, Plane* parent, Plane* steps) {
  const Words d;
  Bits counts = hn::Zero(d);
  for (std::size_t block = 0, at = 0; block < shape.blocks; ++block, at += shape.states) {
    for (std::size_t word = 0; word < Plane::kWords; word += hn::Lanes(d)) {
      const Bits apart = disjoint(shape.states, a + at, b + at, word);
      for (std::size_t s = 0; s < shape.states; ++s) {
        hn::Store(joined(load(a[at + s], word), load(b[at + s], word), apart), d, parent[at + s].words + word);
      }
      if (steps != nullptr) hn::Store(apart, d, steps[block].words + word);
      counts = hn::Add(counts, hn::PopulationCount(apart));
    }
  }
  return total(counts);
}

HWY_INLINE std::size_t graft_blocks(Shape shape, const Plane* subtree, const Plane* a, const Plane* b,
                                    std::size_t limit) {
  constexpr std::size_t kBlocksPerCheck = 4;
  const Words d;
  Bits counts = hn::Zero(d);
  for (std::size_t block = 0, at = 0; block < shape.blocks; ++block, at += shape.states) {
    if (block % kBlocksPerCheck == kBlocksPerCheck - 1 && total(counts) >= limit) break;
    for (std::size_t word = 0; word < Plane::kWords; word += hn::Lanes(d)) {
      const Bits apart = disjoint(shape.states, a + at, b + at, word);
      Bits shared = hn::Zero(d);
      for (std::size_t s = 0; s < shape.states; ++s) {
        const Bits branch = joined(load(a[at + s], word), load(b[at + s], word), apart);
        shared = hn::OrAnd(shared, branch, load(subtree[at + s], word));
      }
      counts = hn::Add(counts, hn::PopulationCount(hn::Not(shared)));
    }
  }
  return total(counts);
}

// A constant number of states lets the compiler keep a block of DNA in registers.
std::size_t join_rows(Shape shape, const Plane* a, const Plane* b, Plane* parent, Plane* steps) {
  return shape.states == 4 ? join_blocks({4, shape.blocks}, a, b, parent, steps)
                           : join_blocks(shape, a, b, parent, steps);
}

std::size_t graft_rows(Shape shape, const Plane* subtree, const Plane* a, const Plane* b, std::size_t limit) {
  return shape.states == 4 ? graft_blocks({4, shape.blocks}, subtree, a, b, limit)
                           : graft_blocks(shape, subtree, a, b, limit);
}

std::size_t weigh(const Plane* marks, std::size_t blocks, const Plane* digits) {
  const Words d;
  Bits sum = hn::Zero(d);
  for (std::size_t block = 0; block < blocks; ++block, digits += Weights::kDigits) {
    for (std::size_t word = 0; word < Plane::kWords; word += hn::Lanes(d)) {
      Bits weight = hn::Zero(d);
      for (std::size_t digit = Weights::kDigits; digit-- > 0;) {
        const Bits marked = hn::And(load(marks[block], word), load(digits[digit], word));
        weight = hn::Add(hn::Add(weight, weight), hn::PopulationCount(marked));
      }
      sum = hn::Add(sum, weight);
    }
  }
  return total(sum);
}

HWY_INLINE hn::Vec<Bytes> same(int code) { return hn::Set(Bytes(), static_cast<std::int8_t>(code)); }

/// Packs 512 codes. A code that is not a single state gets every state; returns whether one stands for fewer.
bool pack_block(const Code* codes, Code states, Plane* block) {
  const Bytes d;
  auto highest = hn::Zero(d);
  std::fill_n(block, states, Plane{});
  for (std::size_t i = 0; i < Plane::kBits; i += hn::Lanes(d)) {
    const auto some = hn::LoadU(d, reinterpret_cast<const std::int8_t*>(codes + i));
    const auto unknown = hn::Gt(some, same(states - 1));
    highest = hn::Max(highest, some);
    for (Code s = 0; s < states; ++s) {
      std::uint64_t bits = 0;
      hn::StoreMaskBits(d, hn::Or(unknown, hn::Eq(some, same(s))), reinterpret_cast<std::uint8_t*>(&bits));
      block[s].words[i / 64] |= bits << (i % 64);
    }
  }
  return !hn::AllFalse(d, hn::Gt(highest, same(states)));
}

}  // namespace treesel::fitch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treesel::fitch {

HWY_EXPORT(join_rows);
HWY_EXPORT(graft_rows);
HWY_EXPORT(weigh);
HWY_EXPORT(pack_block);

std::size_t join(Shape shape, const Plane* a, const Plane* b, Plane* parent, Plane* steps) {
  return HWY_DYNAMIC_DISPATCH(join_rows)(shape, a, b, parent, steps);
}

std::size_t graft_steps(Shape shape, const Plane* subtree, const Plane* a, const Plane* b, std::size_t limit) {
  return HWY_DYNAMIC_DISPATCH(graft_rows)(shape, subtree, a, b, limit);
}

std::size_t weight_of(std::span<const Plane> marks, const Plane* digits) {
  return HWY_DYNAMIC_DISPATCH(weigh)(marks.data(), marks.size(), digits);
}

void pack(std::span<const Code> codes, const Coding& coding, Plane* row) {
  const Code states = coding.missing();
  std::array<Code, Plane::kBits> padded;
  for (std::size_t begin = 0; begin < codes.size(); begin += Plane::kBits, row += states) {
    const Code* some = codes.data() + begin;
    if (const std::size_t left = codes.size() - begin; left < Plane::kBits) {
      std::fill(std::copy_n(some, left, padded.begin()), padded.end(), coding.missing());
      some = padded.data();
    }
    if (!HWY_DYNAMIC_DISPATCH(pack_block)(some, states, row)) continue;
    for (std::size_t i = 0; i < Plane::kBits; ++i) {
      if (some[i] <= coding.missing()) continue;
      const std::uint64_t excluded = ~coding.state_set(some[i]);
      for (Code s = 0; s < states; ++s) row[s].words[i / 64] ^= (excluded >> s & 1) << (i % 64);
    }
  }
}

}  // namespace treesel::fitch
#endif
