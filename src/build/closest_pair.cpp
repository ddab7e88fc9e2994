#include "build/closest_pair.hpp"

#include <algorithm>
#include <limits>

#include "treesel/core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "build/closest_pair.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treesel::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The least of a[i] - b[i].
float least_difference(const float* a, const float* b, std::size_t size) {
  const hn::ScalableTag<float> d;
  const std::size_t lanes = hn::Lanes(d);
  auto even = hn::Set(d, std::numeric_limits<float>::max());
  auto odd = even;
  std::size_t i = 0;
  for (; i + 2 * lanes <= size; i += 2 * lanes) {
    even = hn::Min(even, hn::Sub(hn::LoadU(d, a + i), hn::LoadU(d, b + i)));
    odd = hn::Min(odd, hn::Sub(hn::LoadU(d, a + i + lanes), hn::LoadU(d, b + i + lanes)));
  }
  float least = hn::GetLane(hn::MinOfLanes(d, hn::Min(even, odd)));
  for (; i < size; ++i) least = std::min(least, a[i] - b[i]);
  return least;
}

/// The first i from `from` on at which a[i] - shift - b[i] is below `limit`, or else `size`.
std::size_t first_below(const double* a, double shift, const float* b, double limit, std::size_t from,
                        std::size_t size) {
  const hn::ScalableTag<double> d;
  const hn::Rebind<float, decltype(d)> narrow;
  std::size_t i = from;
  for (; i + hn::Lanes(d) <= size; i += hn::Lanes(d)) {
    const auto values =
        hn::Sub(hn::Sub(hn::LoadU(d, a + i), hn::Set(d, shift)), hn::PromoteTo(d, hn::LoadU(narrow, b + i)));
    if (!hn::AllFalse(d, hn::Lt(values, hn::Set(d, limit)))) break;
  }
  while (i < size && a[i] - shift - b[i] >= limit) ++i;
  return i;
}

}  // namespace treesel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treesel {
namespace {

constexpr double kUnknown = -std::numeric_limits<double>::infinity();

}  // namespace

HWY_EXPORT(least_difference);
HWY_EXPORT(first_below);

ClosestPair::ClosestPair(const DistanceMatrix& distances)
    : triangle_(distances.size() * (distances.size() - 1) / 2 + 1),
      offsets_(distances.size()),
      bounds_(distances.size(), kUnknown),
      to_union_(distances.size()) {
  parallel_for(size(), grain_for(size() / 8), [&](std::size_t i) { std::copy_n(distances.row(i).data(), i, row(i)); });
}

void ClosestPair::move_last_to(std::size_t slot) {
  const std::size_t last = size() - 1;
  if (slot != last) {
    std::copy_n(row(last), slot, row(slot));
    for (std::size_t k = slot + 1; k < last; ++k) {
      const float distance = row(k)[slot] = row(last)[k];
      bounds_[k] = std::min(bounds_[k], drift_ + (distance - offsets_[last]));
    }
  }
  offsets_[slot] = offsets_[last];
  to_union_[slot] = to_union_[last];
  bounds_[slot] = bounds_[last];
  offsets_.pop_back();
}

void ClosestPair::set_offsets(std::span<const float> offsets) {
  offsets_[union_slot_] = std::numeric_limits<float>::max();  // Its rise concerns no bound.
  drift_ -= HWY_DYNAMIC_DISPATCH(least_difference)(offsets_.data(), offsets.data(), size());
  std::copy_n(offsets.data(), size(), offsets_.data());
  for (std::size_t k = union_slot_ + 1; k < size(); ++k) {
    bounds_[k] = std::min(bounds_[k], drift_ + (to_union_[k] - offsets_[union_slot_]));
  }
  bounds_[union_slot_] = kUnknown;
}

ClosestPair::Pair ClosestPair::find(std::span<const float> offsets) {
  set_offsets(offsets);
  Pair pair{0, 1};
  float row_least = 0;
  double least = std::numeric_limits<double>::infinity();
  const auto read_row = [&](std::size_t i) {
    const float in_row = HWY_DYNAMIC_DISPATCH(least_difference)(row(i), offsets_.data(), i);
    bounds_[i] = drift_ + in_row;
    if (bound(i) >= least) return;
    least = bound(i);
    row_least = in_row;
    pair.high = i;
  };
  const auto next_below = [&](std::size_t i, double limit) {
    return HWY_DYNAMIC_DISPATCH(first_below)(bounds_.data(), drift_, offsets_.data(), limit, i + 1, size());
  };
  // Starting with the likeliest rows rules out most of the others.
  if (union_slot_ > 0) read_row(union_slot_);
  std::size_t likeliest = 1;
  for (std::size_t i = 1; i < size(); i = next_below(i, bound(i))) likeliest = i;
  read_row(likeliest);
  for (std::size_t i = next_below(0, least); i < size(); i = next_below(i, least)) read_row(i);
  while (row(pair.high)[pair.low] - offsets_[pair.low] != row_least) ++pair.low;
  return pair;
}

}  // namespace treesel
#endif
