#pragma once

#include "treesel/core/random.hpp"
#include "treesel/seq/comparer.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// Distances that learn from the data, by way of a few rough trees, which evidence wears best. No model is chosen.
///
/// - A mismatch counts for less at a site that changes often, and for less if it is a transition and those are common.
/// - A pair's mismatches are divided by the summed rates of the sites that it shares, not by their number, so that
///   pairs compared on fast and on slow loci come out on one scale.
/// - The more the rates vary, the more large distances are stretched for the changes that they hide.
class SiteWeights {
 public:
  SiteWeights(const Alignment& alignment, const ColumnBits& bits, std::span<const Tree> rough_trees);

  const DistanceFormula& formula() const { return formula_; }

  std::span<const ColumnWeight> of_one_site() const { return of_one_site_; }

 private:
  Buffer<ColumnWeight> of_one_site_;
  DistanceFormula formula_;
};

/// The weights of the columns in a random half of the sites, which varies as much as a bootstrap sample does.
Buffer<ColumnWeight> resampled(std::span<const DistinctColumn> columns, std::span<const ColumnWeight> of_one_site,
                               Random random);

}  // namespace treesel
