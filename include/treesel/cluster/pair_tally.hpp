#pragma once

#include "treesel/cluster/kmeans.hpp"

namespace treesel {

/// The dissimilarity of an item to a cluster as its mean distance to the members. A move costs O(items).
class PairTally final : public Tally {
 public:
  /// `cells` has a row of distances to the `items` for everything that will be moved. Where those are the items
  /// themselves, its diagonal is zero. It must outlive its use.
  void use(const float* cells, std::size_t items) {
    cells_ = cells;
    items_ = items;
  }

  void reset(std::size_t k) override;
  void move(std::size_t item, double copies, Label from, Label to) override;
  void read(std::size_t item, Label own, std::span<double> dissimilarities) const override;

 private:
  const float* cells_ = nullptr;
  std::size_t items_ = 0;
  std::vector<double> sums_;  ///< A row per cluster. Doubles add floats almost exactly, so moves leave no drift.
  std::vector<double> sizes_;
};

}  // namespace treesel
