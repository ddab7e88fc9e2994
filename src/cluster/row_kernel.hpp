// The vector loops over one row of distances.
#pragma once

#include <span>

#include "treesel/cluster/pair_tally.hpp"

namespace treesel {

void add_rows(const RowBatch& batch, std::span<double> sums);

/// The least and the greatest of some values.
struct Extent {
  float low;
  float high;
};

/// Subtracts `own_rate + rates[i]` from each `row[i]`.
void remove_rates(std::span<float> row, float own_rate, const float* rates);

/// `extent` widened to cover the row.
Extent widened(Extent extent, std::span<const float> row);

/// The least of `max(a[i], b[i])` over the places where neither is NaN, or NaN if there is none. No value is negative.
float least_of_greater(std::span<const float> a, const float* b);

}  // namespace treesel
