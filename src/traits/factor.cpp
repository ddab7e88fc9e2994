#include "treesel/traits/factor.hpp"

#include <algorithm>
#include <unordered_map>

#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

/// A row of each class. Classes are numbered from 0 without gaps.
std::vector<RowId> examples_of(std::span<const Level> classes) {
  std::vector<RowId> examples(*std::max_element(classes.begin(), classes.end()) + 1);
  for (RowId row = 0; row < classes.size(); ++row) examples[classes[row]] = row;
  return examples;
}

/// Numbers the rows' combinations of levels, with "missing" as one more level.
std::vector<Level> number_combinations(std::span<const CategoricalTrait> traits) {
  std::vector<Level> numbers(traits.front().values.size());
  for (const CategoricalTrait& trait : traits) {
    std::unordered_map<std::uint64_t, Level> seen;
    for (std::size_t row = 0; row < numbers.size(); ++row) {
      const std::uint64_t key = std::uint64_t{numbers[row]} << 32 | trait.values[row];
      numbers[row] = seen.try_emplace(key, seen.size()).first->second;
    }
  }
  return numbers;
}

}  // namespace

Factor classify_rows(std::span<const CategoricalTrait> traits) {
  Factor factor{.frequencies = {}, .compatible = {}, .classes = number_combinations(traits)};
  std::vector<RowId> examples = examples_of(factor.classes);
  const auto cells_end = std::stable_partition(examples.begin(), examples.end(), [&](RowId row) {
    return std::all_of(traits.begin(), traits.end(), [&](const auto& trait) { return trait.values[row] != kNoLevel; });
  });
  factor.frequencies.resize(static_cast<std::size_t>(cells_end - examples.begin()));
  factor.compatible.resize(examples.size() - factor.cell_count());

  std::vector<Level> renumbered(examples.size());
  for (Level k = 0; k < examples.size(); ++k) renumbered[factor.classes[examples[k]]] = k;
  double total = 0;
  for (Level& k : factor.classes) {
    k = renumbered[k];
    if (k >= factor.cell_count()) continue;
    ++factor.frequencies[k];
    ++total;
  }
  for (double& frequency : factor.frequencies) frequency /= total;
  return factor;
}

void find_compatible_cells(Factor& factor, std::span<const CategoricalTrait> traits) {
  const std::vector<RowId> examples = examples_of(factor.classes);
  parallel_for(factor.compatible.size(), grain_for(factor.cell_count()), [&](std::size_t k) {
    const RowId row = examples[factor.cell_count() + k];
    for (Level cell = 0; cell < factor.cell_count(); ++cell) {
      const auto agrees = [&](const CategoricalTrait& trait) {
        return trait.values[row] == kNoLevel || trait.values[row] == trait.values[examples[cell]];
      };
      if (std::all_of(traits.begin(), traits.end(), agrees)) factor.compatible[k].push_back(cell);
    }
  });
}

}  // namespace treesel
