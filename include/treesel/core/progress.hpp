#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <mutex>
#include <string>

namespace treesel {

/// A counter on stderr, shown only on a terminal and only once the work has taken a second. Thread-safe.
class Progress {
 public:
  /// A `total` of 0 means that it is not known.
  Progress(std::string task, std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(std::size_t steps = 1);

 private:
  using Clock = std::chrono::steady_clock;

  std::string task_;
  std::size_t total_;
  bool visible_;
  std::atomic<std::size_t> done_ = 0;
  std::mutex drawing_;
  Clock::time_point next_draw_ = Clock::now() + std::chrono::seconds(1);
  bool drawn_ = false;
};

}  // namespace treesel
