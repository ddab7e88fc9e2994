#include "treesel/traits/model_rows.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "traits/kernel.hpp"
#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

/// Not a power of two, so that a block's features fall in different cache sets.
constexpr std::size_t kBlockRows = 7 * kColumnStep;

std::vector<std::size_t> missing_traits(const TraitTable& table, RowId row) {
  std::vector<std::size_t> missing;
  for (std::size_t t = 0; t < table.continuous.size(); ++t) {
    if (std::isnan(table.continuous[t].values[row])) missing.push_back(t);
  }
  return missing;
}

/// The rows of each location, with those that lack the same traits side by side, in order of their first class.
std::vector<std::vector<RowId>> arrange(const TraitModel& model, std::span<const RowId> rows, bool by_cell) {
  std::map<std::vector<std::size_t>, std::vector<RowId>> by_pattern;
  for (const RowId row : rows) by_pattern[missing_traits(model.table, row)].push_back(row);
  std::vector<std::vector<RowId>> locations(by_cell ? model.factors.front().cell_count() : 1);
  for (auto& [pattern, alike] : by_pattern) {
    if (!model.factors.empty()) {
      std::ranges::stable_sort(alike, {}, [&](RowId row) { return model.factors.front().classes[row]; });
    }
    for (const RowId row : alike) locations[by_cell ? model.factors.front().classes[row] : 0].push_back(row);
  }
  return locations;
}

void fill_block(const TraitModel& model, RowBlock& block) {
  const std::size_t count = block.rows.size();
  block.features.reset(1 + model.traits(), (count + kColumnStep - 1) / kColumnStep * kColumnStep);
  for (std::size_t j = 0; j < count; ++j) {
    block.features(0, j) = 1;
    for (std::size_t t = 0; t < model.traits(); ++t) {
      const double value = model.table.continuous[t].values[block.rows[j]];
      if (!std::isnan(value)) block.features(1 + t, j) = model.spreads[t].z_score(value);
    }
    std::vector<std::size_t> missing = missing_traits(model.table, block.rows[j]);
    if (missing.empty()) continue;
    if (block.gaps.empty() || block.gaps.back().traits != missing) block.gaps.push_back({j, j, std::move(missing)});
    block.gaps.back().end = j + 1;
  }
  for (std::uint32_t f = 0; f < model.factors.size(); ++f) {
    for (std::size_t j = 0; j < count; ++j) {
      const Level k = model.factors[f].classes[block.rows[j]];
      const auto here = static_cast<std::uint16_t>(j);
      if (j == 0 || block.runs.back().row_class != k) block.runs.push_back({f, k, here, here});
      ++block.runs.back().end;
    }
  }
}

}  // namespace

ModelRows::ModelRows(const TraitModel& of, std::span<const RowId> rows, bool by_cell)
    : model(of), count(rows.size()), products(of.traits(), of.traits()) {
  const std::vector<std::vector<RowId>> arranged = arrange(model, rows, by_cell);
  locations = arranged.size();
  for (std::size_t location = 0; location < locations; ++location) {
    for (std::size_t i = 0; i < arranged[location].size(); ++i) {
      if (i % kBlockRows == 0) blocks.emplace_back().location = location;
      blocks.back().rows.push_back(arranged[location][i]);
    }
  }
  parallel_for(blocks.size(), 16, [&](std::size_t b) { fill_block(model, blocks[b]); });

  Matrix moments(1 + model.traits(), 1 + model.traits());
  std::vector<std::size_t> observed(model.traits(), count);
  for (const RowBlock& block : blocks) {
    sum_features(block.features, block.features, 0, moments);
    for (const Gap& gap : block.gaps) {
      for (const std::size_t t : gap.traits) observed[t] -= gap.end - gap.begin;
    }
  }
  for (std::size_t t = 0; t < model.traits(); ++t) {
    add_to(products.row(t), moments.row(1 + t).subspan(1));
    log_jacobian -= static_cast<double>(observed[t]) * std::log(model.spreads[t].deviation);
  }
}

}  // namespace treesel
