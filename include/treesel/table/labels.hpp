#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "treesel/core/taxa.hpp"
#include "treesel/table/table.hpp"

namespace treesel {

inline constexpr std::uint32_t kNoLabel = std::numeric_limits<std::uint32_t>::max();

/// One grouping of the taxa, from one column of a table. At least one taxon has a label.
struct LabelColumn {
  std::string name;
  std::vector<std::uint32_t> groups;  ///< For each taxon an index into `texts`, or `kNoLabel`.
  std::vector<std::string> texts;     ///< The distinct labels as written, in the order of their first taxa.

  std::string source;
  std::vector<std::size_t> lines;  ///< For each of `texts`, a line of `source` that has it.

  /// Each of `texts` as a number. One that is not a number is an `Error` that names its cell.
  std::vector<double> numbers() const;
};

/// The groupings in `table`, whose first column with names of `taxa` in it says whose each row is. A taxon with no
/// row has no label. Rows for other taxa are ignored if every taxon has a row or `prune` is set; otherwise they may be
/// misspelled, which is an `Error`.
std::vector<LabelColumn> read_labels(const Table& table, const Taxa& taxa, bool prune = false);

}  // namespace treesel
