#pragma once

#include <vector>

#include "treesel/core/random.hpp"
#include "treesel/seq/comparer.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// Distances that learn from the data, by way of a rough tree, which evidence wears best. No model is chosen.
///
/// - A mismatch counts for less at a site that changes often, and for less if it is a transition and those are common.
/// - A pair's mismatches are divided by the summed rates of the sites that it shares, not by their number, so that
///   pairs compared on fast and on slow loci come out on one scale.
/// - The more the rates vary, the more large distances are stretched for the changes that they hide.
class SiteWeights {
 public:
  /// `columns` must outlive this.
  SiteWeights(const Alignment& alignment, std::span<const DistinctColumn> columns, const Tree& rough_tree);

  const DistanceFormula& formula() const { return formula_; }

  /// The weights of the columns in a random half of the sites, which varies as much as a bootstrap sample does.
  std::vector<ColumnWeight> resample(Random random) const;

 private:
  std::span<const DistinctColumn> columns_;
  std::vector<ColumnWeight> of_one_site_;
  DistanceFormula formula_;
};

}  // namespace treesel
