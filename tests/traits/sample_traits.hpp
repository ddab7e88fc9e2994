#pragma once

#include <fmt/format.h>

#include "treesel/core/random.hpp"
#include "treesel/traits/trait_table.hpp"

namespace treesel::test {

/// Row r is in group r % 3. There are four correlated continuous traits and two categorical ones, and a share `missing`
/// of the values after the first column is lost.
inline TraitTable sample_traits(Random random, std::size_t rows, double separation, double missing = 0) {
  TraitTable table{
      {}, {{"a", {}}, {"b", {}}, {"c", {}}, {"d", {}}}, {{"e", {"0", "1"}, {}}, {"f", {"0", "1", "2"}, {}}}};
  for (std::size_t row = 0; row < rows; ++row) {
    table.taxa.push_back(fmt::format("t{}", row));
    const double common = random.normal();
    for (std::size_t t = 0; t < table.continuous.size(); ++t) {
      const double value =
          (common + random.normal() + (t == row % 3 ? separation : 0)) * static_cast<double>(1 + 7 * t);
      table.continuous[t].values.push_back(t > 0 && random.uniform() < missing ? kNoValue : value);
    }
    for (CategoricalTrait& trait : table.categorical) {
      const std::size_t level = (random.uniform() < 0.6 ? row % 3 : random.below(6)) % trait.levels.size();
      trait.values.push_back(random.uniform() < missing ? kNoLevel : static_cast<Level>(level));
    }
  }
  return table;
}

inline std::vector<Level> true_groups(std::size_t rows) {
  std::vector<Level> groups(rows);
  for (std::size_t row = 0; row < rows; ++row) groups[row] = static_cast<Level>(row % 3);
  return groups;
}

}  // namespace treesel::test
