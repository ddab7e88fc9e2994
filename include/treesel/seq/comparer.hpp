#pragma once

#include <compare>
#include <span>
#include <vector>

#include "treesel/seq/bit_planes.hpp"
#include "treesel/seq/distance.hpp"

namespace treesel {

/// What a column adds to a pair that has it: `mismatch` to the numerator if they differ, `overlap` to the denominator.
struct ColumnWeight {
  std::uint64_t mismatch;
  std::uint64_t overlap;
};

/// The columns that no row lacks. It is an error if there is none.
Buffer<DistinctColumn> complete_columns(Buffer<DistinctColumn> columns);

/// One term, -scale ln(1 - x / limit), of a corrected distance. x is a share of the overlap.
struct LogTerm {
  float scale;
  float limit;
  float of_mismatches = 1;     ///< x counts this much of each mismatch,
  float of_transversions = 0;  ///< and this much more of each transversion.
};

/// A distance is y + curvature y^2, where y is the sum of the terms, or the plain share of mismatches if there is none.
struct DistanceFormula {
  std::vector<LogTerm> terms = {};
  float curvature = 0;
};

DistanceFormula formula_of(Correction correction, Alphabet alphabet);

/// Computes the distances between any rows of an alignment on demand, from packed copies of its varying columns.
class Comparer {
 public:
  /// With no `weights`, each column counts as the number of its sites.
  explicit Comparer(const ColumnBits& source, DistanceFormula formula = {}, std::span<const ColumnWeight> weights = {});

  /// Writes the distance between `rows[i]` and `columns[j]` to `cells[i * columns.size() + j]`, or `undefined` if
  /// the two have no site in common. A taxon is at distance 0 from itself.
  void compare(std::span<const TaxonId> rows, std::span<const TaxonId> columns, float* cells, float undefined) const;

  /// The distances among `taxa`, with NaN where two have no site in common.
  DistanceMatrix matrix(std::span<const TaxonId> taxa) const;

  /// Whether any pair can lack a site in common.
  bool may_be_undefined() const { return complete_overlap_ == 0; }

  /// An order of the taxa by content, in which two are equivalent exactly when no column tells them apart.
  std::strong_ordering order(TaxonId a, TaxonId b) const;

 private:
  template <class Store>
  void for_each_tile(std::span<const TaxonId> rows, std::span<const TaxonId> columns, bool lower_half, float undefined,
                     const Store& store) const;

  BitPlanes complete_;  ///< The columns that vary and that every row has.
  BitPlanes gappy_;     ///< The columns that vary and that some row lacks.
  BitPlanes presence_;  ///< All the columns that some row lacks.
  float complete_overlap_;
  DistanceFormula formula_;
};

}  // namespace treesel
