// Small inputs for tests, written out or drawn from a seed.
#pragma once

#include <string>
#include <vector>

#include "treesel/core/random.hpp"
#include "treesel/seq/alignment.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel::test {

/// Taxa named t0, t1, ...
Taxa numbered_taxa(std::size_t count);

/// An alignment of taxa t0, t1, ... with these rows of letters.
Alignment alignment_of(const std::vector<std::string>& rows, Alphabet alphabet = Alphabet::dna);

/// A copy of the rows `kept`, in that order.
Alignment rows_of(const Alignment& alignment, std::span<const TaxonId> kept);

/// Rows of letters, each a mutated copy of an earlier one, with a share `missing` of gaps and ambiguity codes.
std::vector<std::string> related_rows(Random& random, std::size_t rows, std::size_t sites,
                                      Alphabet alphabet = Alphabet::dna, double missing = 0);

/// A rooted tree on taxa 0 .. leaves-1 with random lengths and two to `max_children` children per node.
Tree random_tree(Random& random, std::size_t leaves, std::size_t max_children = 2);

/// The tree (((0,1),2),3)... with no lengths.
Tree ladder(std::size_t leaves);

/// Rows that record `tree` perfectly: each branch has sites of its own, at which only the taxa below it changed.
std::vector<std::string> clean_rows(const Tree& tree, std::size_t sites_per_branch = 1);

/// The same unrooted tree, with another root and its children in another order.
Tree rewritten(const Tree& tree, Random& random);

}  // namespace treesel::test
