#include "treesel/core/tokenizer.hpp"

namespace treesel {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

/// The position just past the comment that opens at `open`, or `kNone`.
std::size_t comment_end(std::string_view text, std::size_t open) {
  std::size_t depth = 1;
  for (std::size_t i = open; (i = find_any(text, i + 1, {'[', ']', ']', ']'})) < text.size();) {
    if (text[i] == '[') {
      ++depth;
    } else if (--depth == 0) {
      return i + 1;
    }
  }
  return kNone;
}

/// The position just past the quoted word that opens at `open`, or `kNone`. A doubled quote stands for one.
std::size_t quote_end(std::string_view text, std::size_t open) {
  const char quote = text[open];
  for (std::size_t i = open + 1; (i = text.find(quote, i)) != kNone; i += 2) {
    if (i + 1 == text.size() || text[i + 1] != quote) return i + 1;
  }
  return kNone;
}

}  // namespace

std::size_t statement_end(std::string_view text) {
  static constexpr WordEnds kBeforeWord{"(),:=]"};
  for (std::size_t i = 0; i != kNone && (i = find_any(text, i, {';', '[', '\'', '"'})) < text.size();) {
    if (text[i] == ';') return i + 1;
    if (text[i] == '[') {
      i = comment_end(text, i);
    } else {
      i = i == 0 || kBeforeWord.has(text[i - 1]) ? quote_end(text, i) : i + 1;
    }
  }
  return kNone;
}

void Tokenizer::skip_comment() {
  const std::size_t size = comment_end(rest(), 0);
  if (size == kNone) throw Error(place(next_), "this comment's '[' is never closed; is the file cut off?");
  next_ += size;
}

void Tokenizer::skip_blanks_and_comments() {
  for (;; skip_comment()) {
    while (next_ != end_ && is_blank(*next_)) ++next_;
    if (next_ == end_ || *next_ != '[') return;
  }
}

bool Tokenizer::line_goes_on() {
  for (;; skip_comment()) {
    while (next_ != end_ && is_blank(*next_) && *next_ != '\n') ++next_;
    if (next_ == end_ || *next_ != '[') return next_ != end_ && *next_ != '\n';
  }
}

std::string_view Tokenizer::quoted_word() {
  const char quote = *next_;
  const std::size_t size = quote_end(rest(), 0);
  if (size == kNone) throw Error(place(next_), "this quote ({}) is never closed; is the file cut off?", quote);
  const std::string_view inside(next_ + 1, size - 2);
  next_ += size;
  if (inside.find(quote) == kNone) return inside;
  unquoted_.clear();
  for (std::size_t i = 0; i < inside.size(); i += inside[i] == quote ? 2 : 1) unquoted_ += inside[i];
  return unquoted_;
}

bool Tokenizer::accept(std::string_view keyword) {
  peek();
  const std::string_view text = rest();
  if (!is_word(text.substr(0, keyword.size()), keyword)) return false;
  if (text.size() > keyword.size() && !kCommandEnds.has(text[keyword.size()])) return false;
  next_ += keyword.size();
  return true;
}

void Tokenizer::skip_statement() { next_ += std::min(statement_end(rest()), rest().size()); }

void Tokenizer::expected(std::string_view wanted) {
  if (at_end()) throw Error(place(next_), "expected {}, but the text ends; is the file cut off?", wanted);
  throw Error(place(next_), "expected {}, but found '{}'", wanted, snippet(rest()));
}

}  // namespace treesel
