#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace treesel {

/// A measured value. Text shows `decimals` places; JSON has it in full. NaN and infinities are missing values.
struct Real {
  double value;
  int decimals;
};

/// A value that was not computed or does not apply: `NA` in text, null in JSON.
struct NotAvailable {};

using Cell = std::variant<NotAvailable, std::int64_t, Real, std::string>;

/// A count or a position as a cell.
inline Cell whole(std::size_t value) { return static_cast<std::int64_t>(value); }

/// A column computes its cells when asked, from several threads at once, so a table holds no copy of the results.
struct Column {
  std::string name;
  std::function<Cell(std::size_t row)> cell;
};

struct ResultTable {
  std::size_t rows = 0;
  std::vector<Column> columns;
};

/// Appends the cell as text on one line.
void append_cell(std::string& text, const Cell& cell);

/// Appends the cell and a tab. Text that holds a double quote is quoted, as R and spreadsheets expect.
void append_tsv_field(std::string& text, const Cell& cell);

/// Appends the table aligned for reading, with text to the left and numbers to the right.
void append_aligned(std::string& text, const ResultTable& table);

}  // namespace treesel
