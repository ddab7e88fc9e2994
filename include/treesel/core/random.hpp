#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <utility>

namespace treesel {

inline constexpr std::uint64_t kDefaultSeed = 1;

/// Scrambles 64 bits one to one: the output function of SplitMix64 (Steele, Lea & Flood 2014).
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// A seeded stream of random numbers. Unlike the standard distributions, it is the same with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(scramble(seed)) {}

  /// An independent stream for each `key`; this one does not advance. Giving each parallel task its own keeps
  /// results independent of the thread count.
  [[nodiscard]] Random stream(std::uint64_t key) const { return Random(state_ ^ scramble(key + kStep)); }

  std::uint64_t bits() { return scramble(state_ += kStep); }

  /// Uniform on 0 .. bound-1.
  std::size_t below(std::size_t bound) {
    __extension__ using Wide = unsigned __int128;
    return static_cast<std::size_t>((static_cast<Wide>(bits()) * bound) >> 64);
  }

  /// Uniform on [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  /// Exponential with mean 1.
  double exponential() { return -std::log1p(-uniform()); }

  /// Standard normal, by Box and Muller's transform.
  double normal() {
    const double radius = std::sqrt(2 * exponential());
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <class Range>
  void shuffle(Range&& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15;
  std::uint64_t state_;
};

}  // namespace treesel
