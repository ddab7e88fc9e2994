// Wording shared by messages and reports.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace treesel {

/// "1 tree", "3 trees". `plural` is for nouns that do not just take an s.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

/// "'a', 'b', 'c' and 7 more".
std::string some_of(std::span<const std::string> names, std::size_t shown = 5);

/// `text` with its control characters spelled as escapes, so that it cannot break a row or command a terminal.
std::string printable(std::string_view text);

/// `text` with each letter and its accents as one character (Unicode's NFC). What is not UTF-8 stays as it is.
std::string composed(std::string_view text);

}  // namespace treesel
