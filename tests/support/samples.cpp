#include "support/samples.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "treesel/tree/edit.hpp"

namespace treesel::test {

Taxa numbered_taxa(std::size_t count) {
  Taxa taxa;
  for (std::size_t i = 0; i < count; ++i) taxa.add(fmt::format("t{}", i));
  return taxa;
}

Alignment alignment_of(const std::vector<std::string>& rows, Alphabet alphabet) {
  Coding coding(alphabet);
  Buffer<Code> codes(rows.size() * rows.front().size());
  Code* next = codes.data();
  for (const std::string& row : rows) {
    for (char letter : row) *next++ = coding.code_of(letter).value();
  }
  return {numbered_taxa(rows.size()), std::move(coding), std::move(codes)};
}

Alignment rows_of(const Alignment& alignment, std::span<const TaxonId> kept) {
  Buffer<Code> codes(kept.size() * alignment.sites());
  Code* next = codes.data();
  for (const TaxonId taxon : kept) next = std::ranges::copy(alignment.row(taxon), next).out;
  return {alignment.taxa().subset(kept), alignment.coding(), std::move(codes)};
}

std::vector<std::string> related_rows(Random& random, std::size_t rows, std::size_t sites, Alphabet alphabet,
                                      double missing) {
  const auto pick = [&](std::string_view letters) { return letters[random.below(letters.size())]; };
  const std::string_view states = state_letters(alphabet);
  std::vector<std::string> result(rows, std::string(sites, ' '));
  for (char& letter : result[0]) letter = pick(states);
  for (std::size_t i = 1; i < rows; ++i) {
    result[i] = result[random.below(i)];
    const double rate = 0.02 + 0.2 * random.uniform();
    for (char& letter : result[i]) {
      if (random.uniform() < rate) letter = pick(states);
    }
  }
  for (std::string& row : result) {
    for (char& letter : row) {
      if (random.uniform() < missing) letter = pick(alphabet == Alphabet::dna ? "--?NRY" : "--?XBZ");
    }
  }
  return result;
}

Tree random_tree(Random& random, std::size_t leaves, std::size_t max_children) {
  std::vector<LinkedNode> nodes;
  for (TaxonId taxon = 0; taxon < leaves; ++taxon) nodes.push_back({.taxon = taxon});
  std::vector<NodeId> orphans(leaves);
  std::iota(orphans.begin(), orphans.end(), 0);
  while (orphans.size() > 1) {
    const auto parent = static_cast<NodeId>(nodes.size());
    for (auto count = std::min(orphans.size(), 2 + random.below(max_children - 1)); count > 0; --count) {
      std::swap(orphans[random.below(orphans.size())], orphans.back());
      nodes[orphans.back()].parent = parent;
      nodes[orphans.back()].length = 0.01 + 0.1 * random.uniform();
      orphans.pop_back();
    }
    nodes.emplace_back();
    orphans.push_back(parent);
  }
  return tree_from_links(nodes);
}

std::vector<std::string> clean_rows(const Tree& tree, std::size_t sites_per_branch) {
  std::vector<std::string> rows(tree.leaf_count(), std::string(tree.root() * sites_per_branch, 'A'));
  for (NodeId leaf = 0; leaf < tree.size(); ++leaf) {
    for (NodeId v = leaf; tree.is_leaf(leaf) && v != tree.root(); v = tree.parent(v)) {
      rows[tree.taxon(leaf)].replace(v * sites_per_branch, sites_per_branch, sites_per_branch, 'C');
    }
  }
  return rows;
}

Tree rewritten(const Tree& tree, Random& random) {
  const Tree rerooted = rooted_above(tree, static_cast<NodeId>(random.below(tree.size())));
  std::vector<NodeId> place(rerooted.size());
  std::iota(place.begin(), place.end(), 0);
  random.shuffle(place);
  std::vector<LinkedNode> nodes(rerooted.size());
  for (NodeId v = 0; v < rerooted.root(); ++v) {
    nodes[place[v]] = {place[rerooted.parent(v)], rerooted.taxon(v), rerooted.length(v)};
  }
  return tree_from_links(nodes);
}

Tree ladder(std::size_t leaves) {
  TreeBuilder builder(leaves);
  for (TaxonId taxon = 0; taxon < leaves; ++taxon) {
    builder.add_leaf(taxon);
    builder.join(taxon == 0 ? 1 : 2);
  }
  return std::move(builder).finish();
}

}  // namespace treesel::test
