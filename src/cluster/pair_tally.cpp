#include "treesel/cluster/pair_tally.hpp"

#include "cluster/row_kernel.hpp"

namespace treesel {

void PairTally::reset(std::size_t k) {
  sums_.assign(k * items_, 0);
  clusters_.assign(k, {});
  for (Cluster& cluster : clusters_) cluster.waiting.rows.fill(cells_);
}

void PairTally::add(std::size_t item, double copies, Label cluster) {
  auto& [size, count, waiting] = clusters_[cluster];
  size += copies;
  waiting.rows[count] = cells_ + item * items_;
  waiting.copies[count] = copies;
  if (++count < RowBatch::kRows) return;
  add_rows(waiting, {&sums_[cluster * items_], items_});
  waiting.copies = {};
  count = 0;
}

void PairTally::read(std::size_t item, Label own, std::span<double> dissimilarities) const {
  for (Label label = 0; label < clusters_.size(); ++label) {
    const Cluster& cluster = clusters_[label];
    double sum = sums_[label * items_ + item];
    for (std::size_t r = 0; r + 1 < RowBatch::kRows; ++r)
      sum += cluster.waiting.copies[r] * cluster.waiting.rows[r][item];
    const double size = cluster.size - (label == own ? 1 : 0);
    dissimilarities[label] = size > 0 ? sum / size : 0;
  }
}

}  // namespace treesel
