// The HTML report: one page that carries a result's JSON and the scripts that draw it.
#pragma once

#include "treesel/report/result.hpp"
#include "treesel/score/nested_rule.hpp"

namespace treesel {

/// The page lists this many rows of a ranking, charts this many, and draws this many trees.
inline constexpr std::size_t kRowsOnPage = 10'000;
inline constexpr std::size_t kChartedRows = 25;
inline constexpr std::size_t kTreesOnPage = 3;

/// `result.command` chooses the layout. `result.summary` is the headline.
void write_page(Output& output, Result result);

struct DrawnTree {
  std::size_t index;
  const Tree& tree;
};

/// What the page needs to draw trees: their shapes, the groups to colour beside the tips, and the clusters of `rule`
/// that each breaks.
Json drawings_json(std::span<const DrawnTree> trees, const Taxa& taxa, std::span<const Grouping> groupings,
                   const NestedRule& rule);

}  // namespace treesel
