#include "treesel/core/numbering.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "treesel/core/parallel.hpp"
#include "treesel/core/random.hpp"

namespace treesel {
namespace {

/// Finds the first position of each hash, on any number of threads. Open addressing, at most half full.
class FirstPositions {
 public:
  explicit FirstPositions(std::span<const std::uint64_t> hashes)
      : hashes_(hashes), slots_(std::bit_ceil(2 * hashes.size() + 1)) {
    parallel_ranges(slots_.size(), grain_for(0), [&](std::size_t begin, std::size_t end) {
      std::fill(slots_.begin() + begin, slots_.begin() + end, kEmpty);
    });
  }

  /// Once all the positions are entered, `earlier` links each to a lower one of the same hash, or else to itself.
  void enter(std::uint32_t position, std::uint32_t* earlier) {
    constexpr std::size_t kLookAhead = 24;
    __builtin_prefetch(&slots_[wrapped(scramble(hashes_[std::min(position + kLookAhead, hashes_.size() - 1)]))]);
    const std::uint64_t key = scramble(hashes_[position]);
    const std::uint64_t entry = (key >> 32 << 32) | position;
    earlier[position] = position;
    for (std::size_t at = wrapped(key);;) {
      const std::atomic_ref slot(slots_[at]);
      std::uint64_t found = slot.load();
      const auto other = static_cast<std::uint32_t>(found);
      if (found != kEmpty && (found >> 32 != key >> 32 || hashes_[other] != hashes_[position])) {
        at = wrapped(at + 1);
      } else if (other < position) {
        earlier[position] = other;
        return;
      } else if (slot.compare_exchange_strong(found, entry)) {
        if (found != kEmpty) earlier[other] = position;
        return;
      }
    }
  }

 private:
  static constexpr std::uint64_t kEmpty = UINT64_MAX;

  std::size_t wrapped(std::uint64_t index) const { return index & (slots_.size() - 1); }

  std::span<const std::uint64_t> hashes_;
  Buffer<std::uint64_t> slots_;  ///< Half of a scrambled hash, above the lowest position that has it so far.
};

}  // namespace

Buffer<std::uint32_t> number_distinct(std::span<const std::uint64_t> hashes) {
  FirstPositions table(hashes);
  Buffer<std::uint32_t> numbers(hashes.size());
  parallel_for(hashes.size(), grain_for(4),
               [&](std::size_t i) { table.enter(static_cast<std::uint32_t>(i), numbers.data()); });
  // Each link gives way to its number. Written with no branch, since new hashes come at random.
  std::uint32_t count = 0;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::uint32_t earlier = std::exchange(numbers[i], count);
    numbers[i] = numbers[earlier];
    count += earlier == i ? 1 : 0;
  }
  return numbers;
}

}  // namespace treesel
