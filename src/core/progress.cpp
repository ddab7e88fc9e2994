#include "treesel/core/progress.hpp"

#include <unistd.h>

#include <cstdio>

#include "treesel/core/log.hpp"

namespace treesel {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

}  // namespace

Progress::Progress(std::string task, std::size_t total)
    : task_(std::move(task)), total_(total), visible_(log::enabled(log::Level::info) && isatty(STDERR_FILENO) == 1) {}

Progress::~Progress() {
  if (drawn_) std::fputs(kClearLine, stderr);
}

void Progress::advance(std::size_t steps) {
  if (!visible_) return;
  const std::size_t done = done_ += steps;
  const std::unique_lock lock(drawing_, std::try_to_lock);
  if (!lock || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + std::chrono::milliseconds(100);
  drawn_ = true;
  const std::string share = total_ == 0 ? "" : fmt::format(" of {} ({}%)", total_, 100 * done / total_);
  std::fputs(fmt::format("{}{}: {}{}", kClearLine, task_, done, share).c_str(), stderr);
}

}  // namespace treesel
