#include "treesel/traits/read_traits.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <unordered_map>
#include <variant>

#include "treesel/core/parallel.hpp"
#include "treesel/core/scan.hpp"
#include "treesel/core/taxa.hpp"
#include "treesel/core/text.hpp"

namespace treesel {
namespace {

/// Whole numbers are codes if a column has at most this many of them, each on a few rows. Taken as measurements, they
/// draw the groups to themselves, since a group with one value has no variance.
constexpr std::size_t kMostCodes = 5;
constexpr std::size_t kRowsPerCode = 3;

/// Fewer rows than this may count up by chance.
constexpr std::size_t kLeastCountedRows = 8;

/// A text column with at most this many values is a trait, unless no value is repeated.
constexpr std::size_t kFewLevels = 10;

enum class Role { guess, categorical, continuous, groups, names, excluded };

/// Why a column is no trait; empty if the user knows.
using Reason = std::string_view;
using ReadColumn = std::variant<Reason, ContinuousTrait, CategoricalTrait, std::vector<std::string>>;

std::size_t find_column(const Table& table, const std::string& name) {
  const auto found = std::ranges::find(table.header(), name);
  if (found == table.header().end()) {
    throw Error(Place{table.source()}, "no column '{}'; the table has {}", printable(name),
                some_of(table.header(), 20));
  }
  return static_cast<std::size_t>(found - table.header().begin());
}

/// `list` is a header, or several with commas between them.
std::vector<std::string> split_names(const Table& table, const std::string& list) {
  if (std::ranges::count(table.header(), list) > 0) return {list};
  std::vector<std::string> names;
  for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
    end = list.find(',', begin);
    names.emplace_back(trimmed(std::string_view(list).substr(begin, end - begin)));
  }
  return names;
}

bool is_all_numerals(const Table& table, std::size_t column, std::string_view numerals) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table.cell(row, column).find_first_not_of(numerals) != std::string_view::npos) return false;
  }
  return true;
}

/// R and pandas write row numbers in a first column without a header, before any names.
std::size_t default_name_column(const Table& table) {
  if (!is_all_numerals(table, 0, "0123456789")) {
    if (!is_all_numerals(table, 0, "0123456789.,-")) return 0;
    throw Error(Place{table.source()},
                "the first column, '{0}', seems to hold measurements; if it has the taxon names, say --id '{0}', and "
                "if no column has, say --no-id",
                printable(table.header()[0]));
  }
  if (table.is_named(0) || is_all_numerals(table, 1, "0123456789.,-NA")) return 0;
  Taxa names;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!names.add(table.cell(row, 1))) return 0;
  }
  return 1;
}

std::vector<Role> assign_roles(const Table& table, const ColumnChoices& choices) {
  std::vector<Role> roles(table.columns(), Role::guess);
  const auto assign = [&](const std::string& name, Role role) {
    Role& assigned = roles[find_column(table, name)];
    if (assigned != Role::guess && assigned != role)
      throw UsageError("column '{}' is given two roles", printable(name));
    assigned = role;
  };
  const auto assign_all = [&](const std::vector<std::string>& lists, Role role) {
    for (const std::string& list : lists) {
      for (const std::string& name : split_names(table, list)) assign(name, role);
    }
  };
  if (!choices.id.empty()) assign(choices.id, Role::names);
  if (!choices.groups.empty()) assign(choices.groups, Role::groups);
  assign_all(choices.categorical, Role::categorical);
  assign_all(choices.continuous, Role::continuous);
  assign_all(choices.excluded, Role::excluded);
  if (choices.id.empty() && !choices.number_rows) {
    const std::size_t column = default_name_column(table);
    if (roles[column] != Role::guess && roles[column] != Role::excluded) {
      throw UsageError("column '{}' is taken as the taxon names; choose another with --id, or say --no-id",
                       printable(table.header()[column]));
    }
    std::fill_n(roles.begin(), column, Role::excluded);
    roles[column] = Role::names;
  }
  return roles;
}

/// The rows above the totals and means that a spreadsheet may end with.
std::size_t count_taxon_rows(const Table& table, std::span<const Role> roles, std::vector<Dropped>& dropped) {
  static constexpr std::array<std::string_view, 17> kSummaries{
      "total", "totals", "grand total", "sum", "mean", "grand mean", "average", "median", "sd",
      "stdev", "se",     "cv",          "lsd", "min",  "max",        "minimum", "maximum"};
  const auto column = static_cast<std::size_t>(std::ranges::find(roles, Role::names) - roles.begin());
  if (column == roles.size()) return table.rows();
  const auto name = [&](std::size_t row) { return table.cell(row, column); };
  std::size_t rows = table.rows();
  while (rows > 0 && std::ranges::any_of(kSummaries, [&](auto word) { return is_word(name(rows - 1), word); })) --rows;
  // On its own, a name such as 'Max' or 'SD' is more likely a taxon's.
  const bool is_name = rows + 1 == table.rows() && name(rows).size() <= 3 && !is_word(name(rows), "sum");
  if (is_name) return table.rows();
  for (std::size_t row = rows; row < table.rows(); ++row)
    note_dropped(dropped, "of summary statistics", std::string(name(row)));
  return rows;
}

std::vector<std::string> read_names(const Table& table, std::size_t column, std::size_t rows) {
  constexpr std::string_view kHint = "choose the column of names with --id, or number the rows with --no-id";
  std::vector<std::string> names(rows);
  std::vector<std::pair<std::size_t, RowId>> hashes(rows);
  for (RowId row = 0; row < rows; ++row) {
    names[row] = table.cell(row, column);
    if (names[row].empty()) {
      throw Error(table.place(row),
                  "this row has no name in '{}'; remove it if it holds units or notes, give it one, {}",
                  printable(table.header()[column]), kHint);
    }
    hashes[row] = {std::hash<std::string>{}(names[row]), row};
  }
  std::sort(hashes.begin(), hashes.end());
  const auto twice = std::adjacent_find(hashes.begin(), hashes.end(), [&](const auto& a, const auto& b) {
    return a.first == b.first && names[a.second] == names[b.second];
  });
  if (twice != hashes.end()) {
    throw Error(table.place(twice[1].second),
                "'{}' is named twice, here and on line {}; keep one row for each taxon, {}",
                printable(names[twice->second]), table.place(twice->second).line, kHint);
  }
  return names;
}

/// Alphabetical, but with c2 before c10.
bool comes_before(std::string_view a, std::string_view b) {
  const auto key = [](std::string_view text) {
    return std::tuple(text.substr(0, text.find_last_not_of("0123456789") + 1), text.size(), text);
  };
  return key(a) < key(b);
}

CategoricalTrait text_trait(const Table& table, std::size_t column, std::size_t rows) {
  CategoricalTrait trait{table.header()[column], {}, std::vector(rows, kNoLevel)};
  std::unordered_map<std::string_view, Level> numbers;
  for (std::size_t row = 0; row < rows; ++row) {
    if (table.is_missing(row, column)) continue;
    trait.values[row] = numbers.try_emplace(table.cell(row, column), numbers.size()).first->second;
  }
  std::vector<std::string> texts(numbers.size());
  for (const auto& [cell, number] : numbers) texts[number] = composed(cell);
  trait.levels = texts;
  std::sort(trait.levels.begin(), trait.levels.end(), comes_before);
  trait.levels.erase(std::unique(trait.levels.begin(), trait.levels.end()), trait.levels.end());
  std::vector<Level> ranks(texts.size());
  std::ranges::transform(texts, ranks.begin(), [&](const std::string& text) {
    return std::ranges::lower_bound(trait.levels, text, comes_before) - trait.levels.begin();
  });
  for (Level& level : trait.values) {
    if (level != kNoLevel) level = ranks[level];
  }
  return trait;
}

/// 'Red' beside 'red' may be a slip, or a difference as between 'Aabb' and 'aabb'. A column of nothing but such
/// spellings holds genotypes.
void check_spellings(const Table& table, const CategoricalTrait& trait) {
  std::unordered_map<std::string, std::string_view> spellings;
  std::optional<std::pair<std::string_view, std::string_view>> clash;
  for (const std::string& level : trait.levels) {
    std::string plain = level.substr(0, level.find_last_not_of('.') + 1);
    std::ranges::transform(plain, plain.begin(), to_lower);
    const auto [entry, is_new] = spellings.try_emplace(std::move(plain), level);
    if (!is_new && !clash) clash = {entry->second, level};
  }
  if (!clash || spellings.size() == 1) return;
  throw Error(Place{table.source()},
              "column '{0}' has both '{1}' and '{2}'; spell them alike, or say --categorical '{0}' if they differ",
              printable(trait.name), printable(clash->first), printable(clash->second));
}

/// Names and notes would cost so many parameters that BIC finds one group.
ReadColumn guess_text_column(const Table& table, CategoricalTrait trait) {
  const std::size_t levels = trait.levels.size();
  const auto filled = trait.values.size() - static_cast<std::size_t>(std::ranges::count(trait.values, kNoLevel));
  if (levels > 2 && (levels == filled || (levels > kFewLevels && 2 * levels > filled))) {
    return Reason("of text that seldom repeats (--categorical keeps one)");
  }
  check_spellings(table, trait);
  return trait;
}

ReadColumn guess_numeric_column(ContinuousTrait trait) {
  const std::vector<double>& values = trait.values;
  const auto skips = [](double a, double b) { return b != a + 1; };
  if (values.size() >= kLeastCountedRows && std::ranges::adjacent_find(values, skips) == values.end()) {
    return Reason("of row numbers");
  }
  const std::vector<double> codes = distinct_values(values, kMostCodes);
  const auto filled = static_cast<std::size_t>(std::ranges::count_if(values, [](double x) { return !std::isnan(x); }));
  const bool are_codes = !codes.empty() && filled >= kRowsPerCode * codes.size() &&
                         std::ranges::all_of(codes, [](double code) { return code == std::floor(code); });
  if (codes.size() != 2 && !are_codes) return trait;
  CategoricalTrait coded{std::move(trait.name), {}, {}};
  for (const double code : codes) coded.levels.push_back(fmt::format("{}", code));
  for (const double value : values) {
    coded.values.push_back(std::isnan(value) ? kNoLevel
                                             : static_cast<Level>(std::ranges::find(codes, value) - codes.begin()));
  }
  return coded;
}

ReadColumn read_column(const Table& table, std::size_t column, std::size_t rows, Role role) {
  if (role == Role::excluded) return Reason();
  if (role == Role::names) return read_names(table, column, rows);
  if (role == Role::categorical || role == Role::groups) return text_trait(table, column, rows);
  const std::string& name = table.header()[column];
  std::optional<std::vector<double>> numbers = table.numbers(column);
  if (numbers) numbers->resize(rows);
  if (role == Role::guess) {
    return numbers ? guess_numeric_column({name, std::move(*numbers)})
                   : guess_text_column(table, text_trait(table, column, rows));
  }
  if (!numbers)
    throw Error(Place{table.source()}, "column '{}' cannot be continuous: it holds no numbers", printable(name));
  return ContinuousTrait{name, std::move(*numbers)};
}

/// Of several faults, that of the first column is reported, whichever thread finds one first.
std::vector<ReadColumn> read_columns(const Table& table, std::size_t rows, std::span<const Role> roles) {
  std::vector<ReadColumn> columns(table.columns());
  std::vector<std::exception_ptr> faults(table.columns());
  parallel_for(table.columns(), grain_for(20 * rows), [&](std::size_t column) {
    try {
      columns[column] = read_column(table, column, rows, roles[column]);
    } catch (const Error&) {
      faults[column] = std::current_exception();
    }
  });
  for (const std::exception_ptr& fault : faults) {
    if (fault) std::rethrow_exception(fault);
  }
  return columns;
}

/// Headers may be numbers, such as years or wavelengths, but not numbers like those below them.
void check_header(const Table& table, const TraitTable& traits) {
  constexpr double kLikelyDeviations = 5;
  const auto is_value = [&](const ContinuousTrait& trait) {
    std::string text = trait.name;
    std::ranges::replace(text, ',', '.');
    const std::optional<double> value = parse_real(text);
    return value && std::abs(spread_of(trait, all_rows(traits.rows())).z_score(*value)) < kLikelyDeviations;
  };
  if (2 * static_cast<std::size_t>(std::ranges::count_if(traits.continuous, is_value)) > traits.continuous.size()) {
    throw Error(Place{table.source()}, "the first row seems to hold values; add a header that names the columns");
  }
  Taxa headers;
  for (const std::string& name : table.header()) {
    if (!headers.add(name))
      throw Error(Place{table.source()}, "two columns are named '{}'; rename one", printable(name));
  }
}

}  // namespace

TraitData read_traits(const Table& table, const ColumnChoices& choices) {
  const std::vector<Role> roles = assign_roles(table, choices);
  TraitData data;
  const std::size_t rows = count_taxon_rows(table, roles, data.dropped_rows);
  std::vector<ReadColumn> columns = read_columns(table, rows, roles);
  for (std::size_t column = 0; column < columns.size(); ++column) {
    ReadColumn& read = columns[column];
    if (const auto* reason = std::get_if<Reason>(&read)) {
      if (!reason->empty()) note_dropped(data.dropped_columns, *reason, table.header()[column]);
    } else if (auto* continuous = std::get_if<ContinuousTrait>(&read)) {
      data.table.continuous.push_back(std::move(*continuous));
    } else if (roles[column] == Role::names) {
      data.table.taxa = std::get<std::vector<std::string>>(std::move(read));
    } else if (roles[column] == Role::groups) {
      data.given_groups = std::get<CategoricalTrait>(std::move(read));
    } else {
      data.table.categorical.push_back(std::get<CategoricalTrait>(std::move(read)));
    }
  }
  for (std::size_t row = data.table.rows(); row < rows; ++row) data.table.taxa.push_back(std::to_string(row + 1));
  check_header(table, data.table);
  drop_unusable(data, choices.complete_rows, table.source());
  return data;
}

}  // namespace treesel
