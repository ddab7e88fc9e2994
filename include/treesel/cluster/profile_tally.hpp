#pragma once

#include "treesel/cluster/kmeans.hpp"
#include "treesel/seq/columns.hpp"

namespace treesel {

/// The sitewise dissimilarity: at each site, the share of a cluster's members present there that differ from the item,
/// summed and divided by the number of all sites. A move or a reading costs O(sites).
class ProfileTally final : public Tally {
 public:
  /// Item i is row `taxa[i]`. The alignment and `taxa` must outlive this.
  ProfileTally(const Alignment& alignment, std::span<const DistinctColumn> columns, std::span<const TaxonId> taxa);

  void reset(std::size_t k) override;
  void add(std::size_t item, double copies, Label cluster) override;
  void read(std::size_t item, Label own, std::span<double> dissimilarities) const override;

 private:
  /// Where the counts of `state` in a column start, one per cluster. State `states_` counts the members present.
  std::size_t at(std::size_t column, std::size_t state) const { return (column * (states_ + 1) + state) * stride_; }

  const Alignment& alignment_;
  std::span<const TaxonId> taxa_;
  std::vector<DistinctColumn> varying_;
  std::size_t states_;
  std::size_t stride_ = 0;
  Buffer<float> counts_;
};

}  // namespace treesel
