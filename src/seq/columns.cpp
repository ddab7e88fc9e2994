#include "treesel/seq/columns.hpp"

#include <algorithm>
#include <array>

#include "treesel/core/numbering.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/random.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "seq/columns.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef TREESEL_COLUMNS_TYPES
#define TREESEL_COLUMNS_TYPES
namespace treesel {

/// What one pass down the rows learns about each site.
struct SiteScan {
  explicit SiteScan(std::size_t sites) : hash(sites), varies(sites), gappy(sites) {}

  /// The most neighbouring sites that are scanned together.
  static constexpr std::size_t kStrip = 2048;

  /// A random linear hash. Two different columns collide with a chance below 2^-57, so equal hashes are trusted.
  Buffer<std::uint64_t> hash;
  Buffer<bool> varies;
  Buffer<bool> gappy;
};

}  // namespace treesel
#endif

HWY_BEFORE_NAMESPACE();
namespace treesel::HWY_NAMESPACE {

// Plain loops, which the compiler vectorises for each target.
void scan_strip(const Alignment& alignment, std::size_t first, std::size_t count, SiteScan& scan) {
  HWY_ALIGN_MAX std::array<std::uint64_t, SiteScan::kStrip> hash{};
  HWY_ALIGN_MAX std::array<Code, SiteScan::kStrip> lowest;
  HWY_ALIGN_MAX std::array<Code, SiteScan::kStrip> highest{};
  HWY_ALIGN_MAX std::array<Code, SiteScan::kStrip> highest_definite{};
  lowest.fill(UINT8_MAX);
  const Code missing = alignment.coding().missing();
  Random keys(0);
  for (std::size_t row = 0; row < alignment.rows(); row += 2) {
    const Code* HWY_RESTRICT a = alignment.row(row).data() + first;
    const Code* HWY_RESTRICT b = alignment.row(std::min(row + 1, alignment.rows() - 1)).data() + first;
    for (std::size_t next = row + 2; next < std::min(row + 4, alignment.rows()); ++next)
      alignment.prefetch(next, first, count);
    const std::uint64_t key_a = keys.bits();
    const std::uint64_t key_b = keys.bits();
    for (std::size_t i = 0; i < count; ++i) hash[i] += key_a * a[i] + key_b * b[i];
    for (std::size_t i = 0; i < count; ++i) {
      const Code x = a[i];
      const Code y = b[i];
      const Code definite = std::max<Code>(x < missing ? x : 0, y < missing ? y : 0);
      lowest[i] = std::min(lowest[i], std::min(x, y));
      highest[i] = std::max(highest[i], std::max(x, y));
      highest_definite[i] = std::max(highest_definite[i], definite);
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    scan.hash[first + i] = hash[i];
    scan.varies[first + i] = lowest[i] < highest_definite[i];
    scan.gappy[first + i] = highest[i] >= missing;
  }
}

}  // namespace treesel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treesel {

HWY_EXPORT(scan_strip);

Buffer<DistinctColumn> distinct_columns(const Alignment& alignment, Buffer<std::uint32_t>* column_of_site) {
  const std::size_t sites = alignment.sites();
  SiteScan scan(sites);
  constexpr std::size_t kLine = 64;
  const bool is_small = alignment.rows() * sites < (std::size_t{4} << 20);
  const std::size_t share = is_small ? sites : (sites / thread_count() / kLine + 1) * kLine;
  const std::size_t width = std::min(share, SiteScan::kStrip);
  parallel_for((sites + width - 1) / width, grain_for(alignment.rows() * width / 16), [&](std::size_t i) {
    HWY_DYNAMIC_DISPATCH(scan_strip)(alignment, i * width, std::min(width, sites - i * width), scan);
  });

  Buffer<std::uint32_t> numbers = number_distinct(scan.hash);
  Buffer<DistinctColumn> columns(sites);
  std::size_t count = 0;
  for (std::uint32_t site = 0; site < sites; ++site) {
    // Each site is entered as the next column, and stays if it is that.
    columns[count] = {.site = site, .count = 0, .varies = scan.varies[site], .gappy = scan.gappy[site]};
    ++columns[numbers[site]].count;
    count += numbers[site] == count ? 1 : 0;
  }
  columns.resize(count);
  if (column_of_site != nullptr) *column_of_site = std::move(numbers);
  return columns;
}

}  // namespace treesel
#endif
