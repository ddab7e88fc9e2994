#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "treesel/core/parallel.hpp"
#include "treesel/seq/distance.hpp"

namespace treesel {

/// The distances among a shrinking set of clusters, which lie in slots 0 .. size-1. It finds the pair with the least
/// distance(i, j) - offset(i) - offset(j) exactly, but keeps a lower bound per row and reads only the few rows that
/// may hold that pair.
class ClosestPair {
 public:
  struct Pair {
    std::size_t low;
    std::size_t high;
  };

  explicit ClosestPair(const DistanceMatrix& distances);

  std::size_t size() const { return offsets_.size(); }
  float distance(Pair pair) const { return triangle_[pair.high * (pair.high - 1) / 2 + pair.low]; }

  /// The closest pair, given the present offset of each slot.
  Pair find(std::span<const float> offsets);

  /// Puts the union of `pair` in its low slot, and moves the last cluster to its high slot. `merged(k, to_low,
  /// to_high)`, which threads call at once, gives the union's distance to the cluster in slot k, as numbered before the
  /// move. Returns the union's distances to all the slots.
  template <class Merged>
  std::span<const float> merge(Pair pair, const Merged& merged) {
    parallel_ranges(size(), kGrain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) {
        if (const std::size_t later = k + kLookAhead; later > pair.low && later < end) {
          __builtin_prefetch(row(later) + pair.low);
          if (later > pair.high) __builtin_prefetch(row(later) + pair.high);
        }
        if (k == pair.low || k == pair.high) continue;
        float& to_low = cell(k, pair.low);
        to_union_[k] = to_low = merged(k, to_low, cell(k, pair.high));
      }
    });
    union_slot_ = pair.low;
    to_union_[union_slot_] = 0;
    move_last_to(pair.high);
    return std::span(to_union_).first(size());
  }

 private:
  /// Going down a column takes strides that the CPU cannot foresee.
  static constexpr std::size_t kLookAhead = 48;
  static constexpr std::size_t kGrain = 4096;

  float* row(std::size_t i) { return &triangle_[i * (i - 1) / 2]; }
  float& cell(std::size_t i, std::size_t j) { return i < j ? row(j)[i] : row(i)[j]; }

  void move_last_to(std::size_t slot);
  void set_offsets(std::span<const float> offsets);

  /// At most the criterion of any pair in row i.
  double bound(std::size_t i) const { return bounds_[i] - drift_ - offsets_[i]; }

  Buffer<float> triangle_;  ///< Row i holds the distances to the slots below i.
  std::vector<float> offsets_;
  std::vector<double> bounds_;  ///< Less `drift_`, at most the least distance(i, j) - offset(j) in row i.
  double drift_ = 0;            ///< The sum, over all changes of the offsets, of the greatest rise.
  std::size_t union_slot_ = 0;
  std::vector<float> to_union_;  ///< The distances to the latest union, which `bounds_` does not cover yet.
};

}  // namespace treesel
