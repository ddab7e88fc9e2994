#pragma once

#include <span>
#include <vector>

#include "treesel/score/fitch.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// The distinct clusters of several hierarchies on one set of taxa, as two-state characters.
///
/// A cluster's *breaks* on a tree are the fewest branches on which membership must change, less one: 0 exactly when
/// it is one side of a branch. That makes a cluster and its complement the same, and the smaller of the two is kept.
class ClusterSet {
 public:
  /// Each clade of a hierarchy is a cluster.
  explicit ClusterSet(std::span<const Tree> hierarchies);

  std::size_t size() const { return clusters_.size(); }
  std::size_t hierarchies() const { return clusters_of_.size(); }

  std::vector<TaxonId> members(std::size_t cluster) const;

  /// How often the hierarchies have the cluster.
  std::size_t occurrences(std::size_t cluster) const { return clusters_[cluster].occurrences; }

  /// The breaks of each cluster on a tree of the same taxa.
  std::vector<std::uint32_t> breaks(const Tree& tree) const;

  /// Writes the sum of the breaks of each hierarchy's clusters.
  void score(const Tree& tree, std::span<double> sums) const;

 private:
  /// A stretch of one hierarchy's leaves, which wraps around at the end.
  struct Cluster {
    std::uint32_t hierarchy;
    std::uint32_t begin;
    std::uint32_t size;
    std::uint32_t occurrences;
  };

  /// Characters that are counted together. With many taxa, a page holds clusters that lie close to each other and has
  /// rows only for their members, which keeps the memory from being quadratic.
  struct Page {
    std::vector<std::uint32_t> clusters;
    std::vector<TaxonId> taxa;  ///< Those that have rows, followed by one row for all the rest. Empty if all have.
    fitch::Sets sets = {};
  };

  template <class Visit>
  void for_each_member(const Cluster& cluster, const Visit& visit) const;
  void collect(std::span<const Tree> hierarchies);
  void paginate();
  void fill(Page& page) const;

  std::size_t taxa_;
  std::vector<std::vector<TaxonId>> leaves_;  ///< Per hierarchy, in its order.
  std::vector<std::vector<std::uint32_t>> clusters_of_;
  std::vector<Cluster> clusters_;
  std::vector<Page> pages_;
};

}  // namespace treesel
