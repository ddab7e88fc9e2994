#include "cluster/row_kernel.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cluster/row_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treesel::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Where a loop is plain, the compiler vectorises it for each target.

void add(const RowBatch& batch, std::span<double> sums) {
  const auto [rows, copies] = batch;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i] += (copies[0] * rows[0][i] + copies[1] * rows[1][i]) + (copies[2] * rows[2][i] + copies[3] * rows[3][i]);
  }
}

void subtract(std::span<float> row, float own_rate, const float* HWY_RESTRICT rates) {
  for (std::size_t i = 0; i < row.size(); ++i) row[i] -= own_rate + rates[i];
}

Extent widen(Extent extent, std::span<const float> row) {
  const hn::ScalableTag<float> floats;
  const std::size_t lanes = hn::Lanes(floats);
  if (row.size() < lanes) {
    for (const float value : row) extent = {std::min(extent.low, value), std::max(extent.high, value)};
    return extent;
  }
  auto low = hn::Set(floats, extent.low);
  auto high = hn::Set(floats, extent.high);
  for (std::size_t i = 0; i < row.size(); i += lanes) {
    const auto values = hn::LoadU(floats, &row[std::min(i, row.size() - lanes)]);
    low = hn::Min(low, values);
    high = hn::Max(high, values);
  }
  return {hn::GetLane(hn::MinOfLanes(floats, low)), hn::GetLane(hn::MaxOfLanes(floats, high))};
}

float minimax(std::span<const float> a, const float* b) {
  // As bit patterns, floats that are not negative keep their order, and NaN comes after them all.
  auto least = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::quiet_NaN());
  for (std::size_t i = 0; i < a.size(); ++i) {
    least = std::min(least, std::max(std::bit_cast<std::uint32_t>(a[i]), std::bit_cast<std::uint32_t>(b[i])));
  }
  return std::bit_cast<float>(least);
}

}  // namespace treesel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treesel {

HWY_EXPORT(add);
HWY_EXPORT(subtract);
HWY_EXPORT(widen);
HWY_EXPORT(minimax);

void add_rows(const RowBatch& batch, std::span<double> sums) { HWY_DYNAMIC_DISPATCH(add)(batch, sums); }

void remove_rates(std::span<float> row, float own_rate, const float* rates) {
  HWY_DYNAMIC_DISPATCH(subtract)(row, own_rate, rates);
}

Extent widened(Extent extent, std::span<const float> row) { return HWY_DYNAMIC_DISPATCH(widen)(extent, row); }

float least_of_greater(std::span<const float> a, const float* b) { return HWY_DYNAMIC_DISPATCH(minimax)(a, b); }

}  // namespace treesel
#endif
