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

/// Rows of letters, each a mutated copy of an earlier one, with a share `missing` of gaps and ambiguity codes.
std::vector<std::string> related_rows(Random& random, std::size_t rows, std::size_t sites,
                                      Alphabet alphabet = Alphabet::dna, double missing = 0);

/// A rooted tree on taxa 0 .. leaves-1 with random lengths and two to `max_children` children per node.
Tree random_tree(Random& random, std::size_t leaves, std::size_t max_children = 2);

}  // namespace treesel::test
