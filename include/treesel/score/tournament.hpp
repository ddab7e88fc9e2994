#pragma once

#include "treesel/score/explain.hpp"
#include "treesel/score/ranking.hpp"
#include "treesel/tree/tree_stream.hpp"

namespace treesel {

/// What is left of a stream of trees once all have been scored.
struct Tournament {
  /// Explains each tree by the clusters of `explainer`, unless that is null, and keeps the best `kept` trees.
  Tournament(const Rule& rule, TreeStream& trees, const NestedRule* explainer = nullptr, std::size_t kept = 0);

  struct Leader {
    std::size_t position;  ///< In the stream, from 0.
    Tree tree;
  };

  ScoreSheet sheet;
  std::vector<Explanation> explanations;
  std::vector<Leader> leaders;  ///< Best first. A tree that scores exactly as an earlier one of its shape is left out.
};

}  // namespace treesel
