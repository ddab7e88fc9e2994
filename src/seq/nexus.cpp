// The DATA or CHARACTERS block of NEXUS (Maddison, Swofford & Maddison 1997).
#include "seq/blocks.hpp"
#include "treesel/core/text.hpp"
#include "treesel/core/tokenizer.hpp"

namespace treesel {
namespace {

class NexusParser {
 public:
  explicit NexusParser(const Excerpt& text) : text_(text), tokens_(text) {}

  Layout parse() && {
    tokens_.peek();
    tokens_.advance(std::string_view("#NEXUS").size());
    while (!tokens_.at_end()) take_command();
    if (!layout_.rows.empty()) return std::move(layout_);
    throw Error(Place{text_.start.source},
                "expected an alignment, but this NEXUS file has no DATA or CHARACTERS matrix{}",
                has_trees_ ? ", only trees; are the arguments swapped? The alignment comes first" : "");
  }

 private:
  enum class Block { taxa, characters, other };

  void take_command() {
    const char* position = tokens_.position();
    if (tokens_.accept("begin")) {
      has_trees_ |= tokens_.accept("trees");
      const bool has_characters = tokens_.accept("data") || tokens_.accept("characters");
      block_ = has_characters ? Block::characters : tokens_.accept("taxa") ? Block::taxa : Block::other;
      if (has_characters && !layout_.rows.empty()) throw Error(text_.place(position), "{}", kSecondAlignment);
    } else if (tokens_.accept("end") || tokens_.accept("endblock")) {
      block_ = Block::other;
    } else if (block_ != Block::other && (tokens_.accept("dimensions") || tokens_.accept("format"))) {
      return read_settings();
    } else if (block_ != Block::other && tokens_.accept("taxlabels")) {
      return read_labels();
    } else if (block_ == Block::characters && tokens_.accept("matrix")) {
      return read_matrix(position);
    } else if (block_ == Block::characters && tokens_.accept("eliminate")) {
      throw Error(text_.place(position),
                  "'eliminate' is not read; export the matrix without those sites, or remove it");
    }
    tokens_.skip_statement();
  }

  void read_labels() {
    labels_.clear();
    while (!tokens_.at_end() && !tokens_.accept(';')) {
      if (!tokens_.accept(',')) labels_.emplace_back(tokens_.word(kNameEnds));
    }
  }

  void read_settings() {
    while (!tokens_.accept(';')) {
      if (tokens_.at_end()) tokens_.expected("the ';' that ends the command");
      if (tokens_.accept('=') || tokens_.accept(',')) continue;
      const char* position = tokens_.position();
      const std::string key(tokens_.word());
      apply(key, tokens_.accept('=') ? tokens_.word() : "", position);
    }
  }

  void apply(std::string_view key, std::string_view value, const char* position) {
    const bool is_on = !is_word(value, "no");
    if (is_word(key, "ntax") || is_word(key, "nchar")) {
      const auto count = parse_count(value);
      if (!count) throw Error(text_.place(position), "{} must be a whole number, not '{}'", key, snippet(value));
      (is_word(key, "ntax") ? rows_ : sites_) = *count;
      if (is_word(key, "ntax")) rows_are_declared_ = block_ == Block::characters;
    } else if (is_word(key, "datatype")) {
      layout_.alphabet = declared_alphabet(value, text_, position);
    } else if (is_word(key, "gap") || is_word(key, "missing")) {
      layout_.symbols.missing += value;
    } else if (is_word(key, "matchchar")) {
      layout_.symbols.match = value;
    } else if (is_word(key, "equate")) {
      read_equates(value, position);
    } else if (is_word(key, "interleave") || is_word(key, "interleaved")) {
      interleaved_ = is_on;
    } else if (is_word(key, "labels") || is_word(key, "nolabels")) {
      has_labels_ = is_on == is_word(key, "labels");
    } else if (is_word(key, "transpose") && is_on) {
      throw Error(text_.place(position), "a transposed matrix is not read; export it with a row for each taxon");
    }
  }

  /// Reads definitions such as "R={AG} E=(AC)e=? Z=T".
  void read_equates(std::string_view list, const char* position) {
    for (list = trimmed(list); !list.empty();) {
      const char symbol = list.front();
      const std::string_view rest = trimmed_front(list.substr(1));
      const std::string_view entry = rest.starts_with('=') ? trimmed_front(rest.substr(1)) : "";
      const bool is_set = entry.starts_with('{') || entry.starts_with('(');
      const std::size_t last = is_set ? entry.find_first_of("})") : 0;
      if (last >= entry.size() || symbol < '!' || symbol > '~' || symbol == '{' || symbol == '(') {
        throw Error(text_.place(position), "equate has '{}'; write it as in equate=\"R={{AG}} Z=T\"", snippet(list));
      }
      std::erase_if(layout_.symbols.equates, [&](const Equate& earlier) { return earlier.symbol == symbol; });
      layout_.symbols.equates.push_back(
          {symbol, std::string(is_set ? entry.substr(1, last - 1) : entry.substr(0, 1)), position});
      list = trimmed_front(entry.substr(last + 1));
    }
  }

  void read_matrix(const char* position) {
    if (!layout_.rows.empty()) throw Error(text_.place(position), "{}", kSecondAlignment);
    if (!sites_) throw Error(text_.place(position), "the matrix needs 'dimensions nchar=...;' before it");
    require_sane_size(rows_.value_or(1), *sites_, text_, position);
    layout_.symbols.missing += "{(";
    kinds_ = kinds_of(layout_.symbols);
    NamedRows named(layout_, text_);
    for (std::size_t line = 0; !tokens_.accept(';'); ++line) {
      const char* start = tokens_.position();
      const std::string_view name = take_name(line);
      if (!interleaved_) layout_.add_row(name, start, text_);
      const std::size_t row = interleaved_ ? named.row(name, start) : line;
      lengths_.resize(layout_.rows.size());
      if (interleaved_) {
        take_line_of(row);
      } else {
        take_whole_row(row, *sites_);
      }
    }
    named.finish();
    check_size(position, *sites_);
  }

  std::string_view take_name(std::size_t line) {
    if (tokens_.at_end()) tokens_.expected("the ';' that ends the matrix");
    if (has_labels_) return tokens_.word(kNameEnds);
    if (labels_.empty() || tokens_.peek() == ',') tokens_.expected("a row of a matrix whose names are in TAXLABELS");
    return labels_[line % labels_.size()];
  }

  /// Takes residues up to a comment, a set, a newline or ';'.
  void take_run(std::size_t row) {
    const std::string_view rest = tokens_.rest();
    std::string_view run = rest.substr(0, find_any(rest, 0, {'\n', '[', '{', '('}));
    run = run.substr(0, run.find(';'));
    if (run.empty()) return take_set(row);
    layout_.rows[row].pieces.push_back(run);
    lengths_[row] += count_sites(run, kinds_);
    tokens_.advance(run.size());
  }

  void take_set(std::size_t row) {
    const std::string_view rest = tokens_.rest();
    const std::size_t close = find_any(rest, 0, {'}', ')', ';', '\n'});
    if (close == rest.size() || rest[close] != (rest[0] == '{' ? '}' : ')')) {
      throw Error(text_.place(rest.data()), "this set's '{}' is never closed", rest[0]);
    }
    layout_.sets.push_back({row, lengths_[row]++, rest.substr(1, close - 1)});
    layout_.rows[row].pieces.push_back(rest.substr(0, 1));
    tokens_.advance(close + 1);
  }

  bool matrix_goes_on() { return !tokens_.at_end() && tokens_.peek() != ';'; }

  void take_line_of(std::size_t row) {
    while (tokens_.line_goes_on() && matrix_goes_on()) take_run(row);
  }

  void take_whole_row(std::size_t row, std::size_t sites) {
    std::size_t before = 0;
    while (lengths_[row] < sites && matrix_goes_on()) {
      before = lengths_[row];
      take_run(row);
    }
    if (lengths_[row] == sites) return;
    if (tokens_.at_end()) tokens_.expected("more of the matrix");
    // A short row runs on into the next name, so what it had before its last line is its likely length.
    refuse_length(row, lengths_[row] > sites && before > 0 ? before : lengths_[row], sites,
                  " If the matrix is in blocks, add 'interleave' to its format command.");
  }

  [[noreturn]] void refuse_length(std::size_t row, std::size_t length, std::size_t sites, std::string_view hint) const {
    throw Error(text_.place(layout_.rows[row].position), "'{}' has {}, but nchar is {}.{} {}",
                printable(layout_.rows[row].name), counted(length, "site"), sites, hint, kAlignHint);
  }

  /// A CHARACTERS block may leave out some of the taxa of the TAXA block.
  void check_size(const char* position, std::size_t sites) const {
    const std::size_t rows = layout_.rows.size();
    if (rows == 0 || (rows_ && (rows_are_declared_ ? rows != *rows_ : rows > *rows_))) {
      throw Error(text_.place(position), "the matrix has {}, but ntax is {}", counted(rows, "row"), rows_.value_or(0));
    }
    for (std::size_t row = 0; row < rows; ++row) {
      if (lengths_[row] != sites) refuse_length(row, lengths_[row], sites, "");
    }
  }

  const Excerpt& text_;
  Tokenizer tokens_;
  Layout layout_{FileFormat::nexus};
  Block block_ = Block::other;
  bool has_trees_ = false;

  std::optional<std::size_t> rows_;
  std::optional<std::size_t> sites_;
  bool rows_are_declared_ = false;  ///< By the matrix's own block.
  bool interleaved_ = false;
  bool has_labels_ = true;
  std::vector<std::string> labels_;
  ByteMap kinds_{};
  std::vector<std::size_t> lengths_;
};

}  // namespace

Layout parse_nexus(const Excerpt& text) { return NexusParser(text).parse(); }

}  // namespace treesel
