#include "treesel/traits/trait_table.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "treesel/core/parallel.hpp"

namespace treesel {

std::vector<RowId> all_rows(std::size_t count) {
  std::vector<RowId> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::vector<RowId> complete_rows(std::span<const ContinuousTrait> traits, std::vector<RowId> rows) {
  for (const ContinuousTrait& trait : traits) {
    std::erase_if(rows, [&](RowId row) { return std::isnan(trait.values[row]); });
  }
  return rows;
}

Spread spread_of(const ContinuousTrait& trait, std::span<const RowId> rows) {
  Spread spread;
  double sum = 0;
  for (const RowId row : rows) {
    if (std::isnan(trait.values[row])) continue;
    sum += trait.values[row];
    ++spread.count;
  }
  if (spread.count > 0) spread.mean = sum / static_cast<double>(spread.count);
  double squares = 0;
  for (const RowId row : rows) {
    const double difference = trait.values[row] - spread.mean;
    if (!std::isnan(difference)) squares += difference * difference;
  }
  if (spread.count > 1) spread.deviation = std::sqrt(squares / static_cast<double>(spread.count - 1));
  return spread;
}

std::vector<Spread> spreads_of(std::span<const ContinuousTrait> traits, std::span<const RowId> rows) {
  std::vector<Spread> spreads(traits.size());
  parallel_for(traits.size(), grain_for(rows.size()), [&](std::size_t t) { spreads[t] = spread_of(traits[t], rows); });
  return spreads;
}

std::vector<double> distinct_values(std::span<const double> values, std::size_t most) {
  std::vector<double> distinct;
  for (const double value : values) {
    const auto place = std::lower_bound(distinct.begin(), distinct.end(), value);
    if (std::isnan(value) || (place != distinct.end() && *place == value)) continue;
    if (distinct.size() == most) return {};
    distinct.insert(place, value);
  }
  return distinct;
}

}  // namespace treesel
