// Trees to simulate along. All have branch lengths, in substitutions per site.
#pragma once

#include <cstddef>

#include "treesel/core/random.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// A tree of the pure-birth process with every leaf at depth 1, and taxa placed at random. It has two leaves or more.
Tree yule_tree(std::size_t leaves, Random& random);

/// Likewise, but each leaf in turn branches off one stem, at even intervals.
Tree ladder_tree(std::size_t leaves, Random& random);

inline constexpr std::size_t kPaperTaxa = 12;

/// Our reading of Wang and Hung's (2012) design: ((A,B),(C,D)), each letter a clade ((x,y),z), with taxa 0 .. 11 in
/// that order and every branch of length `rate`.
Tree paper_tree(double rate);

/// Scales the branches so that the mean path from the root to a leaf is `depth`. It is an error if all are 0.
void scale_to_depth(Tree& tree, double depth);

/// Multiplies each branch by a lognormal rate with mean 1, whose logarithm has the standard deviation `spread`.
void spread_rates(Tree& tree, double spread, Random& random);

/// `tree`, unrooted, after nearest-neighbor interchanges across `moves` different inner branches, or across all if it
/// has fewer; it is an error if it has none. Every branch keeps its length.
Tree interchanged(const Tree& tree, std::size_t moves, Random& random);

}  // namespace treesel
