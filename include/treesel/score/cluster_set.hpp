#pragma once

#include <optional>
#include <span>
#include <vector>

#include "treesel/score/fitch.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// The distinct clusters of several hierarchies on one set of taxa.
///
/// A cluster's *breaks* on a tree are the fewest branches on which membership must change, less one: 0 exactly when
/// it is one side of a branch. That makes a cluster and its complement the same.
class ClusterSet {
 public:
  /// Each clade of a hierarchy is a cluster.
  explicit ClusterSet(std::span<const Tree> hierarchies);

  std::size_t size() const { return clusters_.size(); }
  std::size_t hierarchies() const { return clusters_of_.size(); }

  /// The smaller side.
  std::vector<TaxonId> members(std::size_t cluster) const;

  /// How often the hierarchies have the cluster.
  std::size_t occurrences(std::size_t cluster) const { return clusters_[cluster].occurrences; }

  /// The breaks of each cluster on a tree of the same taxa.
  std::vector<std::uint32_t> breaks(const Tree& tree) const;

  /// Writes the sum of the breaks of each hierarchy's clusters.
  void score(const Tree& tree, std::span<double> sums) const;

 private:
  /// A stretch of one hierarchy's leaves. Each clade's largest child comes first, so a cluster mostly extends the one
  /// before it.
  struct Cluster {
    std::uint32_t hierarchy;
    std::uint32_t begin;
    std::uint32_t size;
    std::uint32_t occurrences;
  };

  std::span<const TaxonId> leaves_of(const Cluster& cluster) const {
    return std::span(leaves_[cluster.hierarchy]).subspan(cluster.begin, cluster.size);
  }
  void collect(std::span<const Tree> hierarchies);
  void encode();
  std::vector<std::uint32_t> count_one_by_one(const Tree& tree) const;

  std::size_t taxa_;
  std::vector<std::vector<TaxonId>> leaves_;  ///< Per hierarchy.
  std::vector<std::vector<std::uint32_t>> clusters_of_;
  std::vector<Cluster> clusters_;
  std::optional<fitch::Sets> characters_;  ///< For the bit-parallel kernel, unless they would be too large.
};

}  // namespace treesel
