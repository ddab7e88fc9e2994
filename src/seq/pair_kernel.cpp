#include "seq/pair_kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "seq/pair_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treesel::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// A lane is a column taxon and a row taxon's word is broadcast, so no sum ever crosses lanes.
using Word = BitPlanes::Word;
using Words = hn::CappedTag<Word, 16>;
using Floats = hn::Rebind<float, Words>;
using Vector = hn::Vec<Words>;
constexpr std::size_t kLanes = hn::MaxLanes(Words());

/// How many vectors of columns are compared with `kTileRowStep` rows at once: as many as the registers hold.
constexpr std::size_t kVectors = kLanes == 16 ? 4 : 2;

/// The words of each column that are interleaved at once; they stay in the second-level cache.
constexpr std::size_t kPanelWords = 768;

// Without an instruction that counts the set bits of a word, those of each byte are cheaper to count, and are summed
// once per run.
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET <= HWY_AVX3_DL
HWY_INLINE Vector partial_counts(Vector bits) { return hn::PopulationCount(bits); }
HWY_INLINE Vector whole_counts(Vector counts) { return counts; }
#else
HWY_INLINE Vector partial_counts(Vector bits) {
  return hn::BitCast(Words(), hn::PopulationCount(hn::BitCast(hn::Repartition<std::uint8_t, Words>(), bits)));
}

HWY_INLINE Vector whole_counts(Vector counts) {
  const Vector even = hn::Set(Words(), 0x00ff00ff);
  counts = hn::Add(hn::And(counts, even), hn::And(hn::ShiftRight<8>(counts), even));
  return hn::And(hn::Add(counts, hn::ShiftRight<16>(counts)), hn::Set(Words(), 0xffff));
}
#endif

/// The sites of one word that count, for one row against a vector of columns.
template <bool kPresence, std::size_t kBits>
HWY_INLINE Vector counted_sites(const Word* row, const Word* panel) {
  const auto own = [&](std::size_t plane) HWY_ATTR { return hn::Set(Words(), row[plane]); };
  const auto other = [&](std::size_t plane) HWY_ATTR { return hn::Load(Words(), panel + plane * kTileColumns); };
  Vector sites = kBits == 0 ? hn::Not(hn::Zero(Words())) : hn::Zero(Words());
  for (std::size_t plane = kPresence; plane < kPresence + kBits; ++plane) {
    sites = hn::Or(sites, hn::Xor(own(plane), other(plane)));
  }
  return kPresence ? hn::And(sites, hn::And(own(0), other(0))) : sites;
}

/// One run, for `kTileRowStep` rows and `kVectors` vectors of columns. `panel` starts at the run's first word.
template <bool kPresence, std::size_t kBits>
HWY_INLINE void count_run(const BitPlanes::Run& run, std::size_t planes, const Word* const* rows, const Word* panel,
                          float* tile) {
  Vector counts[kTileRowStep * kVectors];
  for (Vector& count : counts) count = hn::Zero(Words());
  for (std::size_t at = run.begin * planes; at < run.end * planes; at += planes, panel += planes * kTileColumns) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kTileRowStep * kVectors; ++i) {
      const Vector sites = counted_sites<kPresence, kBits>(rows[i / kVectors] + at, panel + i % kVectors * kLanes);
      counts[i] = hn::Add(counts[i], partial_counts(sites));
    }
  }
  const auto weight = hn::Set(Floats(), run.weight);
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kTileRowStep * kVectors; ++i) {
    float* sums = tile + i / kVectors * kTileColumns + i % kVectors * kLanes;
    const auto count = hn::ConvertTo(Floats(), hn::BitCast(hn::RebindToSigned<Words>(), whole_counts(counts[i])));
    hn::Store(hn::Add(hn::Load(Floats(), sums), hn::Mul(weight, count)), Floats(), sums);
  }
}

/// The runs whose words of the `width` columns are in `panel`, for all the rows.
template <bool kPresence, std::size_t kBits>
void count_panel(const BitPlanes& source, std::span<const BitPlanes::Run> runs, std::span<const TaxonId> taxa,
                 const Word* panel, std::size_t width, float* tile) {
  const std::size_t planes = source.layout().planes();
  for (std::size_t first = 0; first < taxa.size(); first += kTileRowStep) {
    const Word* rows[kTileRowStep];
    for (std::size_t r = 0; r < kTileRowStep; ++r)
      rows[r] = source.row(taxa[std::min(first + r, taxa.size() - 1)]).data();
    for (const BitPlanes::Run& run : runs) {
      const Word* words = panel + (run.begin - runs.front().begin) * planes * kTileColumns;
      for (std::size_t column = 0; column < width; column += kVectors * kLanes) {
        count_run<kPresence, kBits>(run, planes, rows, words + column, tile + first * kTileColumns + column);
      }
    }
  }
}

auto panel_counter(bool presence, std::size_t bits) {
  switch (bits) {
    case 0:
      return count_panel<true, 0>;
    case 1:
      return presence ? count_panel<true, 1> : count_panel<false, 1>;
    case 2:
      return presence ? count_panel<true, 2> : count_panel<false, 2>;
    default:
      return presence ? count_panel<true, 5> : count_panel<false, 5>;
  }
}

/// Copies `count` words of each column, from `begin` on, so that the columns' words lie side by side.
void interleave(const BitPlanes& source, std::span<const TaxonId> columns, std::size_t begin, std::size_t count,
                std::size_t width, Word* panel) {
  const auto words = [&](std::size_t column) {
    return &source.row(columns[std::min(column, columns.size() - 1)])[begin];
  };
  constexpr std::size_t kLineWords = 16;
  for (std::size_t i = 0; i < std::min<std::size_t>(count, 4 * kLineWords); i += kLineWords) {
    for (std::size_t column = 0; column < columns.size(); ++column) __builtin_prefetch(words(column) + i);
  }
  for (std::size_t first = 0; first < width; first += 4) {
    const std::array from = {words(first), words(first + 1), words(first + 2), words(first + 3)};
    for (std::size_t i = 0; i < count; ++i) {
      const std::array four = {from[0][i], from[1][i], from[2][i], from[3][i]};
      std::memcpy(panel + i * kTileColumns + first, four.data(), sizeof(four));
    }
  }
}

void add_counts(const BitPlanes& source, std::span<const TaxonId> rows, std::span<const TaxonId> columns, float* tile,
                float* transversions) {
  HWY_ALIGN_MAX Word panel[kPanelWords * kTileColumns];
  const std::size_t planes = source.layout().planes();
  const std::size_t width = hwy::RoundUpTo(columns.size(), std::max<std::size_t>(kVectors * kLanes, 4));
  for (auto runs = source.runs(); !runs.empty();) {
    const std::size_t begin = runs.front().begin * planes;
    std::size_t taken = 0;
    while (taken < runs.size() && runs[taken].end * planes - begin <= kPanelWords) ++taken;
    interleave(source, columns, begin, runs[taken - 1].end * planes - begin, width, panel);
    const auto [presence, state_bits] = source.layout();
    panel_counter(presence, state_bits)(source, runs.first(taken), rows, panel, width, tile);
    if (transversions != nullptr)
      panel_counter(presence, 1)(source, runs.first(taken), rows, panel, width, transversions);
    runs = runs.subspan(taken);
  }
}

/// -ln(1 - x) for x below 1, as 2 atanh of a small ratio. Library logarithms differ between targets; this does not.
HWY_INLINE hn::Vec<Floats> minus_log_of_rest(hn::Vec<Floats> x) {
  const hn::RebindToSigned<Words> ints;
  const auto set = [](float value) HWY_ATTR { return hn::Set(Floats(), value); };
  // 1 - x = 2^exponent (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
  const auto rest = hn::BitCast(ints, hn::Sub(set(1), x));
  const auto root_half = hn::Set(ints, std::bit_cast<std::int32_t>(std::numbers::sqrt2_v<float> / 2));
  const auto exponent = hn::ShiftRight<23>(hn::Sub(rest, root_half));
  const auto power = hn::ConvertTo(Floats(), exponent);
  const auto mantissa = hn::BitCast(Floats(), hn::Sub(rest, hn::ShiftLeft<23>(exponent)));
  const auto minus_f = hn::IfThenElse(hn::Eq(power, set(0)), x, hn::Sub(set(1), mantissa));
  const auto ratio = hn::Div(minus_f, hn::Sub(set(2), minus_f));
  const auto square = hn::Mul(ratio, ratio);
  auto series = set(2.0F / 9);
  for (const float odd : {7.0F, 5.0F, 3.0F, 1.0F}) series = hn::Add(hn::Mul(series, square), set(2 / odd));
  return hn::Sub(hn::Mul(series, ratio), hn::Mul(power, set(std::numbers::ln2_v<float>)));
}

void finish(const DistanceFormula& formula, float undefined, const float* transversions, const float* overlaps,
            std::size_t count, float* mismatches) {
  const auto set = [](float value) HWY_ATTR { return hn::Set(Floats(), value); };
  for (std::size_t i = 0; i < count; i += kLanes) {
    const auto overlap = hn::Load(Floats(), overlaps + i);
    const auto share = hn::Div(hn::Load(Floats(), mismatches + i), overlap);
    auto distance = formula.terms.empty() ? share : set(0);
    for (const LogTerm& term : formula.terms) {
      auto x = hn::Mul(share, set(term.of_mismatches / term.limit));
      if (term.of_transversions != 0) {
        const auto transversion_share = hn::Div(hn::Load(Floats(), transversions + i), overlap);
        x = hn::Add(x, hn::Mul(transversion_share, set(term.of_transversions / term.limit)));
      }
      distance = hn::Add(distance, hn::Mul(set(term.scale), minus_log_of_rest(hn::Min(x, set(kSaturation)))));
    }
    distance = hn::Add(distance, hn::Mul(hn::Mul(distance, distance), set(formula.curvature)));
    hn::Store(hn::IfThenElse(hn::Gt(overlap, set(0)), distance, set(undefined)), Floats(), mismatches + i);
  }
}

}  // namespace treesel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treesel {

HWY_EXPORT(add_counts);
HWY_EXPORT(finish);

void add_pair_counts(const BitPlanes& planes, std::span<const TaxonId> rows, std::span<const TaxonId> columns,
                     float* tile, float* transversions) {
  HWY_DYNAMIC_DISPATCH(add_counts)(planes, rows, columns, tile, transversions);
}

void finish_distances(const DistanceFormula& formula, float undefined, const float* transversions,
                      const float* overlaps, std::size_t count, float* mismatches) {
  HWY_DYNAMIC_DISPATCH(finish)(formula, undefined, transversions, overlaps, count, mismatches);
}

}  // namespace treesel
#endif
