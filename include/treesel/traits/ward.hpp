// The first stage of Ward-MLM: distances between rows, and Ward's hierarchy on them.
#pragma once

#include <span>
#include <vector>

#include "treesel/core/memory.hpp"
#include "treesel/traits/trait_table.hpp"

namespace treesel {

/// One value for each pair i < j of `size` items.
class Triangle {
 public:
  explicit Triangle(std::size_t size);

  std::size_t size() const { return size_; }

  /// `i` and `j` differ, in either order.
  double& operator()(std::size_t i, std::size_t j) { return values_[index(i, j)]; }
  double operator()(std::size_t i, std::size_t j) const { return values_[index(i, j)]; }

  /// The values of (i, i+1), (i, i+2), ...
  std::span<double> after(std::size_t i) { return {values_.data() + start(i), size_ - i - 1}; }

 private:
  std::size_t start(std::size_t i) const { return i * (2 * size_ - i - 1) / 2; }
  std::size_t index(std::size_t i, std::size_t j) const { return i < j ? start(i) + j - i - 1 : start(j) + i - j - 1; }

  std::size_t size_;
  Buffer<double> values_;
};

/// Gower's (1971) distances between `rows`: the mean, over the traits that both rows have, of the difference as a
/// share of the trait's range, or of 0 for the same level and 1 for another. It is 1 if they share no trait.
Triangle gower_distances(std::span<const ContinuousTrait> continuous, std::span<const CategoricalTrait> categorical,
                         std::span<const RowId> rows);

/// Squared Euclidean distances between the z-scores of `rows`, with 0 for a missing one.
Triangle squared_z_distances(std::span<const ContinuousTrait> traits, std::span<const RowId> rows);

/// The joining of two clusters, each named by its first item.
struct Merge {
  std::size_t first;
  std::size_t second;
  double height;
};

/// The merges of Ward's method, lowest first. Like R's `ward.D`, it takes the distances as already squared. Ties go
/// to the earliest items.
std::vector<Merge> ward_merges(Triangle distances);

/// Each item's cluster when the merges stop at `groups` clusters, numbered in order of appearance.
std::vector<Level> cut_hierarchy(std::span<const Merge> merges, std::size_t groups);

/// The number of groups by Mojena's (1977) upper-tail rule.
std::size_t mojena_groups(std::span<const Merge> merges);

}  // namespace treesel
