#include "treesel/cluster/profile_tally.hpp"

#include <algorithm>
#include <array>

namespace treesel {
namespace {

/// Clusters are read this many at a time, which the compiler turns into vector code.
constexpr std::size_t kGroup = 4;

}  // namespace

ProfileTally::ProfileTally(const Alignment& alignment, std::span<const DistinctColumn> columns,
                           std::span<const TaxonId> taxa)
    : alignment_(alignment), taxa_(taxa), states_(alignment.coding().states()) {
  std::ranges::copy_if(columns, std::back_inserter(varying_), &DistinctColumn::varies);
}

void ProfileTally::reset(std::size_t k) {
  stride_ = (k + kGroup - 1) / kGroup * kGroup;
  counts_.resize(at(varying_.size(), 0));
  std::ranges::fill(counts_, 0);
}

void ProfileTally::add(std::size_t item, double copies, Label cluster) {
  const auto row = alignment_.row(taxa_[item]);
  for (std::size_t column = 0; column < varying_.size(); ++column) {
    const std::size_t state = row[varying_[column].site];
    if (state >= states_) continue;
    counts_[at(column, state) + cluster] += static_cast<float>(copies);
    counts_[at(column, states_) + cluster] += static_cast<float>(copies);
  }
}

void ProfileTally::read(std::size_t item, Label own, std::span<double> dissimilarities) const {
  const auto row = alignment_.row(taxa_[item]);
  for (std::size_t first = 0; first < dissimilarities.size(); first += kGroup) {
    std::array<float, kGroup> itself{};
    if (own >= first && own < first + kGroup) itself[own - first] = 1;
    std::array<double, kGroup> sums{};
    for (std::size_t column = 0; column < varying_.size(); ++column) {
      const std::size_t state = row[varying_[column].site];
      if (state >= states_) continue;
      const float* alike = &counts_[at(column, state) + first];
      const float* present = &counts_[at(column, states_) + first];
      const auto sites = static_cast<float>(varying_[column].count);
      for (std::size_t c = 0; c < kGroup; ++c) {
        sums[c] += sites * (present[c] - alike[c]) / std::max(present[c] - itself[c], 1.0F);
      }
    }
    for (std::size_t c = first; c < std::min(first + kGroup, dissimilarities.size()); ++c) {
      dissimilarities[c] = sums[c - first] / static_cast<double>(alignment_.sites());
    }
  }
}

}  // namespace treesel
