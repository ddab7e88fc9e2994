#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "treesel/core/memory.hpp"
#include "treesel/score/rule.hpp"

namespace treesel {

/// The scores of the trees seen so far, without the trees. The rule must outlive it.
class ScoreSheet {
 public:
  explicit ScoreSheet(const Rule& rule) : rule_(rule), width_(rule.columns().size() * rule.rounds()) {}

  void add(std::span<const Tree> trees);

  const Rule& rule() const { return rule_; }
  std::size_t trees() const { return totals_.size(); }
  double score(std::size_t tree, std::size_t column) const;
  double total(std::size_t tree) const { return totals_[tree]; }

  /// The standard error of `total(a) - total(b)` that comes of the clustering's own chances. Needs two rounds.
  double standard_error(std::size_t a, std::size_t b) const;

 private:
  std::span<const double> rounds(std::size_t tree, std::size_t column) const {
    return {&scores_[tree * width_ + column * rule_.rounds()], rule_.rounds()};
  }

  const Rule& rule_;
  std::size_t width_;
  Buffer<double> scores_;
  std::vector<double> totals_;
};

/// Ranks from 1, lowest value first. Values within rounding noise of each other share a rank: 1, 2, 2, 4.
std::vector<std::uint32_t> ranks_of(std::span<const double> values);

enum class Standing {
  best,   ///< First, and ahead of every tree that scores differently by more than the noise of the clustering.
  close,  ///< Too close to call: first but not clearly, or within the noise of the first.
  worse,  ///< Behind the first by more than the noise.
};

struct Ranking {
  explicit Ranking(const ScoreSheet& sheet);

  std::vector<std::uint32_t> order;  ///< The trees by rank, then by position.
  std::vector<std::uint32_t> ranks;  ///< Per tree, by its total.
  std::vector<std::vector<std::uint32_t>> column_ranks;
  std::vector<std::uint32_t> wins;  ///< Per tree, the columns in which it is first.
  std::vector<Standing> standings;  ///< Per tree; empty if the rule has one round, which shows no noise.
};

}  // namespace treesel
