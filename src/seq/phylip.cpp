// PHYLIP, and PAML's dialect of it. Nothing in a file says where its names end or whether its rows are interleaved, so
// every reading is tried, and those that fit the header's counts must agree.
#include <functional>

#include "seq/layout.hpp"
#include "treesel/core/scan.hpp"
#include "treesel/core/text.hpp"

namespace treesel {
namespace {

/// Where a name ends: at a blank, after ten characters, or (PAML) at two spaces or a tab.
enum class Names { relaxed, strict, paml };

struct Style {
  Names names;
  bool interleaved;

  std::string description() const {
    static constexpr std::array kNames = {"names that end at a space", "10-letter names",
                                          "names that end at two spaces"};
    return fmt::format("{} with {}", interleaved ? "interleaved" : "sequential",
                       kNames.at(static_cast<std::size_t>(names)));
  }
};

struct NamedLine {
  std::string_view name;
  std::string_view residues;
};

NamedLine split_name(std::string_view line, Names names) {
  if (names == Names::relaxed) return {take_word(line), line};
  if (names == Names::paml) line = trimmed_front(line);
  constexpr std::size_t kStrictWidth = 10;
  constexpr std::size_t kPamlWidth = 200;
  const std::string_view field = line.substr(0, names == Names::strict ? kStrictWidth : kPamlWidth);
  const std::size_t end =
      std::min({field.size(), field.find('\t'), names == Names::paml ? field.find("  ") : field.size()});
  return {trimmed(line.substr(0, end)), line.substr(end)};
}

struct Header {
  const char* position;
  std::size_t rows;
  std::size_t sites;
  std::string options;  ///< PAML's letters, in lower case.
  std::string_view body;

  bool has(char option) const { return options.find(option) != std::string::npos; }
};

/// Option G is followed by lines that give each site's gene, which is of no use here.
void skip_gene_marks(std::string_view& body) {
  const auto is_numbers = [](std::string_view text) { return text.find_first_not_of("0123456789 \t\r") == text.npos; };
  std::string_view rest = trimmed_front(body);
  if (!rest.starts_with('G') || !is_numbers(take_line(rest).substr(1))) return;
  for (body = rest; !rest.empty() && is_numbers(take_line(rest));) body = rest;
}

Header read_header(const Excerpt& text) {
  std::string_view body = trimmed_front(text.text);
  const char* position = body.data();
  std::string_view line = take_line(body);
  const auto rows = parse_count(take_word(line));
  const auto sites = parse_count(take_word(line));
  if (!rows || !sites) throw Error(text.place(position), "a PHYLIP header needs the numbers of sequences and of sites");
  require_sane_size(*rows, *sites, text, position);
  Header header{position, *rows, *sites, {}, body};
  // Words of other letters, such as the "DNA" of some writers, are no options.
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
    if (word.find_first_not_of("GCISPgcisp") != std::string_view::npos) continue;
    for (const char letter : word) header.options += to_lower(letter);
  }
  if (header.has('p'))
    throw Error(text.place(position), "PAML's site patterns (option P) are not read; give the alignment");
  if (header.has('g')) skip_gene_marks(header.body);
  return header;
}

/// Whether a line after the last row looks like more residues. If not, it is one of the notes that PAML allows.
bool looks_like_residues(std::string_view line, const ByteMap& kinds) {
  std::string_view residues = line;
  take_word(residues);
  if (trimmed(residues).empty()) residues = line;
  const Survey found = survey({&residues, 1}, kinds);
  if ((found.kinds & kNotProtein) != 0) return false;
  const bool has_lower = std::ranges::any_of(residues, [](char c) { return c >= 'a' && c <= 'z'; });
  const bool has_long_word = take_word(residues).size() >= 20 && found.informative > 0;
  return has_long_word || (found.informative > 0 && (!has_lower || (found.kinds & kNotDna) == 0));
}

/// One attempt to read the rows in a given style.
class Reading {
 public:
  Reading(const Excerpt& text, const Header& header, Style style)
      : text_(&text), header_(&header), style_(style), rest_(header.body) {
    fits_ = (style.interleaved ? read_interleaved() : read_sequential()) && read_notes();
  }

  bool fits() const { return fits_; }
  bool has_foreign_characters() const { return (kinds_seen_ & kNotProtein) != 0; }
  Style style() const { return style_; }

  /// How far it got: the misfit of the reading that went farthest is the one to report.
  const char* progress() const { return progress_; }
  Error misfit() const { return Error(Place{text_->start.source, text_->place(misfit_at_).line}, "{}", misfit_); }

  /// Whether `other` would cut the text just as this one did, and so need not be tried.
  bool covers(Style other) const {
    const auto is_one_line = [](const RowText& row) { return row.pieces.size() == 1; };
    if (other.interleaved != style_.interleaved && !std::ranges::all_of(layout_.rows, is_one_line)) return false;
    for (std::size_t row = 0; row < name_lines_.size(); ++row) {
      if (split_name(name_lines_[row], other.names).name != layout_.rows[row].name) return false;
    }
    return true;
  }

  Layout finish() && {
    const bool has_dots = (kinds_seen_ & kMatch) != 0;
    if (is_paml_ || has_dots || style_.names == Names::paml || !header_->options.empty())
      layout_.format = FileFormat::paml;
    return std::move(layout_);
  }

 private:
  bool fail(const char* at, std::string why) {
    misfit_at_ = at;
    misfit_ = std::move(why);
    return false;
  }

  bool fail_length(std::size_t row, std::size_t length) {
    return fail(layout_.rows[row].position,
                fmt::format("'{}' has {}, but the header says {}. {}", snippet(layout_.rows[row].name),
                            counted(length, "site"), header_->sites, kAlignHint));
  }

  std::size_t count(std::string_view residues) {
    const Survey found = survey({&residues, 1}, kinds_);
    kinds_seen_ |= found.kinds;
    return found.sites;
  }

  /// Starts a row on the next line that is not blank, and gives the number of its sites there.
  std::optional<std::size_t> start_row() {
    std::string_view line;
    while (trimmed_front(line).empty() && !rest_.empty()) line = take_line(rest_);
    const auto [name, residues] = split_name(line, style_.names);
    if (trimmed_front(line).empty()) {
      fail(header_->position,
           fmt::format("the header says {} of {}, but the file ends after {}; is it cut off?",
                       counted(header_->rows, "sequence"), counted(header_->sites, "site"), layout_.rows.size()));
      return std::nullopt;
    }
    // Digits only count sites, so one just after a name belongs to the name.
    if (name.empty() || is_digit(trimmed_front(residues).empty() ? ' ' : trimmed_front(residues).front())) {
      fail(line.data(), fmt::format("expected a name and then DNA or protein, but found '{}'", snippet(line)));
      return std::nullopt;
    }
    layout_.add_row(name, name.data(), *text_).pieces = {residues};
    name_lines_.push_back(line);
    const std::size_t sites = count(residues);
    is_paml_ |= sites == 0;
    return sites;
  }

  /// Adds the next line that has residues to `row`, and gives their number; 0 at the end of the text.
  std::size_t continue_row(RowText& row) {
    while (!rest_.empty()) {
      std::string_view line = take_line(rest_);
      if (std::string_view after = line;
          style_.interleaved && line.starts_with(row.name) && take_word(after) == row.name && after.starts_with("  ")) {
        line = after;  // Some programs give the names again in every block.
      }
      if (const std::size_t sites = count(line); sites > 0) return row.pieces.push_back(line), sites;
    }
    return 0;
  }

  bool read_sequential() {
    for (std::size_t row = 0; row < header_->rows; ++row) {
      const auto first = start_row();
      if (!first) return false;
      std::size_t length = *first;
      while (length < header_->sites) {
        const std::size_t more = continue_row(layout_.rows[row]);
        // A short row runs on into the next, so what it had before that is its likely length.
        if (more == 0 || (length > 0 && length + more > header_->sites)) return fail_length(row, length);
        length += more;
      }
      if (length > header_->sites) return fail_length(row, length);
      progress_ = rest_.data();
    }
    return true;
  }

  /// All the lines of a block have equally many sites.
  bool read_interleaved() {
    std::size_t length = 0;
    for (bool is_first = true; length < header_->sites; is_first = false) {
      std::size_t width = 0;
      for (std::size_t row = 0; row < header_->rows; ++row) {
        const auto sites = is_first ? start_row() : continue_row(layout_.rows[row]);
        if (!sites) return false;
        if (row == 0) width = *sites;
        if (length + width > header_->sites || (*sites == 0 && !is_first)) return fail_length(row, length + *sites);
        if (*sites != width) {
          return fail(layout_.rows[row].pieces.back().data(),
                      fmt::format("'{}' has {} on this line, but '{}' has {} in this block. {}",
                                  snippet(layout_.rows[row].name), counted(*sites, "site"),
                                  snippet(layout_.rows[0].name), width, kAlignHint));
        }
        if (row > 0) progress_ = rest_.data();
      }
      length += width;
    }
    return true;
  }

  bool read_notes() {
    for (int taken = 0; taken < 2 && !(rest_ = trimmed_front(rest_)).empty(); ++taken) {
      const std::string_view line = take_line(rest_);
      std::string_view words = line;
      if (taken == 0 && is_digits(take_word(words)) && is_digits(take_word(words)) && trimmed(words).empty()) {
        return fail(line.data(), std::string(kSecondAlignment));
      }
      if (looks_like_residues(line, kinds_)) {
        return fail(line.data(), fmt::format("there are more residues than the header's {} of {}; mend the header",
                                             counted(header_->rows, "sequence"), counted(header_->sites, "site")));
      }
      is_paml_ |= !is_digits(trimmed(line));
    }
    return true;
  }

  const Excerpt* text_;
  const Header* header_;
  Style style_;
  std::string_view rest_;
  Layout layout_{FileFormat::phylip, {.match = ".", .skip_digits = true}};
  ByteMap kinds_ = kinds_of(layout_.symbols);
  std::vector<std::string_view> name_lines_;
  std::uint8_t kinds_seen_ = 0;
  bool is_paml_ = false;
  bool fits_ = false;
  const char* progress_ = rest_.data();
  const char* misfit_at_ = rest_.data();
  std::string misfit_;
};

}  // namespace

Layout parse_phylip(const Excerpt& text) {
  const Header header = read_header(text);
  std::vector<Reading> fitting;
  std::optional<Reading> nearest;
  for (const Names names : {Names::relaxed, Names::strict, Names::paml}) {
    for (const bool interleaved : {false, true}) {
      const Style style{names, interleaved};
      if (header.has(interleaved ? 's' : 'i') && !header.has(interleaved ? 'i' : 's')) continue;
      if (std::ranges::any_of(fitting, [&](const Reading& reading) { return reading.covers(style); })) continue;
      Reading reading(text, header, style);
      if (reading.fits()) {
        fitting.push_back(std::move(reading));
      } else if (!nearest || reading.progress() > nearest->progress()) {
        nearest = std::move(reading);
      }
    }
  }
  if (fitting.empty() && nearest) throw nearest->misfit();
  // If every reading has characters that are no residues, the encoder names one.
  const auto foreign =
      std::stable_partition(fitting.begin(), fitting.end(), std::not_fn(&Reading::has_foreign_characters));
  if (foreign - fitting.begin() > 1) {
    throw Error(Place{text.start.source},
                "this PHYLIP file is ambiguous: it has two readings that differ, {} and {}; add S (sequential) or I "
                "(interleaved) to its first line, or convert it to FASTA",
                fitting[0].style().description(), fitting[1].style().description());
  }
  return std::move(fitting.front()).finish();
}

}  // namespace treesel
