#include "treesel/seq/columns.hpp"

#include <algorithm>
#include <array>

#include "treesel/core/hash_ids.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/random.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "seq/columns.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef TREESEL_COLUMNS_TYPES
#define TREESEL_COLUMNS_TYPES
namespace treesel {

/// What one pass down the rows learns about a strip of neighbouring sites.
struct ColumnStrip {
  static constexpr std::size_t kSites = 2048;

  /// A random linear hash. Two different columns collide with a chance below 2^-57, so equal hashes are trusted.
  std::array<std::uint64_t, kSites> hash;
  std::array<Code, kSites> lowest;
  std::array<Code, kSites> highest;
  std::array<Code, kSites> highest_definite;
};

}  // namespace treesel
#endif

HWY_BEFORE_NAMESPACE();
namespace treesel::HWY_NAMESPACE {

// Plain loops, which the compiler vectorises for each target.
void scan_strip(const Alignment& alignment, std::size_t first, std::size_t count, ColumnStrip& strip) {
  std::fill_n(strip.hash.begin(), count, 0);
  std::fill_n(strip.lowest.begin(), count, UINT8_MAX);
  std::fill_n(strip.highest.begin(), count, 0);
  std::fill_n(strip.highest_definite.begin(), count, 0);
  const Code missing = alignment.coding().missing();
  Random keys(0);
  for (std::size_t row = 0; row < alignment.rows(); row += 2) {
    const Code* HWY_RESTRICT a = alignment.row(row).data() + first;
    const Code* HWY_RESTRICT b = alignment.row(std::min(row + 1, alignment.rows() - 1)).data() + first;
    const std::uint64_t key_a = keys.bits();
    const std::uint64_t key_b = keys.bits();
    for (std::size_t i = 0; i < count; ++i) strip.hash[i] += key_a * a[i] + key_b * b[i];
    for (std::size_t i = 0; i < count; ++i) {
      const Code x = a[i];
      const Code y = b[i];
      const Code definite = std::max<Code>(x < missing ? x : 0, y < missing ? y : 0);
      strip.lowest[i] = std::min(strip.lowest[i], std::min(x, y));
      strip.highest[i] = std::max(strip.highest[i], std::max(x, y));
      strip.highest_definite[i] = std::max(strip.highest_definite[i], definite);
    }
  }
}

}  // namespace treesel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treesel {

HWY_EXPORT(scan_strip);

std::vector<DistinctColumn> distinct_columns(const Alignment& alignment, std::vector<std::uint32_t>* column_of_site) {
  constexpr std::size_t kSites = ColumnStrip::kSites;
  const std::size_t sites = alignment.sites();
  Buffer<ColumnStrip> strips((sites + kSites - 1) / kSites);
  parallel_for(strips.size(), grain_for(alignment.rows() * kSites / 16), [&](std::size_t i) {
    HWY_DYNAMIC_DISPATCH(scan_strip)(alignment, i * kSites, std::min(kSites, sites - i * kSites), strips[i]);
  });
  const auto hash_of = [&](std::size_t site) { return strips[site / kSites].hash[site % kSites]; };

  constexpr std::size_t kLookAhead = 16;
  HashIds ids(sites);
  std::vector<DistinctColumn> columns;
  columns.reserve(sites);
  if (column_of_site != nullptr) column_of_site->resize(sites);
  for (std::uint32_t site = 0; site < sites; ++site) {
    if (site + kLookAhead < sites) ids.expect(hash_of(site + kLookAhead));
    const std::uint32_t column = ids.id(hash_of(site));
    if (column == columns.size()) {
      const ColumnStrip& strip = strips[site / kSites];
      const std::size_t i = site % kSites;
      columns.push_back({.site = site,
                         .count = 0,
                         .varies = strip.lowest[i] < strip.highest_definite[i],
                         .gappy = strip.highest[i] >= alignment.coding().missing()});
    }
    ++columns[column].count;
    if (column_of_site != nullptr) (*column_of_site)[site] = column;
  }
  return columns;
}

}  // namespace treesel
#endif
