#include "treesel/core/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace treesel {

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

std::string some_of(std::span<const std::string> names, std::size_t shown) {
  std::string text;
  for (const std::string& name : names.first(std::min(shown, names.size()))) {
    text += fmt::format("{}'{}'", text.empty() ? "" : ", ", printable(name));
  }
  if (names.size() > shown) text += fmt::format(" and {} more", names.size() - shown);
  return text;
}

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20 || byte == 0x7f) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += c;
    }
  }
  return result;
}

}  // namespace treesel
