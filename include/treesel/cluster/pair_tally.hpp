#pragma once

#include <array>

#include "treesel/cluster/kmeans.hpp"

namespace treesel {

/// A few rows of distances, which are added to the sums in one sweep.
struct RowBatch {
  static constexpr std::size_t kRows = 4;

  std::array<const float*, kRows> rows = {};
  std::array<double, kRows> copies = {};
};

/// The dissimilarity of an item to a cluster as its mean distance to the members. A move costs O(items).
class PairTally final : public Tally {
 public:
  /// `cells` has a row of distances to the `items` for everything that will be added. Where those are the items
  /// themselves, its diagonal is zero. It must outlive its use.
  void use(const float* cells, std::size_t items) {
    cells_ = cells;
    items_ = items;
  }

  void reset(std::size_t k) override;
  void add(std::size_t item, double copies, Label cluster) override;
  void read(std::size_t item, Label own, std::span<double> dissimilarities) const override;

 private:
  struct Cluster {
    double size = 0;
    std::size_t count = 0;  ///< Of the rows that wait; the other places have no copies.
    RowBatch waiting;       ///< Not yet in `sums_`.
  };

  const float* cells_ = nullptr;
  std::size_t items_ = 0;
  std::vector<double> sums_;  ///< A row per cluster. Doubles add floats almost exactly, so moves leave no drift.
  std::vector<Cluster> clusters_;
};

}  // namespace treesel
