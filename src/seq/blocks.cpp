// Clustal, Stockholm and MEGA: blocks of lines that each start with a name.
#include "seq/blocks.hpp"

#include "treesel/core/text.hpp"
#include "treesel/core/tokenizer.hpp"

namespace treesel {
namespace {

/// Takes a line of a name and residues.
void take_named_line(std::string_view line, NamedRows& named, Layout& layout) {
  const std::string_view name = take_word(line);
  layout.rows[named.row(name, name.data())].pieces.push_back(line);
}

void read_mega_format(Tokenizer& tokens, const Excerpt& text, Layout& layout) {
  while (!tokens.accept(';')) {
    if (tokens.at_end()) tokens.expected("the ';' that ends !Format");
    if (tokens.accept('=') || tokens.accept(',')) continue;
    const char* position = tokens.position();
    const std::string key(tokens.word());
    if (!tokens.accept('=')) continue;
    const std::string_view value = tokens.word();
    if (is_word(key, "datatype")) layout.alphabet = declared_alphabet(value, text, position);
    if (is_word(key, "identical") || is_word(key, "matchchar")) layout.symbols.match = value;
    if (is_word(key, "indel") || is_word(key, "missing")) layout.symbols.missing += value;
  }
}

/// Without the group that MEGA appends in braces: Human_{Primates}.
std::string_view without_group(std::string_view name) {
  const std::size_t brace = name.find('{');
  if (brace == std::string_view::npos || brace == 0 || !name.ends_with('}')) return name;
  return name.substr(0, name[brace - 1] == '_' ? brace - 1 : brace);
}

}  // namespace

std::size_t NamedRows::row(std::string_view name, const char* position) {
  if (const auto known = names_.find(name)) {
    if (++mentions_[*known].count == 2) mentions_[*known].second = position;
    return *known;
  }
  layout_.add_row(name, position, text_);
  names_.add(name);
  mentions_.push_back({1, nullptr});
  return mentions_.size() - 1;
}

void NamedRows::finish() const {
  if (mentions_.empty()) return;
  const auto [fewest, most] = std::ranges::minmax_element(mentions_, {}, &Mentions::count);
  const auto has_fewest = [count = fewest->count](const Mentions& row) { return row.count == count; };
  const auto usual = static_cast<std::size_t>(std::ranges::count_if(mentions_, has_fewest));
  if (most->count < 2 * fewest->count || 2 * usual < mentions_.size()) return;
  const RowText& row = layout_.rows[static_cast<std::size_t>(most - mentions_.begin())];
  throw name_used_twice(row.name, row.position, most->second, text_);
}

Layout parse_clustal(const Excerpt& text) {
  Layout layout{FileFormat::clustal, {.missing = ".", .skip_digits = true}};
  NamedRows named(layout, text);
  std::string_view rest = trimmed_front(text.text);
  take_line(rest);
  while (!rest.empty()) {
    const std::string_view line = take_line(rest);
    const bool marks_conservation =
        std::ranges::all_of(line, [](char c) { return is_blank(c) || c == '*' || c == ':' || c == '.'; });
    if (!marks_conservation) take_named_line(line, named, layout);
  }
  named.finish();
  return layout;
}

Layout parse_stockholm(const Excerpt& text) {
  Layout layout{FileFormat::stockholm, {.missing = "._"}};
  NamedRows named(layout, text);
  for (std::string_view rest = text.text; !rest.empty();) {
    const std::string_view line = trimmed(take_line(rest));
    if (line.empty() || line.starts_with('#')) continue;
    if (line != "//") {
      take_named_line(line, named, layout);
      continue;
    }
    rest = trimmed_front(rest);
    if (!rest.empty()) throw Error(text.place(rest.data()), "{}", kSecondAlignment);
    named.finish();
    return layout;
  }
  throw Error(text.place(text.text.data() + text.text.size()), "no '//' ends the alignment; is the file cut off?");
}

Layout parse_mega(const Excerpt& text) {
  static constexpr WordEnds kBlanks{""};
  Layout layout{FileFormat::mega, {.match = "."}};
  NamedRows named(layout, text);
  Tokenizer tokens(text);
  tokens.word(kBlanks);
  std::size_t row = 0;
  while (!tokens.at_end()) {
    const std::string_view rest = tokens.rest();
    if (tokens.accept('!')) {
      if (tokens.accept("format")) {
        read_mega_format(tokens, text, layout);
      } else {
        // Titles are prose, with quotes that never close.
        const std::size_t end = tokens.rest().find(';');
        if (end == std::string_view::npos) throw Error(text.place(rest.data()), "no ';' ends this command");
        tokens.advance(end + 1);
      }
    } else if (tokens.accept('#')) {
      row = named.row(without_group(tokens.word(kBlanks)), rest.data());
    } else if (layout.rows.empty()) {
      tokens.advance(std::min(rest.find('\n'), rest.size()));  // The first versions had a title with no '!'.
    } else if (rest.front() == '"') {
      tokens.word();  // Their comments were in quotes.
    } else {
      layout.rows[row].pieces.push_back(rest.substr(0, find_any(rest, 0, {'#', '!', '[', '"'})));
      tokens.advance(layout.rows[row].pieces.back().size());
    }
  }
  named.finish();
  return layout;
}

}  // namespace treesel
