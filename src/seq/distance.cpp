#include "treesel/seq/distance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "treesel/core/log.hpp"
#include "treesel/core/text.hpp"
#include "treesel/seq/comparer.hpp"

namespace treesel {
namespace {

bool is_undefined(float distance) { return std::isnan(distance); }

}  // namespace

DistanceMatrix::DistanceMatrix(std::size_t size) : size_(size) {
  const auto side = static_cast<double>(size);
  require_memory(side * side * sizeof(float), fmt::format("the distances between {} sequences", size));
  cells_.resize(size * size);
}

void UndefinedPairs::report() const {
  if (count == 0) return;
  log::warn("no site in common for {} of sequences; the mean distance, {:.4f}, stands in", counted(count, "pair"),
            distance);
}

UndefinedPairs fill_undefined(DistanceMatrix& distances, std::span<const std::uint32_t> copies) {
  const std::size_t size = distances.size();
  const auto copies_of = [&](std::size_t i) -> std::size_t { return copies.empty() ? 1 : copies[i]; };
  UndefinedPairs undefined;
  double sum = 0;
  std::size_t sequences = 0;
  for (std::size_t i = 0; i < size; ++i) {
    // Four sums, so that the additions overlap.
    std::array<double, 4> sums{};
    for (std::size_t j = 0; j < i; ++j) {
      if (is_undefined(distances(i, j))) {
        undefined.count += copies_of(i) * copies_of(j);
      } else {
        sums[j % 4] += static_cast<double>(copies_of(j)) * distances(i, j);
      }
    }
    sum += static_cast<double>(copies_of(i)) * (sums[0] + sums[1] + sums[2] + sums[3]);
    sequences += copies_of(i);
  }
  const std::size_t defined = sequences * (sequences - 1) / 2 - undefined.count;
  // With nothing to go by, all pairs are equally far apart.
  undefined.distance = sum > 0 ? static_cast<float>(sum / static_cast<double>(defined)) : 1;
  if (undefined.count == 0) return undefined;
  for (std::size_t i = 0; i < size; ++i) std::ranges::replace_if(distances.row(i), is_undefined, undefined.distance);
  return undefined;
}

DistanceMatrix pair_distances(const Alignment& alignment, Correction correction) {
  const Buffer<DistinctColumn> columns = distinct_columns(alignment);
  const Comparer comparer(ColumnBits(alignment, columns), formula_of(correction, alignment.coding().alphabet()));
  std::vector<TaxonId> taxa(alignment.rows());
  std::iota(taxa.begin(), taxa.end(), 0);
  DistanceMatrix distances = comparer.matrix(taxa);
  if (comparer.may_be_undefined()) fill_undefined(distances).report();
  return distances;
}

}  // namespace treesel
