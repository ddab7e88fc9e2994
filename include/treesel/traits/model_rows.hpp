#pragma once

#include <span>
#include <vector>

#include "treesel/traits/model.hpp"

namespace treesel {

/// A run of a block's rows that lack the same continuous traits.
struct Gap {
  std::size_t begin;
  std::size_t end;
  std::vector<std::size_t> traits;
};

/// A run of a block's rows that are in one class of a factor.
struct ClassRun {
  std::uint32_t factor;
  Level row_class;
  std::uint16_t begin;
  std::uint16_t end;
};

/// Rows of one location, few enough to be worked on in the first-level cache.
struct RowBlock {
  std::size_t location = 0;
  std::vector<RowId> rows;
  Matrix features;  ///< A column per row: 1, then the z-scores with 0 for a missing one. Padded with zeros.
  std::vector<ClassRun> runs;
  std::vector<Gap> gaps;
};

/// Some of a model's rows, laid out for the E-step. The model must outlive them.
struct ModelRows {
  /// With `by_cell`, each cell is a location, as under `lm`.
  ModelRows(const TraitModel& of, std::span<const RowId> rows, bool by_cell = false);

  const TraitModel& model;
  std::size_t count;
  std::size_t locations;
  std::vector<RowBlock> blocks;
  Matrix products;          ///< The sum of y y' over the z-scores as they are in the blocks.
  double log_jacobian = 0;  ///< Takes a log-likelihood from z-scores to the traits' own units.
};

}  // namespace treesel
