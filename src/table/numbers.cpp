#include "table/numbers.hpp"

#include <cmath>
#include <limits>

#include "treesel/core/scan.hpp"
#include "treesel/core/text.hpp"
#include "treesel/table/table.hpp"

namespace treesel {
namespace {

/// Whether `text` is like 12,345,678, with `separator` for the comma.
bool is_grouped(std::string_view text, char separator) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.size() < 5 || text.size() % 4 == 0 || text[0] == '0') return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text.size() - i) % 4 == 0 ? text[i] != separator : !is_digit(text[i])) return false;
  }
  return true;
}

/// With ASCII for the typographer's minus and the no-break spaces.
std::string in_ascii(std::string_view text) {
  std::string plain(text);
  for (const auto& [from, to] : {std::pair{"\u2212", "-"}, {"\u00a0", " "}, {"\u202f", " "}, {"\u2019", "'"}}) {
    for (std::size_t at = 0; (at = plain.find(from, at)) != std::string::npos;) {
      plain.replace(at, std::string_view(from).size(), to);
    }
  }
  return plain;
}

/// Reads 1,5 and 1,234.5 and 1.234,5 and 1 234.
std::optional<Number> parse_local_number(std::string_view written) {
  constexpr std::size_t kLongest = 64;
  if (written.size() > kLongest || !is_digit(written.back())) return std::nullopt;
  std::string text = in_ascii(written);
  std::size_t mark = text.find_last_of(".,");
  if (mark != std::string::npos && text.find(text[mark]) != mark) mark = std::string::npos;
  Number number{0, mark == std::string::npos ? '\0' : text[mark]};
  number.ambiguous = is_grouped(text, number.mark);
  std::string whole = text.substr(0, mark);
  for (const char separator : {',', '.', ' ', '\''}) {
    if (is_grouped(whole, separator)) std::erase(whole, separator);
  }
  const auto value = parse_real(mark == std::string::npos ? whole : whole + '.' + text.substr(mark + 1));
  if (!value) return std::nullopt;
  number.value = *value;
  return number;
}

/// What the cells of one column show. Rows are the first of their kind.
struct Evidence {
  std::size_t numbers = 0;
  std::size_t words = 0;
  std::size_t word_row = 0;
  bool clear_point = false;
  bool clear_comma = false;
  std::optional<std::size_t> unclear_point_row;
  std::optional<std::size_t> unclear_comma_row;

  void add(const std::optional<Number>& number, std::size_t row) {
    if (!number) {
      if (words++ == 0) word_row = row;
      return;
    }
    ++numbers;
    if (number->mark == 0) return;
    auto& unclear_row = number->mark == '.' ? unclear_point_row : unclear_comma_row;
    if (!number->ambiguous) {
      (number->mark == '.' ? clear_point : clear_comma) = true;
    } else if (!unclear_row) {
      unclear_row = row;
    }
  }
};

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
  if (text.empty() || is_letter(text.front())) return std::nullopt;
  const auto value = parse_real(text);
  if (!value) return parse_local_number(text);
  if (!std::isfinite(*value)) return std::nullopt;
  if (text.find('.') == std::string_view::npos) return Number{*value};
  return Number{*value, '.', is_grouped(text, '.')};
}

/// Semicolons part the cells where commas are decimal; elsewhere a number such as 1,5 must show it.
bool Table::has_decimal_commas() const {
  constexpr std::size_t kCells = 20'000;
  Evidence evidence;
  for (std::size_t i = 0; i < std::min(kCells, rows() * columns()); ++i) {
    evidence.add(parse_number(cell(i / columns(), i % columns())), 0);
  }
  return evidence.clear_comma || (delimiter_ == ';' && !evidence.clear_point && evidence.unclear_comma_row);
}

std::optional<std::vector<double>> Table::numbers(std::size_t column) const {
  std::vector<double> values(rows(), std::numeric_limits<double>::quiet_NaN());
  Evidence evidence;
  for (std::size_t row = 0; row < rows(); ++row) {
    if (is_missing(row, column)) continue;
    const auto number = parse_number(cell(row, column));
    evidence.add(number, row);
    if (number) values[row] = number->value;
  }
  if (evidence.numbers <= evidence.words) return std::nullopt;

  const auto refuse = [&](std::size_t row, std::string_view why) {
    return Error(place(row), "column '{}' has '{}' in the row '{}', {}", printable(header_[column]),
                 snippet(cell(row, column)), snippet(cell(row, 0)), why);
  };
  if (evidence.words > 0) {
    throw refuse(evidence.word_row, "but its other cells are numbers; write a number, or NA for a missing value");
  }
  if (evidence.unclear_comma_row && (evidence.clear_point || (!evidence.clear_comma && !has_decimal_commas()))) {
    throw refuse(*evidence.unclear_comma_row,
                 "where the comma may be decimal or set off thousands; save the numbers without thousands separators, "
                 "or with decimal points");
  }
  if (evidence.unclear_point_row && !evidence.clear_point && (evidence.unclear_comma_row || has_decimal_commas())) {
    throw refuse(*evidence.unclear_point_row,
                 "where the point may set off thousands, as other cells have decimal commas; save the numbers without "
                 "thousands separators");
  }
  return values;
}

}  // namespace treesel
