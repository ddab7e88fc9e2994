#include "treesel/report/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "treesel/core/text.hpp"

namespace treesel {
namespace {

void append_real(std::string& text, Real real) {
  if (!std::isfinite(real.value)) {
    text += "NA";
    return;
  }
  std::array<char, 400> digits;  // Room for the largest double.
  const char* end =
      std::to_chars(digits.begin(), digits.end(), real.value, std::chars_format::fixed, real.decimals).ptr;
  std::string_view number(digits.data(), static_cast<std::size_t>(end - digits.data()));
  if (number.find_first_not_of("-0.") == std::string_view::npos && number[0] == '-') number.remove_prefix(1);
  text += number;
}

/// The number of UTF-8 characters.
std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xc0) != 0x80; }));
}

}  // namespace

void append_cell(std::string& text, const Cell& cell) {
  if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
    const fmt::format_int digits(*integer);
    text.append(digits.data(), digits.size());
  } else if (const auto* real = std::get_if<Real>(&cell)) {
    append_real(text, *real);
  } else if (const auto* words = std::get_if<std::string>(&cell)) {
    text += printable(*words);
  } else {
    text += "NA";
  }
}

void append_tsv_field(std::string& text, const Cell& cell) {
  const auto* words = std::get_if<std::string>(&cell);
  if (words != nullptr && words->find('"') != std::string::npos) {
    text += '"';
    for (const char c : printable(*words)) text.append(c == '"' ? 2 : 1, c);
    text += '"';
  } else {
    append_cell(text, cell);
  }
  text += '\t';
}

void append_aligned(std::string& text, const ResultTable& table) {
  std::vector<std::string> lines(table.rows + 1);
  std::vector<std::string> cells(lines.size());
  for (const Column& column : table.columns) {
    bool is_text = false;
    cells[0] = printable(column.name);
    std::size_t width = width_of(cells[0]);
    for (std::size_t row = 0; row < table.rows; ++row) {
      const Cell cell = column.cell(row);
      is_text |= std::holds_alternative<std::string>(cell);
      cells[row + 1].clear();
      append_cell(cells[row + 1], cell);
      width = std::max(width, width_of(cells[row + 1]));
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::size_t padding = width - width_of(cells[i]);
      lines[i].append(is_text ? 0 : padding, ' ').append(cells[i]).append(is_text ? padding + 2 : 2, ' ');
    }
  }
  for (const std::string& line : lines) text.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
}

}  // namespace treesel
