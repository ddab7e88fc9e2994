#include "treesel/score/nested_rule.hpp"

#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

/// A root whose children are the groups, on the labelled taxa.
Tree hierarchy_of(const Grouping& grouping) {
  const auto root = static_cast<NodeId>(grouping.numbers.size());
  std::vector<LinkedNode> nodes(root, {.parent = root});
  nodes.emplace_back();
  TaxonId next = 0;
  for (const Label label : grouping.labels) {
    if (label != kNoLabel) nodes.push_back({label, next++});
  }
  return tree_from_links(nodes);
}

}  // namespace

NestedRule::NestedRule(const std::vector<std::string>& columns, std::span<const Tree> hierarchies)
    : Rule(columns, hierarchies.size() / columns.size()) {
  parts_.push_back({ClusterSet(hierarchies), {}});
}

NestedRule::NestedRule(std::span<const Grouping> groupings) : Rule(names_of(groupings), 1) {
  for (const Grouping& grouping : groupings) {
    const Tree hierarchy = hierarchy_of(grouping);
    parts_.push_back({ClusterSet({&hierarchy, 1}), grouping.labelled_taxa()});
  }
}

void NestedRule::score(const Tree& tree, std::span<double> scores) const {
  for (const auto& [clusters, new_ids] : parts_) {
    if (new_ids.empty()) {
      clusters.score(tree, scores);
    } else {
      clusters.score(pruned(tree, new_ids), scores);
    }
    scores = scores.subspan(clusters.hierarchies());
  }
}

}  // namespace treesel
