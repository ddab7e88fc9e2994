#pragma once

#include <span>
#include <vector>

#include "treesel/traits/trait_table.hpp"

namespace treesel {

/// Some categorical traits taken as one variable, Franco and Crossa's W. Its cells are the combinations of levels
/// that occur in rows that have all the traits.
///
/// Each row is in a class. The first classes are the cells. Each later one is a combination with something missing.
struct Factor {
  std::vector<double> frequencies;             ///< Of each cell, among the rows that are in one.
  std::vector<std::vector<Level>> compatible;  ///< For each later class, the cells that it could be; perhaps none.
  std::vector<Level> classes;                  ///< Of each row.

  std::size_t cell_count() const { return frequencies.size(); }
  std::size_t class_count() const { return frequencies.size() + compatible.size(); }
};

/// The factor of one or more traits, without `compatible`, which can take long to list when the cells are many.
Factor classify_rows(std::span<const CategoricalTrait> traits);

/// Fills in `compatible` for a factor that `classify_rows` made of these traits.
void find_compatible_cells(Factor& factor, std::span<const CategoricalTrait> traits);

}  // namespace treesel
