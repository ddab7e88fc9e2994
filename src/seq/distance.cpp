#include "treesel/seq/distance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "treesel/core/log.hpp"
#include "treesel/core/parallel.hpp"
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
  std::vector<int> row_gaps(size);
  parallel_for(size, grain_for(size / 4), [&](std::size_t i) {
    int gaps = 0;
    for (const float distance : distances.row(i)) gaps += static_cast<int>(is_undefined(distance));
    row_gaps[i] = gaps;
  });
  if (std::ranges::all_of(row_gaps, [](int gaps) { return gaps == 0; })) return {};

  const auto copies_of = [&](std::size_t i) -> std::size_t { return copies.empty() ? 1 : copies[i]; };
  UndefinedPairs undefined;
  double sum = 0;
  std::size_t defined = 0;
  for (std::size_t i = 0; i < size; ++i) {
    defined += copies_of(i) * (copies_of(i) - 1) / 2;
    for (std::size_t j = 0; j < i; ++j) {
      const std::size_t pairs = copies_of(i) * copies_of(j);
      const bool missing = is_undefined(distances(i, j));
      (missing ? undefined.count : defined) += pairs;
      if (!missing) sum += static_cast<double>(pairs) * distances(i, j);
    }
  }
  // With nothing to go by, all pairs are equally far apart.
  undefined.distance = sum > 0 ? static_cast<float>(sum / static_cast<double>(defined)) : 1;
  for (std::size_t i = 0; i < size; ++i) std::ranges::replace_if(distances.row(i), is_undefined, undefined.distance);
  return undefined;
}

DistanceMatrix pair_distances(const Alignment& alignment, Correction correction) {
  const std::vector<DistinctColumn> columns = distinct_columns(alignment);
  const Comparer comparer(alignment, columns, plain_weights(columns),
                          terms_of(correction, alignment.coding().alphabet()));
  std::vector<TaxonId> taxa(alignment.rows());
  std::iota(taxa.begin(), taxa.end(), 0);
  DistanceMatrix distances = comparer.matrix(taxa);
  if (comparer.may_be_undefined()) fill_undefined(distances).report();
  return distances;
}

}  // namespace treesel
