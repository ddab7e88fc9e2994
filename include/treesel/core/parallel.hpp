// Loops over threads. Callers keep results independent of how the work is split.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace treesel {

/// Runs later loops on at most `threads` threads; 0 means all the cores that the process may use.
void set_thread_count(std::size_t threads);
std::size_t thread_count();

/// Calls `work(begin, end)` on disjoint ranges that cover 0 .. count. A loop of at most `grain` items, which would
/// not repay waking a thread, runs as one range on the caller's.
void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work);

/// Calls `work(i)` for each i in 0 .. count.
template <class Work>
void parallel_for(std::size_t count, std::size_t grain, const Work& work) {
  parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) work(i);
  });
}

/// Runs two tasks at once, if their `steps` simple operations would repay waking a thread.
void side_by_side(const std::function<void()>& first, const std::function<void()>& second, std::size_t steps);

/// Sorts `ids` by `is_before`, under which no two may tie.
void parallel_sort(std::span<std::uint32_t> ids, const std::function<bool(std::uint32_t, std::uint32_t)>& is_before);

/// The grain for items that each take about `steps` simple operations.
constexpr std::size_t grain_for(std::size_t steps) { return 1 + 100'000 / (steps + 1); }

}  // namespace treesel
