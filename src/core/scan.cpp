#include "treesel/core/scan.hpp"

#include <charconv>
#include <cstdint>

#include "treesel/core/text.hpp"

namespace treesel {

std::optional<std::size_t> parse_count(std::string_view text) {
  if (!is_digits(text)) return std::nullopt;
  std::size_t count = SIZE_MAX;
  std::from_chars(text.data(), text.data() + text.size(), count);
  return count;
}

std::optional<double> parse_real(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string snippet(std::string_view text) {
  constexpr std::size_t kShown = 40;
  const std::string_view line = trimmed(take_line(text));
  if (line.size() <= kShown) return printable(line);
  std::size_t size = kShown;
  while (size > 0 && (line[size] & 0xc0) == 0x80) --size;  // Not inside a UTF-8 character.
  return printable(line.substr(0, size)) + "...";
}

}  // namespace treesel
