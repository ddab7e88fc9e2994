// Small steps through text that all the readers take. None depends on the locale.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace treesel {

constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

inline bool is_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

/// Whether `text`, in any case, is `lower`.
inline bool is_word(std::string_view text, std::string_view lower) {
  return std::ranges::equal(text, lower, {}, to_lower);
}

constexpr std::string_view trimmed_front(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return trimmed_front(text);
}

/// Removes a line from `text` and returns it without its newline.
constexpr std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Removes blanks and then a word from `text`, and returns the word.
constexpr std::string_view take_word(std::string_view& text) {
  text = trimmed_front(text);
  std::size_t size = 0;
  while (size < text.size() && !is_blank(text[size])) ++size;
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

/// The value of a run of digits, or `SIZE_MAX` if it is too large; nothing for any other text.
std::optional<std::size_t> parse_count(std::string_view text);

/// The value of a whole decimal number, with an optional sign and exponent, or of "nan" or "inf".
std::optional<double> parse_real(std::string_view text);

/// The start of `text`'s first line, made safe and short enough for a message.
std::string snippet(std::string_view text);

std::size_t count_newlines(std::string_view text);

/// The position of the first of `bytes` at or after `from`, or the size of `text`.
std::size_t find_any(std::string_view text, std::size_t from, std::array<char, 4> bytes);

}  // namespace treesel
