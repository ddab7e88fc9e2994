#include "treesel/cluster/profile_tally.hpp"

#include <Eigen/Core>
#include <algorithm>

#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

/// Clusters are read a vector at a time.
constexpr std::size_t kGroup = 4;
using Group = Eigen::Array<float, kGroup, 1>;

}  // namespace

VaryingSites::VaryingSites(const Alignment& alignment, std::span<const DistinctColumn> columns,
                           std::span<const TaxonId> taxa)
    : states(alignment.coding().states()), all_sites(alignment.sites()) {
  std::vector<std::uint32_t> sites;
  for (const DistinctColumn& column : columns) {
    if (!column.varies) continue;
    sites.push_back(column.site);
    counts.push_back(static_cast<float>(column.count));
  }
  codes.resize(taxa.size() * sites.size());
  parallel_for(taxa.size(), grain_for(sites.size()), [&](std::size_t item) {
    const Code* whole = alignment.row(taxa[item]).data();
    std::ranges::transform(sites, codes.data() + item * sites.size(),
                           [whole](std::size_t site) { return whole[site]; });
  });
}

void ProfileTally::reset(std::size_t k) {
  stride_ = (k + kGroup - 1) / kGroup * kGroup;
  counts_.resize(at(sites_.counts.size(), 0));
  std::ranges::fill(counts_, 0);
}

void ProfileTally::add(std::size_t item, double copies, Label cluster) {
  const auto row = sites_.row(item);
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (row[column] >= states_) continue;
    counts_[at(column, row[column]) + cluster] += static_cast<float>(copies);
    counts_[at(column, states_) + cluster] += static_cast<float>(copies);
  }
}

void ProfileTally::read(std::size_t item, Label own, std::span<double> dissimilarities) const {
  const auto row = sites_.row(item);
  for (std::size_t first = 0; first < dissimilarities.size(); first += kGroup) {
    Group itself = Group::Zero();
    if (own >= first && own < first + kGroup) itself.data()[own - first] = 1;
    Eigen::Array<double, kGroup, 1> sums = decltype(sums)::Zero();
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (row[column] >= states_) continue;
      const Eigen::Map<const Group> alike(&counts_[at(column, row[column]) + first]);
      const Eigen::Map<const Group> present(&counts_[at(column, states_) + first]);
      const Group shares = sites_.counts[column] * (present - alike) / (present - itself).max(1);
      sums += shares.cast<double>();
    }
    for (std::size_t c = first; c < std::min(first + kGroup, dissimilarities.size()); ++c) {
      dissimilarities[c] = sums.data()[c - first] / static_cast<double>(sites_.all_sites);
    }
  }
}

}  // namespace treesel
