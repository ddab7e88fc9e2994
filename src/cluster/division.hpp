// One level of the nested clusters: a set of sequences divided by adjusted k-means, free of their own rates.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "treesel/cluster/pair_tally.hpp"
#include "treesel/seq/comparer.hpp"

namespace treesel {

/// The distances between sequences, computed on demand or looked up. Sequences are taxa or matrix rows accordingly.
struct DistanceSource {
  const Comparer* comparer = nullptr;
  float undefined = 0;
  const DistanceMatrix* matrix = nullptr;

  /// As `Comparer::compare`.
  void compare(std::span<const TaxonId> rows, std::span<const TaxonId> columns, float* cells) const;
};

/// A set to divide, with the few sequences outside it that lie nearest. There is at least one.
struct NestedSet {
  std::vector<TaxonId> members;
  std::vector<TaxonId> neighbours;
};

/// Divides one set after another, reusing its memory.
class Divider {
 public:
  /// Takes each member's rate r, its mean distance to the neighbours, out of the distances:
  /// D'(i, j) = D(i, j) - r(i) - r(j). Only the first `pilot` members are compared with all; they are the ones that
  /// are clustered, and the rest follow. Returns false if D' does not separate them.
  bool load(const DistanceSource& source, const NestedSet& set, std::size_t pilot);

  /// The best of `restarts` runs of adjusted k-means.
  void cluster(std::size_t k, std::size_t restarts, Random& random);

  /// Two clusters: about half of the members, those nearest to the most central one, which is returned, and the rest.
  TaxonId halve();

  /// The clusters, each with its own neighbours.
  std::vector<NestedSet> clusters() const;

  /// The mean D' between each two clusters, as a k by k matrix.
  std::vector<double> cluster_distances() const;

 private:
  std::size_t size() const { return set_->members.size(); }
  void compare_and_rate(std::span<const TaxonId> rows, std::size_t first, std::size_t count, std::vector<float>& cells);
  std::vector<Label> spread_start(std::size_t k, Random& random);
  void measure_all(std::size_t k);

  const DistanceSource* source_ = nullptr;
  const NestedSet* set_ = nullptr;
  std::size_t pilot_ = 0;
  std::size_t k_ = 0;
  float shift_ = 0;                ///< Subtracted from D' to make its least value 0.
  std::vector<float> to_outside_;  ///< Neighbours by the pilot.
  std::vector<float> rates_;
  Buffer<float> cells_;  ///< D' within the pilot.
  std::vector<TaxonId> compared_;
  std::vector<float> scratch_;
  PairTally tally_;
  std::vector<Label> labels_;
  std::vector<double> means_;  ///< Members by clusters: the mean D'.
};

}  // namespace treesel
