#include "treesel/seq/column_bits.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "treesel/core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "seq/column_bits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treesel::HWY_NAMESPACE {

/// Writes one plane of `count` sites from `first` on, for the rows of `group`. Plain loops, which the compiler
/// vectorises for each target; rows are collected in bytes, of which a vector holds more than of words.
void pack_strip(const Alignment& alignment, std::size_t group, std::size_t plane, std::size_t first, std::size_t count,
                std::uint8_t* HWY_RESTRICT bytes, ColumnBits::Word* HWY_RESTRICT words) {
  const Code missing = alignment.coding().missing();
  const auto presence = static_cast<Code>(std::bit_ceil(alignment.coding().states()));
  const auto wanted = static_cast<Code>(1U << plane);
  const std::size_t top = group * ColumnBits::kGroupRows;
  std::fill_n(bytes, count, 0);
  std::fill_n(words, count, 0);
  for (std::size_t bit = std::min(ColumnBits::kGroupRows, alignment.rows() - top); bit-- > 0;) {
    const Code* HWY_RESTRICT codes = alignment.row(top + bit).data() + first;
    if (plane == 0 && bit > 0) alignment.prefetch(top + bit - 1, first, count);
    for (std::size_t i = 0; i < count; ++i) {
      const Code bits = codes[i] < missing ? codes[i] | presence : 0;
      bytes[i] = static_cast<std::uint8_t>(2 * bytes[i] + ((bits & wanted) != 0 ? 1 : 0));
    }
    if (bit % 8 != 0) continue;
    for (std::size_t i = 0; i < count; ++i) words[i] = words[i] << 8 | bytes[i];
  }
}

}  // namespace treesel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treesel {

HWY_EXPORT(pack_strip);

ColumnBits::ColumnBits(const Alignment& alignment, std::span<const DistinctColumn> columns)
    : columns_(columns),
      rows_(alignment.rows()),
      state_bits_(std::bit_width(alignment.coding().states() - 1)),
      planes_(state_bits_ + (std::ranges::any_of(columns, &DistinctColumn::gappy) ? 1 : 0)),
      words_(groups() * planes_ * columns.size()) {
  parallel_ranges(groups() * columns.size(), grain_for(4), [&](std::size_t begin, std::size_t end) {
    for (std::size_t group = begin / columns.size(); group * columns.size() < end; ++group) {
      const std::size_t before = group * columns.size();
      pack(alignment, group, std::max(begin, before) - before, std::min(end - before, columns.size()));
    }
  });
}

std::size_t ColumnBits::present(std::size_t column) const {
  if (!columns_[column].gappy) return rows_;
  std::size_t count = 0;
  for (std::size_t group = 0; group < groups(); ++group) count += std::popcount(words(group, state_bits_)[column]);
  return count;
}

/// Packs all the sites of a strip, which is faster than picking the columns' residues, and then picks their words.
void ColumnBits::pack(const Alignment& alignment, std::size_t group, std::size_t begin, std::size_t end) {
  constexpr std::size_t kStripSites = 4096;
  alignas(64) std::array<std::uint8_t, kStripSites> bytes;
  alignas(64) std::array<Word, kStripSites> strip;
  while (begin < end) {
    const std::size_t first = columns_[begin].site;
    std::size_t stop = begin;
    while (stop < end && columns_[stop].site < first + kStripSites) ++stop;
    const std::size_t sites = columns_[stop - 1].site + 1 - first;
    for (std::size_t plane = 0; plane < planes_; ++plane) {
      HWY_DYNAMIC_DISPATCH(pack_strip)(alignment, group, plane, first, sites, bytes.data(), strip.data());
      Word* picked = &words_[offset(group, plane)];
      for (std::size_t i = begin; i < stop; ++i) picked[i] = strip[columns_[i].site - first];
    }
    begin = stop;
  }
}

}  // namespace treesel
#endif
