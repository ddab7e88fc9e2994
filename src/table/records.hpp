#pragma once

#include <string_view>
#include <vector>

#include "treesel/core/input.hpp"

namespace treesel {

/// Splits delimited text into records, as RFC 4180 describes. As in spreadsheets, a quote is special only at the start
/// of a cell.
class Records {
 public:
  /// `writable` is the start of `text`, in which doubled quotes are then undone in place. If it is null they stay, and
  /// a stray quote is no error: that is for trying out a delimiter.
  Records(const Excerpt& text, char delimiter, char* writable)
      : text_(text), rest_(text.text), delimiter_(delimiter), writable_(writable) {}

  /// Moves to the next record; false at the end.
  bool next();

  /// Without quotes and the blanks around them.
  const std::vector<std::string_view>& cells() const { return cells_; }

  /// Where the record starts.
  Place place() const { return {text_.start.source, line_}; }

 private:
  std::string_view plain_cell();
  std::string_view quoted_cell();

  Excerpt text_;
  std::string_view rest_;
  char delimiter_;
  char* writable_;
  std::size_t line_ = 0;
  std::size_t next_line_ = 1;
  std::vector<std::string_view> cells_;
};

}  // namespace treesel
