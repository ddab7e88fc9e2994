#include "treesel/core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <optional>

namespace treesel {
namespace {

std::size_t thread_limit = 0;
std::optional<tbb::global_control> thread_control;

}  // namespace

void set_thread_count(std::size_t threads) {
  thread_limit = threads;
  thread_control.reset();
  // One thread never starts the scheduler, and all cores are its default.
  if (threads > 1) thread_control.emplace(tbb::global_control::max_allowed_parallelism, thread_count());
}

std::size_t thread_count() {
  if (thread_limit == 1) return 1;
  const auto cores = static_cast<std::size_t>(tbb::info::default_concurrency());
  return thread_limit == 0 ? cores : std::min(thread_limit, cores);
}

void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work) {
  if (count == 0) return;
  if (count <= grain || thread_limit == 1) return work(0, count);
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, std::max<std::size_t>(grain, 1)),
                    [&](const auto& range) { work(range.begin(), range.end()); });
}

void parallel_sort(std::span<std::uint32_t> ids, const std::function<bool(std::uint32_t, std::uint32_t)>& is_before) {
  const auto order = [&](std::uint32_t a, std::uint32_t b) { return is_before(a, b); };
  if (ids.size() <= grain_for(50) || thread_limit == 1) return std::sort(ids.begin(), ids.end(), order);
  tbb::parallel_sort(ids.begin(), ids.end(), order);
}

void side_by_side(const std::function<void()>& first, const std::function<void()>& second, std::size_t steps) {
  parallel_for(2, grain_for(steps), [&](std::size_t i) { i == 0 ? first() : second(); });
}

}  // namespace treesel
