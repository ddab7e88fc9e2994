#pragma once

#include <cstddef>
#include <span>

#include "treesel/core/memory.hpp"
#include "treesel/seq/alignment.hpp"

namespace treesel {

/// How mismatches become a distance. For protein, `jc` and `k2p` both mean the Poisson correction.
enum class Correction { p, jc, k2p };

/// A symmetric matrix with a zero diagonal, stored in full so that a row is contiguous.
class DistanceMatrix {
 public:
  explicit DistanceMatrix(std::size_t size);

  std::size_t size() const { return size_; }
  float operator()(std::size_t i, std::size_t j) const { return cells_[i * size_ + j]; }
  std::span<float> row(std::size_t i) { return {cells_.data() + i * size_, size_}; }
  std::span<const float> row(std::size_t i) const { return {cells_.data() + i * size_, size_}; }

 private:
  std::size_t size_;
  Buffer<float> cells_;
};

/// The pairs with no site in common.
struct UndefinedPairs {
  std::size_t count = 0;
  float distance = 0;  ///< What stands in for theirs: the mean of the defined distances.

  /// Warns of them, if there are any.
  void report() const;
};

/// Replaces each NaN by the mean of the other distances. Row i stands for `copies[i]` sequences, or for one.
UndefinedPairs fill_undefined(DistanceMatrix& distances, std::span<const std::uint32_t> copies = {});

/// The distances between all rows, each pair on the sites that both have. All are finite: a saturated pair gets a
/// large distance, and a pair with no site in common gets the mean of the others, with a warning.
DistanceMatrix pair_distances(const Alignment& alignment, Correction correction);

}  // namespace treesel
