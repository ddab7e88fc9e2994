#pragma once

#include <optional>
#include <string_view>

namespace treesel {

/// A number as people in any country write it.
struct Number {
  double value;
  char mark = 0;           ///< Its decimal point or comma, if it has one.
  bool ambiguous = false;  ///< The mark may instead set off thousands, as in 1,234.
};

/// Nothing for a word, and for a value that is not finite.
std::optional<Number> parse_number(std::string_view text);

}  // namespace treesel
