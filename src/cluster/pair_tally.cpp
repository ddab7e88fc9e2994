#include "treesel/cluster/pair_tally.hpp"

#include "cluster/row_kernel.hpp"

namespace treesel {

void PairTally::reset(std::size_t k) {
  sums_.assign(k * items_, 0);
  sizes_.assign(k, 0);
}

void PairTally::move(std::size_t item, double copies, Label from, Label to) {
  double* source = from == kNoLabel ? nullptr : &sums_[from * items_];
  transfer_row({cells_ + item * items_, items_}, copies, source, &sums_[to * items_]);
  if (from != kNoLabel) sizes_[from] -= copies;
  sizes_[to] += copies;
}

void PairTally::read(std::size_t item, Label own, std::span<double> dissimilarities) const {
  for (Label cluster = 0; cluster < sizes_.size(); ++cluster) {
    const double size = sizes_[cluster] - (cluster == own ? 1 : 0);
    dissimilarities[cluster] = size > 0 ? sums_[cluster * items_ + item] / size : 0;
  }
}

}  // namespace treesel
