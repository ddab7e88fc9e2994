#pragma once

#include "treesel/score/cluster_set.hpp"
#include "treesel/score/rule.hpp"

namespace treesel {

/// Scores a tree by the breaks of clusters on it. Numbering, root and child order play no part.
class NestedRule final : public Rule {
 public:
  /// Clusters on some of the taxa.
  struct Part {
    ClusterSet clusters;
    std::vector<TaxonId> new_ids;  ///< As for `pruned`; empty if it has all the taxa.
  };

  /// `hierarchies` holds the rounds of each column in turn.
  NestedRule(const std::vector<std::string>& columns, std::span<const Tree> hierarchies);

  /// Each column's groups are its clusters.
  explicit NestedRule(std::span<const Grouping> groupings);

  std::span<const Part> parts() const { return parts_; }
  void score(const Tree& tree, std::span<double> scores) const override;

 private:
  std::vector<Part> parts_;
};

}  // namespace treesel
