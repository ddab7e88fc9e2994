#pragma once

#include <array>
#include <string>
#include <string_view>

#include "treesel/core/input.hpp"
#include "treesel/core/scan.hpp"

namespace treesel {

/// The bytes that end a word that is not quoted: blanks, the start of a comment, and some punctuation.
class WordEnds {
 public:
  explicit constexpr WordEnds(std::string_view punctuation) {
    for (const char c : std::string_view(" \t\n\v\f\r[")) ends_[static_cast<unsigned char>(c)] = true;
    for (const char c : punctuation) ends_[static_cast<unsigned char>(c)] = true;
  }
  constexpr bool has(char c) const { return ends_[static_cast<unsigned char>(c)]; }

 private:
  std::array<bool, 256> ends_{};
};

// Far less than the punctuation of the NEXUS standard, because real names hold the rest: hCoV-19/x/2020, gi|1|gb.
inline constexpr WordEnds kNewickEnds{"(),:;"};
inline constexpr WordEnds kCommandEnds{"=,;"};
inline constexpr WordEnds kNameEnds{",;"};

/// The words and punctuation of Newick and NEXUS (Maddison, Swofford & Maddison 1997). Blanks and comments, which
/// nest, may stand between any two. A quote is special only at the start of a word, so O'Brien needs none.
/// Underscores stay as they are.
class Tokenizer {
 public:
  /// Reads `text`, which is part of `whole`.
  Tokenizer(const Excerpt& whole, std::string_view text)
      : whole_(whole), next_(text.data()), end_(text.data() + text.size()) {}
  explicit Tokenizer(const Excerpt& whole) : Tokenizer(whole, whole.text) {}

  /// Moves to the next token and returns its first byte, or 0 at the end.
  char peek() {
    if (next_ != end_ && *next_ > ' ' && *next_ != '[') return *next_;
    skip_blanks_and_comments();
    return next_ == end_ ? '\0' : *next_;
  }

  bool at_end() { return peek() == '\0' && next_ == end_; }

  /// Like `peek()`, but stops at the end of the line, and is false there. A newline inside a comment does not count.
  bool line_goes_on();

  /// Takes the next token if it is `punctuation`.
  bool accept(char punctuation) {
    if (peek() != punctuation) return false;
    ++next_;
    return true;
  }

  /// Takes a word, without its quotes; empty if punctuation or the end is next. Valid until the next word is taken.
  std::string_view word(const WordEnds& ends = kCommandEnds) {
    if (is_quote(peek())) return quoted_word();
    const char* begin = next_;
    const char* end = begin;
    while (end != end_ && !ends.has(*end)) ++end;
    next_ = end;
    return {begin, static_cast<std::size_t>(end - begin)};
  }

  /// Takes the next word if it is `keyword`, which is given in lower case and may be written in any.
  bool accept(std::string_view keyword);

  /// Moves past the next ';', or to the end.
  void skip_statement();

  /// The raw text from here on, and a step over some of it.
  std::string_view rest() const { return {next_, static_cast<std::size_t>(end_ - next_)}; }
  void advance(std::size_t bytes) { next_ += bytes; }

  const char* position() const { return next_; }
  Place place(const char* at) const { return whole_.place(at); }

  /// Throws an error which says that `wanted` should have come next, and what did.
  [[noreturn]] void expected(std::string_view wanted);

  static constexpr bool is_quote(char c) { return c == '\'' || c == '"'; }

 private:
  void skip_blanks_and_comments();
  void skip_comment();
  std::string_view quoted_word();

  Excerpt whole_;
  const char* next_;
  const char* end_;
  std::string unquoted_;
};

/// The position just past the first ';' that is outside quotes and comments, or `npos`.
std::size_t statement_end(std::string_view text);

}  // namespace treesel
