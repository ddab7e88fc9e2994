#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace treesel {

/// A continuous value that is missing, or a statistic that the data do not define.
inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

/// A level of a categorical trait, a combination of levels, or a group; numbered from 0.
using Level = std::uint32_t;
inline constexpr Level kNoLevel = std::numeric_limits<Level>::max();

using RowId = std::uint32_t;

struct ContinuousTrait {
  std::string name;
  std::vector<double> values;
};

/// Every level occurs in some row.
struct CategoricalTrait {
  std::string name;
  std::vector<std::string> levels;
  std::vector<Level> values;
};

/// Traits that each have one value, perhaps a missing one, per taxon.
struct TraitTable {
  std::vector<std::string> taxa;
  std::vector<ContinuousTrait> continuous;
  std::vector<CategoricalTrait> categorical;

  std::size_t rows() const { return taxa.size(); }
};

/// 0 .. count-1
std::vector<RowId> all_rows(std::size_t count);

/// Those of `rows` that have a value for every one of `traits`.
std::vector<RowId> complete_rows(std::span<const ContinuousTrait> traits, std::vector<RowId> rows);

/// The count, mean and standard deviation of the values that are not missing.
struct Spread {
  std::size_t count = 0;
  double mean = kNoValue;
  double deviation = kNoValue;

  double z_score(double value) const { return (value - mean) / deviation; }
};

Spread spread_of(const ContinuousTrait& trait, std::span<const RowId> rows);
std::vector<Spread> spreads_of(std::span<const ContinuousTrait> traits, std::span<const RowId> rows);

/// The different values in rising order, or none if there are more than `most`.
std::vector<double> distinct_values(std::span<const double> values, std::size_t most);

}  // namespace treesel
