// Misclassification scores and their explanations as results.
#pragma once

#include "treesel/report/result.hpp"
#include "treesel/score/explain.hpp"
#include "treesel/score/ranking.hpp"

namespace treesel {

/// Scored trees, with what they are called. Everything that is per tree is in the order of the input.
struct ScoredTrees {
  const Taxa& taxa;
  const ScoreSheet& sheet;
  Ranking ranking;
  std::vector<std::string> names;
  std::vector<std::size_t> indices;
  std::vector<Explanation> explanations;  ///< Empty unless they were asked for.
};

/// The rows by rank; `scored` must outlive the table. For `Format::table` it is narrower and has fewer decimals.
ResultTable score_table(const ScoredTrees& scored, Format format);

/// One sentence on who won.
std::string score_verdict(const ScoredTrees& scored);

/// The explanations by rank, as paragraphs and as a list.
std::string explanations_text(const ScoredTrees& scored);
Json explanations_json(const ScoredTrees& scored);

/// One explanation, with taxa by name.
Json explanation_json(const Explanation& explanation, const Taxa& taxa);

}  // namespace treesel
