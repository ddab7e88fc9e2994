#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "treesel/score/fitch.hpp"
#include "treesel/seq/alignment.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// Parsimony lengths of trees on one alignment, which need not outlive this. An ambiguity code is a set of states, a
/// gap is any state, and polytomies are hard. A tree must hold each row's taxon once. All calls are thread-safe.
class Parsimony {
 public:
  explicit Parsimony(const Alignment& alignment);

  /// The fewest substitutions that explain the alignment on `tree`.
  std::size_t length(const Tree& tree) const { return fixed_length_ + fitch::length(informative_, tree); }

  /// The share of `length(tree)` of each site of the alignment.
  std::vector<std::uint32_t> site_steps(const Tree& tree) const;

  /// Weights for `weighted_length` that fall with a site's steps on `guide`, which may be a rough tree.
  fitch::Weights slow_site_weights(const Tree& guide) const;

  /// The weighted steps of the informative sites, where the slowest sites weigh 1. Only differences between trees
  /// mean anything.
  double weighted_length(const Tree& tree, const fitch::Weights& weights) const {
    return static_cast<double>(fitch::length(informative_, tree, weights)) / fitch::Weights::kMax;
  }

  /// One row per taxon of the sites whose steps may depend on the tree.
  const fitch::Sets& informative_sets() const { return informative_; }

 private:
  std::vector<std::uint8_t> fixed_steps_;  ///< Per site: its steps on every tree, or a mark that it is informative.
  std::size_t fixed_length_ = 0;
  std::size_t informative_count_ = 0;
  fitch::Sets informative_;
};

}  // namespace treesel
