#include "table/records.hpp"

#include "treesel/core/limits.hpp"
#include "treesel/core/scan.hpp"

namespace treesel {
namespace {

/// Also takes off no-break spaces, which come with text pasted from the web.
std::string_view without_padding(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
  cell = trimmed(cell);
  while (cell.ends_with(kNoBreakSpace)) cell = trimmed(cell.substr(0, cell.size() - kNoBreakSpace.size()));
  while (cell.starts_with(kNoBreakSpace)) cell = trimmed(cell.substr(kNoBreakSpace.size()));
  return cell;
}

}  // namespace

bool Records::next() {
  if (rest_.empty()) return false;
  cells_.clear();
  line_ = next_line_++;
  for (char end = delimiter_; end == delimiter_;) {
    if (cells_.size() == kMaxColumns) throw Error(place(), "this row is past the limit of {} columns", kMaxColumns);
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    cells_.push_back(without_padding(rest_.starts_with('"') ? quoted_cell() : plain_cell()));
    if (rest_.empty()) break;
    end = rest_.front();
    rest_.remove_prefix(1);
  }
  return true;
}

std::string_view Records::plain_cell() {
  std::size_t size = 0;
  while (size < rest_.size() && rest_[size] != delimiter_ && rest_[size] != '\n') ++size;
  const std::string_view cell = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return cell;
}

std::string_view Records::quoted_cell() {
  const std::string_view start = rest_;
  std::size_t close = 1;
  while ((close = start.find('"', close)) != std::string_view::npos && start.substr(close).starts_with("\"\""))
    close += 2;
  if (close == std::string_view::npos) {
    if (writable_ == nullptr) return plain_cell();
    throw Error(place(), "the quote that opens '{}' is never closed", snippet(start));
  }
  const std::string_view inside = start.substr(1, close - 1);
  rest_.remove_prefix(close + 1);
  const bool has_more = !trimmed(plain_cell()).empty();
  if (writable_ == nullptr) return inside;
  if (has_more) {
    throw Error(place(), "text follows the closing quote of '{}'; write a quote inside a cell as \"\"", snippet(start));
  }
  char* const cell = writable_ + (inside.data() - text_.text.data());
  std::size_t size = 0;
  for (std::size_t i = 0; i < inside.size(); ++i) {
    const char c = inside[i];
    cell[size++] = c;
    i += c == '"';
    next_line_ += c == '\n';
  }
  return {cell, size};
}

}  // namespace treesel
