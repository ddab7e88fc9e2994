#pragma once

#include <vector>

#include "treesel/cluster/distinct_rows.hpp"
#include "treesel/cluster/kmeans.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// The three ways in which the paper treats missing sites. They agree when nothing is missing.
enum class Missing {
  pairwise,  ///< Each pair is compared on the sites that both have.
  sitewise,  ///< Each site is compared with the members that have it.
  complete,  ///< Sites that any sequence lacks are dropped.
};

/// The distinct columns that are compared under `missing`.
Buffer<DistinctColumn> compared_columns(const Alignment& alignment, Missing missing);

/// The numbers of clusters that the paper uses, 2 to 7, as far as `distinct` sequences allow.
std::vector<std::size_t> default_ks(std::size_t distinct = SIZE_MAX);

struct ClusterOptions {
  Missing missing = Missing::pairwise;
  std::size_t restarts = 0;  ///< 0 chooses by the size of the data.
  std::uint64_t seed = kDefaultSeed;
  bool exact = false;  ///< Never search on a sample.
};

/// Adjusted k-means on the rows of an alignment, which must outlive this.
class Clusterer {
 public:
  /// With more distinct sequences than this, the search runs on a sample and the rest join their nearest cluster.
  static constexpr std::size_t kMostExact = 5000;

  Clusterer(const Alignment& alignment, const ClusterOptions& options);

  std::size_t distinct() const { return rows_.size(); }
  std::size_t searched() const { return sample_.taxa.size(); }
  std::size_t restarts() const;

  /// For each k, at most `distinct()`, the converged partition of the taxa with the largest M, its clusters numbered
  /// from the largest down. `start` adds one start to the random ones.
  std::vector<Partition> search(std::span<const std::size_t> ks, const Tree* start = nullptr);

  /// The objectives of given labels per taxon, each from 0 with no gaps. Taxa with `kNoLabel` are left out.
  std::vector<Objective> evaluate(std::span<const std::vector<Label>> labelings);

 private:
  struct Members {
    std::vector<TaxonId> taxa;
    std::vector<std::uint32_t> copies;
  };

  void draw_sample();
  DistanceMatrix sample_distances();
  std::vector<Partition> search_sample(std::span<const std::size_t> ks, const Tree* start);
  std::vector<Partition> place(const Members& members, std::span<const std::vector<Label>> labelings,
                               const Members& targets, std::span<const std::uint32_t> member_of) const;

  const Alignment& alignment_;
  ClusterOptions options_;
  Buffer<DistinctColumn> columns_;
  Comparer comparer_;
  DistinctRows rows_;
  bool by_profile_;
  Members sample_;
  std::vector<std::uint32_t> sampled_as_;  ///< Per distinct row, its place in the sample or `kNoLabel`.
  float stand_in_ = 0;                     ///< The distance of a pair with no site in common.
};

}  // namespace treesel
