#include "treesel/table/labels.hpp"

#include <algorithm>
#include <cmath>

#include "table/numbers.hpp"
#include "treesel/core/log.hpp"
#include "treesel/core/names.hpp"
#include "treesel/core/scan.hpp"
#include "treesel/core/text.hpp"

namespace treesel {
namespace {

constexpr std::size_t kNoRow = SIZE_MAX;

Taxa distinct_cells(const Table& table, std::size_t column) {
  Taxa cells;
  for (std::size_t row = 0; row < table.rows(); ++row) cells.add(table.cell(row, column));
  return cells;
}

/// The first column that names a taxon. It need not be the table's first, which R and pandas fill with row numbers.
std::size_t find_name_column(const Table& table, const Taxa& taxa) {
  for (std::size_t column = 0; column < table.columns(); ++column) {
    const NameMatch match = match_names(distinct_cells(table, column).names(), taxa);
    if (std::ranges::any_of(match.taxa, [](TaxonId taxon) { return taxon != kNoTaxon; })) return column;
  }
  return 0;
}

Taxa row_names(const Table& table, std::size_t column) {
  Taxa names;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string_view name = table.cell(row, column);
    if (name.empty())
      throw Error(table.place(row),
                  "this row has no name in '{}'; name its taxon, or remove it if it holds units or notes",
                  printable(table.header()[column]));
    if (names.add(name)) continue;
    throw Error(table.place(row), "'{}' is named twice, here and on line {}; keep one row for each taxon",
                printable(name), table.place(names.find(name).value_or(0)).line);
  }
  return names;
}

void require_header(const Table& table, std::size_t name_column, const std::vector<std::string>& taxa_without_row) {
  Taxa heading;
  heading.add(table.header()[name_column]);
  const NameMatch match = match_names(taxa_without_row, heading);
  if (std::ranges::find(match.taxa, 0) == match.taxa.end()) return;
  throw Error(Place{table.source()},
              "the first row is that of the taxon '{}'; add a header above it, such as 'taxon,group'",
              printable(heading.name(0)));
}

/// Each taxon's row, or `kNoRow`.
std::vector<std::size_t> match_rows(const Table& table, std::size_t name_column, const Taxa& taxa, bool prune) {
  const Taxa names = row_names(table, name_column);
  const NameMatch match = match_names(names.names(), taxa);
  std::vector<std::size_t> rows(taxa.size(), kNoRow);
  for (std::size_t row = 0; row < names.size(); ++row) {
    if (match.taxa[row] != kNoTaxon) rows[match.taxa[row]] = row;
  }
  const auto [extra, absent] = unmatched(names.names(), "the table", taxa, "the other files", match.taxa);
  require_header(table, name_column, absent.names);
  if (!extra.names.empty() && !absent.names.empty() && (!prune || absent.names.size() == taxa.size())) {
    throw Error(Place{table.source()},
                "the table's names do not match the taxa{}\n  Mend the names, remove the extra rows, or with trees use "
                "--prune to ignore them.",
                describe_mismatch(extra, absent));
  }
  if (!match.note.empty()) log::info("{}: {}", table.source(), match.note);
  if (!extra.names.empty()) log::warn("{}: ignoring the rows of other taxa: {}", table.source(), some_of(extra.names));
  if (!absent.names.empty()) log::warn("{}: no row, and so no label, for {}", table.source(), some_of(absent.names));
  return rows;
}

/// A slip of the hand would quietly make a group of its own: one word among numbers, or a label spelled in two ways.
void refuse_slips(const LabelColumn& labels) {
  const auto refuse = [&](std::size_t label, std::string_view why) {
    return Error(Place{labels.source, labels.lines[label]}, "column '{}' has '{}', {}", printable(labels.name),
                 snippet(labels.texts[label]), why);
  };
  std::vector<std::size_t> words;
  Taxa spellings;
  for (std::size_t label = 0; label < labels.texts.size(); ++label) {
    std::string plain = labels.texts[label];
    const auto number = parse_number(plain);
    if (!number) words.push_back(label);
    // Only whole numbers are respelled, as 4.1 and 4.10 are two lineages; and only words, as a and A are two alleles.
    if (number && !number->ambiguous && number->value == std::floor(number->value) && std::abs(number->value) < 1e9) {
      plain = fmt::format("{}", number->value);
    } else if (plain.size() > 2) {
      std::ranges::transform(plain, plain.begin(), to_lower);
    }
    if (spellings.add(plain)) continue;
    const std::string& other = labels.texts[spellings.find(plain).value_or(0)];
    throw refuse(label,
                 fmt::format("and also '{}'; spell one group in one way, or name two groups apart", snippet(other)));
  }
  if (words.size() == 1 && labels.texts.size() > 2 && std::ranges::count(labels.groups, words.front()) == 1) {
    throw refuse(words.front(), "but its other cells are numbers; write a number, or NA for no label");
  }
}

LabelColumn read_column(const Table& table, std::size_t column, std::span<const std::size_t> rows) {
  LabelColumn labels{.name = table.header()[column], .groups = {}, .texts = {}, .source = table.source(), .lines = {}};
  Taxa texts;
  for (const std::size_t row : rows) {
    const bool has_label = row != kNoRow && !table.is_missing(row, column);
    const std::string text = has_label ? composed(table.cell(row, column)) : "";
    if (has_label && texts.add(text)) labels.lines.push_back(table.place(row).line);
    labels.groups.push_back(has_label ? texts.find(text).value_or(0) : kNoLabel);
  }
  labels.texts.assign(texts.names().begin(), texts.names().end());
  refuse_slips(labels);
  return labels;
}

}  // namespace

std::vector<double> LabelColumn::numbers() const {
  std::vector<double> values;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const auto number = parse_number(texts[i]);
    if (!number || (number->ambiguous && number->mark == ',')) {
      throw Error(Place{source, lines[i]},
                  "column '{}' has the label '{}', but the given numbering needs plain numbers", printable(name),
                  snippet(texts[i]));
    }
    values.push_back(number->value);
  }
  return values;
}

std::vector<LabelColumn> read_labels(const Table& table, const Taxa& taxa, bool prune) {
  const std::size_t name_column = find_name_column(table, taxa);
  const std::vector<std::size_t> rows = match_rows(table, name_column, taxa, prune);
  std::vector<LabelColumn> columns;
  Taxa headings;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    if (column == name_column || (column < name_column && !table.is_named(column))) continue;
    LabelColumn labels = read_column(table, column, rows);
    if (!headings.add(labels.name)) {
      throw Error(Place{table.source()}, "two columns are named '{}'; rename one", printable(labels.name));
    }
    if (labels.texts.empty()) {
      log::warn("{}: ignoring column '{}', which has no labels", table.source(), printable(labels.name));
    } else {
      columns.push_back(std::move(labels));
    }
  }
  if (columns.empty()) throw Error(Place{table.source()}, "the table has no labels beside the names");
  return columns;
}

}  // namespace treesel
