#include "treesel/select/candidates.hpp"

#include "treesel/core/memory.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/random.hpp"
#include "treesel/tree/edit.hpp"
#include "treesel/tree/splits.hpp"

namespace treesel {
namespace {

Tree bare_topology(const Tree& tree) {
  const Tree ordered = canonical(tree);
  TreeBuilder builder(tree.leaf_count());
  std::vector<NodeId> children(ordered.size());
  for (NodeId v = 0; v < ordered.size(); ++v) {
    ordered.is_leaf(v) ? builder.add_leaf(ordered.taxon(v)) : builder.join(children[v]);
    if (v != ordered.root()) ++children[ordered.parent(v)];
  }
  return std::move(builder).finish();
}

std::uint64_t fingerprint_of(const Tree& topology) {
  std::uint64_t sum = 0;
  for (const Split split : branch_splits(topology)) sum += scramble(split);
  return sum;
}

}  // namespace

void Candidates::add(std::span<const Tree> trees) {
  if (trees.empty()) return;
  std::vector<Tree> bare(trees.size());
  std::vector<std::uint64_t> fingerprints(trees.size());
  parallel_for(trees.size(), grain_for(100 * std::size_t{trees.front().size()}), [&](std::size_t i) {
    bare[i] = bare_topology(trees[i]);
    fingerprints[i] = fingerprint_of(bare[i]);
  });
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const auto [entry, is_new] = topology_of_fingerprint_.emplace(fingerprints[i], topologies_.size());
    topology_of_tree_.push_back(entry->second);
    if (!is_new) continue;
    topologies_.push_back(std::move(bare[i]));
    fingerprints_.push_back(fingerprints[i]);
  }
  // Asking for room for a quarter more stops a stream of trees before it can fill the memory.
  constexpr double kNodeBytes = 20;
  require_memory(kNodeBytes * trees.front().size() * static_cast<double>(topologies_.size()) / 4,
                 "more candidate trees");
}

}  // namespace treesel
