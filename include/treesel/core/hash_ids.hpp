#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "treesel/core/memory.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/random.hpp"

namespace treesel {

/// Numbers distinct 64-bit hashes from 0, in the order in which they first come. Open addressing, at most half full.
class HashIds {
 public:
  explicit HashIds(std::size_t most_hashes) : slots_(std::bit_ceil(2 * most_hashes + 1)) {
    parallel_ranges(slots_.size(), 1 << 18, [&](std::size_t begin, std::size_t end) {
      std::fill(slots_.begin() + begin, slots_.begin() + end, Slot{0, kEmpty});
    });
  }

  /// The number of `hash`, which equals the count of earlier distinct hashes if it is new.
  std::uint32_t id(std::uint64_t hash) {
    std::size_t at = home(hash);
    while (slots_[at].id != kEmpty && slots_[at].hash != hash) at = (at + 1) & (slots_.size() - 1);
    if (slots_[at].id == kEmpty) slots_[at] = {hash, count_++};
    return slots_[at].id;
  }

  /// Tells the cache that `id(hash)` will be asked for soon.
  void expect(std::uint64_t hash) const { __builtin_prefetch(&slots_[home(hash)]); }

 private:
  struct Slot {
    std::uint64_t hash;
    std::uint32_t id;
  };
  static constexpr std::uint32_t kEmpty = UINT32_MAX;

  std::size_t home(std::uint64_t hash) const { return scramble(hash) & (slots_.size() - 1); }

  Buffer<Slot> slots_;
  std::uint32_t count_ = 0;
};

}  // namespace treesel
