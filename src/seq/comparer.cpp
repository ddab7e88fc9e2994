#include "treesel/seq/comparer.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "seq/pair_kernel.hpp"
#include "treesel/core/error.hpp"
#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

/// The most rows in a tile: enough to repay interleaving its columns, few enough to stay in the cache.
constexpr std::size_t kTileRows = 1024;

ColumnWeight weight_at(std::span<const DistinctColumn> columns, std::span<const ColumnWeight> weights, std::size_t i) {
  return weights.empty() ? ColumnWeight{columns[i].count, columns[i].count} : weights[i];
}

/// Chooses the columns to which `kShareOf` gives a weight.
template <std::uint64_t (*kShareOf)(DistinctColumn, ColumnWeight)>
BitPlanes::Chooser chooser(std::span<const DistinctColumn> columns, std::span<const ColumnWeight> weights) {
  return [=](std::size_t begin, std::size_t end) {
    Buffer<WeightedColumn> chosen(end - begin);
    std::size_t count = 0;
    for (auto i = static_cast<std::uint32_t>(begin); i < end; ++i) {
      chosen[count] = {i, kShareOf(columns[i], weight_at(columns, weights, i))};
      count += chosen[count].weight > 0 ? 1 : 0;
    }
    chosen.resize(count);
    return chosen;
  };
}

std::uint64_t complete_mismatch(DistinctColumn c, ColumnWeight w) { return c.varies && !c.gappy ? w.mismatch : 0; }
std::uint64_t gappy_mismatch(DistinctColumn c, ColumnWeight w) { return c.varies && c.gappy ? w.mismatch : 0; }
std::uint64_t gappy_overlap(DistinctColumn c, ColumnWeight w) { return c.gappy ? w.overlap : 0; }

std::size_t blocks_of(std::size_t count, std::size_t size) { return (count + size - 1) / size; }

}  // namespace

Buffer<DistinctColumn> complete_columns(Buffer<DistinctColumn> columns) {
  columns.resize(std::remove_if(columns.begin(), columns.end(), std::mem_fn(&DistinctColumn::gappy)) - columns.begin());
  if (columns.size() == 0) {
    throw Error("--missing complete leaves no site, as some sequence lacks each one; use --missing pairwise");
  }
  return columns;
}

DistanceFormula formula_of(Correction correction, Alphabet alphabet) {
  if (correction == Correction::p) return {};
  if (alphabet == Alphabet::protein) return {.terms = {{1, 1}}};
  if (correction == Correction::jc) return {.terms = {{0.75F, 0.75F}}};
  // Kimura 1980: -ln(1 - 2P - Q) / 2 - ln(1 - 2Q) / 4, where P + Q is the share of mismatches.
  return {.terms = {{0.5F, 1, 2, -1}, {0.25F, 1, 0, 2}}};
}

Comparer::Comparer(const ColumnBits& source, DistanceFormula formula, std::span<const ColumnWeight> weights)
    : complete_(source, chooser<complete_mismatch>(source.columns(), weights), {false, source.state_bits()}),
      gappy_(source, chooser<gappy_mismatch>(source.columns(), weights), {true, source.state_bits()}),
      presence_(source, chooser<gappy_overlap>(source.columns(), weights), {true, 0}),
      formula_(std::move(formula)) {
  const std::span<const DistinctColumn> columns = source.columns();
  std::uint64_t overlap = 0;
  for (std::size_t i = 0; i < columns.size(); ++i)
    overlap += columns[i].gappy ? 0 : weight_at(columns, weights, i).overlap;
  complete_overlap_ = static_cast<float>(overlap);
}

/// Calls `store(row, column, rows, columns, tile)` with the finished distances of tiles that cover the rectangle, or
/// at least its part on and below the diagonal.
template <class Store>
void Comparer::for_each_tile(std::span<const TaxonId> rows, std::span<const TaxonId> columns, bool lower_half,
                             float undefined, const Store& store) const {
  const bool needs_transversions =
      std::ranges::any_of(formula_.terms, [](LogTerm term) { return term.of_transversions != 0; });
  const std::size_t words = complete_.row(0).size() + gappy_.row(0).size() + presence_.row(0).size();
  const std::size_t tile_rows = std::min(kTileRows, rows.size());
  const std::size_t capacity = blocks_of(tile_rows, kTileRowStep) * kTileRowStep * kTileColumns;
  const std::size_t across = blocks_of(columns.size(), kTileColumns);
  const std::size_t tiles = blocks_of(rows.size(), tile_rows) * across;
  parallel_ranges(tiles, grain_for(capacity * (1 + words / 16)), [&](std::size_t begin, std::size_t end) {
    Buffer<float> scratch(3 * capacity);
    float* mismatches = scratch.data();
    float* overlaps = mismatches + capacity;
    float* transversions = needs_transversions ? overlaps + capacity : nullptr;
    for (std::size_t tile = begin; tile < end; ++tile) {
      const std::size_t column = tile % across * kTileColumns;
      const std::size_t row = tile / across * tile_rows + (lower_half ? column : 0);
      if (row >= rows.size()) continue;
      const auto some_rows = rows.subspan(row, std::min(tile_rows, rows.size() - row));
      const auto some_columns = columns.subspan(column, std::min(kTileColumns, columns.size() - column));
      const std::size_t cells = blocks_of(some_rows.size(), kTileRowStep) * kTileRowStep * kTileColumns;
      std::fill_n(mismatches, cells, 0);
      std::fill_n(overlaps, cells, complete_overlap_);
      if (transversions != nullptr) std::fill_n(transversions, cells, 0);
      add_pair_counts(complete_, some_rows, some_columns, mismatches, transversions);
      add_pair_counts(gappy_, some_rows, some_columns, mismatches, transversions);
      add_pair_counts(presence_, some_rows, some_columns, overlaps);
      finish_distances(formula_, undefined, transversions, overlaps, cells, mismatches);
      store(row, column, some_rows.size(), some_columns.size(), mismatches);
    }
  });
}

void Comparer::compare(std::span<const TaxonId> rows, std::span<const TaxonId> columns, float* cells,
                       float undefined) const {
  if (rows.empty()) return;
  const auto store = [&](std::size_t row, std::size_t column, std::size_t height, std::size_t width,
                         const float* tile) {
    for (std::size_t i = row; i < row + height; ++i, tile += kTileColumns) {
      float* out = cells + i * columns.size() + column;
      for (std::size_t j = 0; j < width; ++j) out[j] = rows[i] == columns[column + j] ? 0 : tile[j];
    }
  };
  for_each_tile(rows, columns, false, undefined, store);
}

DistanceMatrix Comparer::matrix(std::span<const TaxonId> taxa) const {
  DistanceMatrix result(taxa.size());
  const auto store = [&](std::size_t row, std::size_t column, std::size_t height, std::size_t width,
                         const float* tile) {
    constexpr std::size_t kBand = 64;  // Rows mirrored at once; they stay in the first-level cache.
    for (std::size_t top = 0; top < height; top += kBand) {
      const std::size_t band = std::min(kBand, height - top);
      const float* cells = tile + top * kTileColumns;
      for (std::size_t i = 0; i < band; ++i) {
        std::copy_n(cells + i * kTileColumns, width, &result.row(row + top + i)[column]);
      }
      for (std::size_t j = 0; j < width; ++j) {
        float* mirrored = &result.row(column + j)[row + top];
        for (std::size_t i = 0; i < band; ++i) mirrored[i] = cells[i * kTileColumns + j];
      }
    }
  };
  for_each_tile(taxa, taxa, true, std::numeric_limits<float>::quiet_NaN(), store);
  for (std::size_t i = 0; i < taxa.size(); ++i) result.row(i)[i] = 0;
  return result;
}

std::strong_ordering Comparer::order(TaxonId a, TaxonId b) const {
  for (const BitPlanes* planes : {&complete_, &gappy_, &presence_}) {
    const auto row = planes->row(a);
    if (row.empty()) continue;
    if (const int sign = std::memcmp(row.data(), planes->row(b).data(), row.size_bytes())) return sign <=> 0;
  }
  return std::strong_ordering::equal;
}

}  // namespace treesel
