#pragma once

#include "treesel/report/result.hpp"
#include "treesel/seq/comparer.hpp"

namespace treesel {

enum class DistanceLayout {
  square,  ///< A row and a column per taxon.
  pairs,   ///< A row per pair: taxon1, taxon2, distance.
  phylip,  ///< The number of taxa, then a row per taxon with no header.
};

/// Computes and writes the distances a band of rows at a time, so that memory does not grow with their number.
/// Returns how many pairs have no site in common; they are written as missing values.
std::size_t write_distances(Output& output, Format format, DistanceLayout layout, const Result& heading,
                            const Comparer& comparer, const Alignment& alignment);

}  // namespace treesel
