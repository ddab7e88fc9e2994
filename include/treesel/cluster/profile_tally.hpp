#pragma once

#include "treesel/cluster/kmeans.hpp"
#include "treesel/seq/columns.hpp"

namespace treesel {

/// The varying columns of some rows, copied side by side, since in a long alignment they lie far apart.
struct VaryingSites {
  /// Item i is row `taxa[i]`.
  VaryingSites(const Alignment& alignment, std::span<const DistinctColumn> columns, std::span<const TaxonId> taxa);

  std::span<const Code> row(std::size_t item) const { return {codes.data() + item * counts.size(), counts.size()}; }

  std::size_t states;
  std::size_t all_sites;
  std::vector<float> counts;  ///< The sites of each column.
  Buffer<Code> codes;
};

/// The sitewise dissimilarity: at each site, the share of a cluster's members present there that differ from the item,
/// summed and divided by the number of all sites. A move or a reading costs O(sites).
class ProfileTally final : public Tally {
 public:
  /// `sites` must outlive this.
  explicit ProfileTally(const VaryingSites& sites) : sites_(sites), states_(sites.states) {}

  void reset(std::size_t k) override;
  void add(std::size_t item, double copies, Label cluster) override;
  void read(std::size_t item, Label own, std::span<double> dissimilarities) const override;

 private:
  /// Where the counts of `state` in a column start, one per cluster. State `states_` counts the members present.
  std::size_t at(std::size_t column, std::size_t state) const { return (column * (states_ + 1) + state) * stride_; }

  const VaryingSites& sites_;
  std::size_t states_;
  std::size_t stride_ = 0;
  Buffer<float> counts_;
};

}  // namespace treesel
