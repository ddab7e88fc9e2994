// From a table of text to traits that can be fitted.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "treesel/table/table.hpp"
#include "treesel/traits/trait_table.hpp"

namespace treesel {

inline constexpr std::size_t kMaxContinuousTraits = 500;

/// What the user says about the columns, by their headers.
struct ColumnChoices {
  std::string id = {};       ///< The column of taxon names; by default the first.
  bool number_rows = false;  ///< No column has names.
  std::string groups = {};   ///< A column of given groups, which is not a trait.
  std::vector<std::string> excluded = {};
  std::vector<std::string> categorical = {};
  std::vector<std::string> continuous = {};
  bool complete_rows = false;  ///< Leave out the rows with a missing value.
};

/// Rows or columns that were left out for one reason.
struct Dropped {
  std::string reason;  ///< Completes "left out 3 rows ...".
  std::vector<std::string> names;
};

struct TraitData {
  TraitTable table;
  std::optional<CategoricalTrait> given_groups;
  std::vector<Dropped> dropped_rows;
  std::vector<Dropped> dropped_columns;
};

/// Text columns are categorical, and so are numeric ones that look like codes. The result has passed `drop_unusable`.
TraitData read_traits(const Table& table, const ColumnChoices& choices);

/// Leaves out the rows that have no trait or no given group (with `complete_rows`, any missing value), the constant
/// traits, and the continuous traits that are linear in earlier ones. Throws `Error` if what is left cannot be fitted.
void drop_unusable(TraitData& data, bool complete_rows, std::string_view source);

/// Adds a name to those dropped for `reason`.
void note_dropped(std::vector<Dropped>& dropped, std::string_view reason, std::string name);

}  // namespace treesel
