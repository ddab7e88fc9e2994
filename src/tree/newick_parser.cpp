#include "tree/newick_parser.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "treesel/core/limits.hpp"
#include "treesel/core/text.hpp"

namespace treesel {
namespace {

/// The number of digits at the start of `text`, taken eight at a time.
std::size_t leading_digits(std::string_view text) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  std::size_t count = 0;
  for (; std::endian::native == std::endian::little && count + 8 <= text.size(); count += 8) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, text.data() + count, 8);
    bytes ^= kOnes * '0';
    const std::uint64_t above_nine = ((bytes + kOnes * (0x80 - 10)) | bytes) & (kOnes * 0x80);
    if (above_nine != 0) return count + static_cast<std::size_t>(std::countr_zero(above_nine)) / 8;
  }
  while (count < text.size() && is_digit(text[count])) ++count;
  return count;
}

/// The size of the word at the start of `text` if it is like 0.123, as nearly all lengths are; otherwise 0.
std::size_t plain_decimal_size(std::string_view text) {
  if (text.size() < 3 || !is_digit(text[0]) || text[1] != '.') return 0;
  const std::size_t size = 2 + leading_digits(text.substr(2));
  return size < text.size() && kNewickEnds.has(text[size]) ? size : 0;
}

/// PAML marks branches and clades with #1 and $1.
bool starts_with_mark(std::string_view text) {
  return text.size() > 1 && (text[0] == '#' || text[0] == '$') && (is_digit(text[1]) || text[1] == ' ');
}

class Parser {
 public:
  Parser(Tokenizer tokens, bool lengths, std::size_t expected_leaves)
      : tokens_(std::move(tokens)), lengths_(lengths), builder_(expected_leaves) {}

  /// `taxon_of(name, position)` numbers each tip, or gives `kNoTaxon` to abandon the tree.
  template <class TaxonOf>
  std::optional<ParsedTree> parse(const TaxonOf& taxon_of) && {
    if (tokens_.peek() != '(') tokens_.expected("a tree, which starts with '('");
    start_ = tokens_.position();
    std::vector<std::uint32_t> outer;  // The children so far of each open node but the innermost.
    std::uint32_t children = 0;
    for (;;) {
      while (tokens_.accept('(')) {
        if (outer.size() == kMaxTaxa) throw Error(here(), "the tree is nested past the limit of {} levels", kMaxTaxa);
        outer.push_back(std::exchange(children, 0));
      }
      const char* position = tokens_.position();
      const std::string_view name = label();
      if (name.empty()) fail("the name of a tip");
      const TaxonId taxon = taxon_of(name, position);
      if (taxon == kNoTaxon) return std::nullopt;
      builder_.add_leaf(taxon);
      for (length(), ++children; !tokens_.accept(','); length(), ++children) {
        if (!tokens_.accept(')')) fail("',' or ')'");
        builder_.join(children);
        children = outer.back();
        outer.pop_back();
        if (outer.empty()) return finish();
        label();
      }
    }
  }

 private:
  Place here() const { return tokens_.place(tokens_.position()); }

  [[noreturn]] void fail(std::string_view wanted) {
    if (tokens_.at_end()) {
      throw Error(here(), "the tree that starts on line {} is cut off: the text ends before its last ')'",
                  tokens_.place(start_).line);
    }
    if (tokens_.peek() == ';') throw Error(here(), "the tree ends with a '(' that is not closed");
    tokens_.expected(wanted);
  }

  /// A label, or nothing. Words on one line are one label: people leave out the quotes around Homo sapiens.
  std::string_view label() {
    const char first = tokens_.peek();
    if (kNewickEnds.has(first)) return {};
    std::string_view text = tokens_.word(kNewickEnds);
    while (tokens_.rest().starts_with(' ')) {
      std::string_view next = tokens_.rest();
      next.remove_prefix(std::min(next.find_first_not_of(' '), next.size()));
      if (starts_with_mark(next)) return skip_mark(), text;
      if (next.empty() || kNewickEnds.has(next[0]) || Tokenizer::is_quote(first) || Tokenizer::is_quote(next[0])) break;
      tokens_.word(kNewickEnds);
      text = {text.data(), static_cast<std::size_t>(tokens_.position() - text.data())};
    }
    return text;
  }

  void skip_mark() {
    const std::string_view rest = tokens_.rest();
    tokens_.advance(std::min(rest.find_first_not_of("#$ 0123456789."), rest.size()));
  }

  void length() {
    if (!tokens_.accept(':')) return;
    const std::size_t size = plain_decimal_size(tokens_.rest());
    if (size > 0 && !lengths_) {
      tokens_.advance(size);
    } else {
      convert_length(size);
    }
    if (tokens_.peek() == '#' || tokens_.peek() == '$') skip_mark();
  }

  void convert_length(std::size_t known_size) {
    std::string_view number = tokens_.rest().substr(0, known_size);
    tokens_.advance(known_size);
    if (number.empty()) number = tokens_.word(kNewickEnds);
    if (number.empty()) return;
    const auto value = parse_real(number);
    if (!value && tokens_.at_end()) fail("a branch length");
    if (!value) {
      throw Error(tokens_.place(tokens_.position() - number.size()),
                  "the branch length '{}' is not a number; a name with ':' in it needs quotes", snippet(number));
    }
    if (lengths_ && std::isfinite(*value)) builder_.add_length(*value);
  }

  ParsedTree finish() {
    std::string root_label(label());
    length();
    if (tokens_.peek() == ')' || tokens_.peek() == ',') throw Error(here(), "the tree has more ')' than '('");
    tokens_.accept(';');
    if (!tokens_.at_end()) tokens_.expected("the ';' that ends the tree");
    return {std::move(builder_).finish(), std::move(root_label)};
  }

  Tokenizer tokens_;
  bool lengths_;
  TreeBuilder builder_;
  const char* start_ = nullptr;
};

}  // namespace

ParsedTree parse_tree(Tokenizer tokens, Taxa& tips, bool lengths) {
  std::vector<bool> seen(tips.size());
  const auto taxon_of = [&](std::string_view name, const char* position) {
    if (name.size() > kMaxNameBytes) {
      throw Error(tokens.place(position), "the name '{}' is past the limit of {} bytes", snippet(name), kMaxNameBytes);
    }
    if (tips.size() > kMaxTaxa) throw Error(tokens.place(position), "the tree is past the limit of {} tips", kMaxTaxa);
    if (const auto added = tips.add(name)) return seen.push_back(true), *added;
    const TaxonId taxon = tips.find(name).value_or(0);
    if (seen[taxon])
      throw Error(tokens.place(position), "the tip '{}' is named twice; {}", printable(name), kTwiceHint);
    seen[taxon] = true;
    return taxon;
  };
  return Parser(tokens, lengths, tips.size()).parse(taxon_of).value_or(ParsedTree{});
}

std::optional<ParsedTree> parse_tree_on(Tokenizer tokens, const Taxa& tips, bool lengths) {
  // Each tip takes a name and a comma. Without this, many small trees would each pay for the room of a large one.
  if (tokens.rest().size() < 2 * tips.size()) return std::nullopt;
  std::vector<std::uint8_t> seen(tips.size());
  const auto taxon_of = [&](std::string_view name, const char*) {
    const TaxonId taxon = tips.find(name).value_or(kNoTaxon);
    return taxon == kNoTaxon || std::exchange(seen[taxon], 1) == 1 ? kNoTaxon : taxon;
  };
  auto parsed = Parser(std::move(tokens), lengths, tips.size()).parse(taxon_of);
  if (parsed && parsed->tree.leaf_count() != tips.size()) return std::nullopt;
  return parsed;
}

}  // namespace treesel
