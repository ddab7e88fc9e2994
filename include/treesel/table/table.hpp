#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "treesel/core/input.hpp"

namespace treesel {

/// The cells of a CSV or TSV file as a spreadsheet saves it. Titles above the header, empty rows and empty columns
/// without a name are gone. There is at least one row and there are at least two columns.
class Table {
 public:
  explicit Table(Input input);

  /// The file's name.
  const std::string& source() const { return input_.name(); }
  std::size_t rows() const { return lines_.size(); }
  std::size_t columns() const { return header_.size(); }

  /// A column without a name is called "column N".
  const std::vector<std::string>& header() const { return header_; }
  bool is_named(std::size_t column) const { return is_named_[column]; }

  /// Without its quotes and the spaces around it.
  std::string_view cell(std::size_t row, std::size_t column) const {
    const Span span = cells_[column][row];
    return {input_.window().data() + span.offset, span.size};
  }

  /// Whether the cell is empty or says NA, N/A, #N/A, NaN, "?" or ".".
  bool is_missing(std::size_t row, std::size_t column) const;

  /// The row's line in the file.
  Place place(std::size_t row) const { return {source(), lines_[row]}; }

  /// The column's numbers, with NaN where a cell is missing; nothing if it is a column of words or is all missing.
  /// Decimal commas are understood. A word among numbers, or a number with two readings, is an `Error` that names the
  /// cell. Thread-safe.
  std::optional<std::vector<double>> numbers(std::size_t column) const;

 private:
  struct Span {
    std::uint32_t offset;
    std::uint32_t size;
  };

  void drop_empty_columns();
  bool has_decimal_commas() const;

  Input input_;
  char delimiter_ = ',';
  std::vector<std::string> header_;
  std::vector<bool> is_named_;
  std::vector<std::vector<Span>> cells_;  ///< By column, then row.
  std::vector<std::uint32_t> lines_;
};

}  // namespace treesel
