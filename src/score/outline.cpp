#include "score/outline.hpp"

#include <algorithm>
#include <utility>

namespace treesel {

Outliner::Outliner(const Tree& tree) : tree_(tree), leaf_of_(tree.leaf_count()), marks_(tree.size(), kNoTaxon) {
  for (NodeId v = 0; v < tree.size(); ++v) {
    if (tree.is_leaf(v)) leaf_of_[tree.taxon(v)] = v;
  }
}

Outline Outliner::operator()(std::span<const TaxonId> chosen) {
  for (TaxonId i = 0; i < chosen.size(); ++i) {
    for (NodeId v = leaf_of_[chosen[i]]; v != kNoNode && marks_[v] == kNoTaxon; v = tree_.parent(v)) marks_[v] = i;
  }
  Outline outline;
  for (NodeId end = tree_.size(); end > 0;) {
    outline.sources.push_back(--end);
    if (marks_[end] == kNoTaxon) end = tree_.subtree_begin(end);
  }
  std::ranges::reverse(outline.sources);

  TreeBuilder builder(outline.sources.size() / 2 + 1);
  for (const NodeId v : outline.sources) {
    const TaxonId mark = std::exchange(marks_[v], kNoTaxon);
    if (mark == kNoTaxon || tree_.is_leaf(v)) {
      builder.add_leaf(std::min(mark, static_cast<TaxonId>(chosen.size())));
    } else {
      builder.join(tree_.child_count(v));
    }
  }
  outline.tree = std::move(builder).finish();
  return outline;
}

}  // namespace treesel
