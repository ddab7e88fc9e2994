#include "treesel/cluster/pair_tally.hpp"

#include <utility>

#include "cluster/row_kernel.hpp"

namespace treesel {

void PairTally::fill(std::span<const Label> labels, std::size_t k, std::span<const std::uint32_t> copies) {
  sums_.assign(k * items_, 0);
  sizes_.assign(k, 0);
  waiting_.assign(k, {});
  for (std::size_t item = 0; item < labels.size(); ++item) {
    const Label label = labels[item];
    if (label == kNoLabel) continue;
    const double weight = copies.empty() ? 1 : copies[item];
    sizes_[label] += weight;
    RowBatch& batch = waiting_[label];
    batch.rows[batch.size] = cells_ + item * items_;
    batch.copies[batch.size] = weight;
    if (++batch.size == RowBatch::kRows) add_rows(std::exchange(batch, {}), {&sums_[label * items_], items_});
  }
  for (Label label = 0; label < k; ++label) {
    if (waiting_[label].size > 0) add_rows(waiting_[label], {&sums_[label * items_], items_});
  }
}

void PairTally::move(std::size_t item, double copies, Label from, Label to) {
  transfer_row({cells_ + item * items_, items_}, copies, &sums_[from * items_], &sums_[to * items_]);
  sizes_[from] -= copies;
  sizes_[to] += copies;
}

void PairTally::read(std::size_t item, Label own, std::span<double> dissimilarities) const {
  for (Label cluster = 0; cluster < sizes_.size(); ++cluster) {
    const double size = sizes_[cluster] - (cluster == own ? 1 : 0);
    dissimilarities[cluster] = size > 0 ? sums_[cluster * items_ + item] / size : 0;
  }
}

}  // namespace treesel
