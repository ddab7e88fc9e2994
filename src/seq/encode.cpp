#include <cstring>
#include <map>

#include "seq/layout.hpp"
#include "treesel/core/limits.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/scan.hpp"
#include "treesel/core/text.hpp"

namespace treesel {
namespace {

/// Above every real code.
constexpr Code kAsFirstRow = 0xfe;

/// Rows are shared among threads in runs of about this many bytes.
constexpr std::size_t kGrainBytes = 256 << 10;

/// The whole UTF-8 character at `at`, for a message.
std::string character_at(const char* at, const Excerpt& text) {
  const char* end = at + 1;
  while (end != text.text.data() + text.text.size() && end < at + 4 && (*end & 0xc0) == 0x80) ++end;
  return printable({at, static_cast<std::size_t>(end - at)});
}

class Encoder {
 public:
  Encoder(Input& input, Layout layout, const ReadOptions& options)
      : input_(input), text_(input.excerpt()), layout_(std::move(layout)), rows_(layout_.rows), options_(options) {
    if (options.dots) {
      std::erase(layout_.symbols.missing, '.');
      (*options.dots == Dots::gap ? layout_.symbols.missing : layout_.symbols.match) += '.';
    }
    kinds_ = kinds_of(layout_.symbols);
  }

  Alignment run() && {
    if (rows_.empty()) throw Error(Place{input_.name()}, "the file holds no sequences");
    Taxa taxa = names();
    surveys_.resize(rows_.size());
    const std::size_t grain = 1 + kGrainBytes / (1 + text_.text.size() / rows_.size());
    parallel_for(rows_.size(), grain, [&](std::size_t row) { surveys_[row] = survey(rows_[row].pieces, kinds_); });
    Coding coding(options_.alphabet.value_or(layout_.alphabet.value_or(guess_alphabet())));
    check_letters(coding.alphabet());
    check_lengths();
    const ByteMap map = code_map(coding);
    std::vector<Code> set_codes;
    for (const SetText& set : layout_.sets) {
      set_codes.push_back(code_of_letters(set.letters, map, coding,
                                          [&](const char* at) { refuse_letter(set.row, at, coding.alphabet()); }));
    }

    Buffer<Code> codes = translate_rows(map);
    for (std::size_t i = 0; i < set_codes.size(); ++i) {
      codes[layout_.sets[i].row * sites() + layout_.sets[i].site] = set_codes[i];
    }
    parallel_for(rows_.size(), grain, [&](std::size_t row) {
      if ((surveys_[row].kinds & kMatch) != 0) fill_in_matches(codes.data(), codes.data() + row * sites(), sites());
    });
    return {std::move(taxa), std::move(coding), std::move(codes)};
  }

 private:
  std::size_t sites() const { return surveys_.front().sites; }
  Place line_of(std::size_t row) const { return {input_.name(), text_.place(rows_[row].position).line}; }

  Taxa names() const {
    Taxa taxa;
    for (const RowText& row : rows_) {
      if (taxa.add(row.name)) continue;
      throw name_used_twice(row.name, rows_[taxa.find(row.name).value_or(0)].position, row.position, text_);
    }
    return taxa;
  }

  /// About a quarter of a protein is A, C, G or T. DNA has far more, even with many ambiguity codes or a stray letter.
  Alphabet guess_alphabet() const {
    Survey all;
    for (const Survey& row : surveys_) {
      all.informative += row.informative;
      all.bases += row.bases;
      all.kinds |= row.kinds;
    }
    const double least_share = (all.kinds & kNotDna) != 0 ? 0.8 : 0.4;
    const bool is_dna = static_cast<double>(all.bases) >= least_share * static_cast<double>(all.informative);
    return is_dna ? Alphabet::dna : Alphabet::protein;
  }

  /// The first byte of this kind in a row that has one.
  const char* find_kind(std::size_t row, Kind kind) const {
    for (const std::string_view piece : rows_[row].pieces) {
      for (const char& c : piece) {
        if ((kinds_[static_cast<std::uint8_t>(c)] & kind) != 0) return &c;
      }
    }
    return rows_[row].position;
  }

  void check_letters(Alphabet alphabet) const {
    if ((surveys_.front().kinds & kMatch) != 0) {
      const char* at = find_kind(0, kMatch);
      throw Error(text_.place(at), "'{}' means \"as the first row\", but '{}' is the first row{}", *at,
                  printable(rows_.front().name), *at == '.' ? "; if dots are gaps, use --dots gap" : "");
    }
    const Kind foreign = alphabet == Alphabet::dna ? kNotDna : kNotProtein;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if ((surveys_[row].kinds & foreign) != 0) refuse_letter(row, find_kind(row, foreign), alphabet);
    }
  }

  [[noreturn]] void refuse_letter(std::size_t row, const char* at, Alphabet alphabet) const {
    const std::string name = printable(rows_[row].name);
    if (*at == '.') {
      throw Error(text_.place(at),
                  "'{}' has a '.', which may be a gap or mean \"the same as the first row\"; choose with --dots gap or "
                  "--dots match",
                  name);
    }
    throw Error(text_.place(at), "'{}' has '{}', which is not a letter of {}; {}", name, character_at(at, text_),
                alphabet == Alphabet::dna ? "DNA or RNA" : "protein",
                is_letter(*at) ? "if these are proteins, use --alphabet protein"
                               : "remove it, or write '-' for a gap and '?' for an unknown residue");
  }

  void check_lengths() const {
    std::map<std::size_t, std::size_t> rows_of_length;
    for (const Survey& row : surveys_) ++rows_of_length[row.sites];
    if (rows_of_length.size() > 1) {
      std::size_t usual = 0;
      for (std::size_t row = 0; row < rows_.size(); ++row) {
        if (rows_of_length[surveys_[row].sites] > rows_of_length[surveys_[usual].sites]) usual = row;
      }
      refuse_lengths(usual);
    }
    if (sites() == 0) throw Error(line_of(0), "the sequences are all empty");
    if (sites() > kMaxSites) throw Error(line_of(0), "the sequences are past the limit of {} sites", kMaxSites);
  }

  [[noreturn]] void refuse_lengths(std::size_t usual) const {
    constexpr std::size_t kShown = 5;
    std::vector<std::size_t> odd;
    std::string list;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (surveys_[row].sites == surveys_[usual].sites) continue;
      odd.push_back(row);
      if (odd.size() <= kShown) list += fmt::format(", '{}' has {}", printable(rows_[row].name), surveys_[row].sites);
    }
    if (odd.size() > kShown) list += fmt::format(", and {} more differ", odd.size() - kShown);
    throw Error(line_of(odd.front()), "the sequences differ in length: '{}' has {}{}. {}", printable(rows_[usual].name),
                counted(surveys_[usual].sites, "site"), list, kAlignHint);
  }

  ByteMap code_map(Coding& coding) const {
    ByteMap codes;
    codes.fill(coding.missing());
    for (char letter = 'A'; letter <= 'Z'; ++letter) {
      const auto is_this = [letter](char symbol) { return to_lower(symbol) == to_lower(letter); };
      if (std::ranges::any_of(layout_.symbols.missing, is_this)) continue;
      codes[static_cast<std::uint8_t>(letter)] = coding.code_of(letter).value_or(coding.missing());
      codes[static_cast<std::uint8_t>(to_lower(letter))] = codes[static_cast<std::uint8_t>(letter)];
    }
    for (std::size_t byte = 0; byte < codes.size(); ++byte) {
      if (kinds_[byte] == 0) codes[byte] = kSkip;
      if ((kinds_[byte] & kMatch) != 0) codes[byte] = kAsFirstRow;
    }
    for (const Equate& equate : layout_.symbols.equates) {
      codes[static_cast<std::uint8_t>(equate.symbol)] =
          code_of_letters(equate.letters, codes, coding, [&](const char*) {
            throw Error(text_.place(equate.position), "equate defines '{}' as '{}', but only residues may stand there",
                        equate.symbol, snippet(equate.letters));
          });
    }
    return codes;
  }

  /// The code for all the states that `letters` may be. `refuse` is called with any that is no residue.
  template <class Refuse>
  Code code_of_letters(std::string_view letters, const ByteMap& codes, Coding& coding, const Refuse& refuse) const {
    const Kind foreign = coding.alphabet() == Alphabet::dna ? kNotDna : kNotProtein;
    StateSet states = 0;
    for (const char& c : letters) {
      const auto byte = static_cast<std::uint8_t>(c);
      if (c == ',' || codes[byte] == kSkip) continue;
      if ((kinds_[byte] & (foreign | kMatch)) != 0) refuse(&c);
      states |= coding.state_set(codes[byte]);
    }
    return states == 0 ? coding.missing() : coding.code_of_set(states);
  }

  /// Whether each row's text ends before the next row starts. Codes then never overtake the text still to be read.
  bool rows_are_consecutive() const {
    for (std::size_t row = 1; row < rows_.size(); ++row) {
      if (rows_[row - 1].pieces.back().data() > rows_[row].pieces.front().data()) return false;
    }
    return true;
  }

  /// Rows go through a small scratch area, a wave at a time, so that threads can work on text that codes replace.
  Buffer<Code> translate_rows(const ByteMap& map) {
    const bool in_place = rows_are_consecutive();
    Buffer<Code> codes(in_place ? 0 : rows_.size() * sites());
    Code* out = in_place ? reinterpret_cast<Code*>(input_.mutable_window()) : codes.data();
    const std::size_t stride = sites() + 64;
    const std::size_t grain = 1 + kGrainBytes / stride;
    const std::size_t wave = rows_.size() <= grain ? rows_.size() : std::min(rows_.size(), 2 * grain * thread_count());
    Buffer<Code> scratch(wave * stride);
    for (std::size_t first = 0; first < rows_.size(); first += wave) {
      const std::size_t count = std::min(wave, rows_.size() - first);
      parallel_for(count, grain, [&](std::size_t i) { translate(rows_[first + i].pieces, map, &scratch[i * stride]); });
      parallel_for(count, grain,
                   [&](std::size_t i) { std::memcpy(out + (first + i) * sites(), &scratch[i * stride], sites()); });
    }
    if (in_place) codes = std::move(input_).release();
    codes.resize(rows_.size() * sites());
    return codes;
  }

  static void fill_in_matches(const Code* first_row, Code* row, std::size_t sites) {
    for (std::size_t site = 0; site < sites; ++site) {
      const Code above = first_row[site];
      row[site] = row[site] == kAsFirstRow ? above : row[site];
    }
  }

  Input& input_;
  Excerpt text_;
  Layout layout_;
  const std::vector<RowText>& rows_;
  ReadOptions options_;
  ByteMap kinds_{};
  std::vector<Survey> surveys_;
};

}  // namespace

Alignment encode(Input& input, Layout layout, const ReadOptions& options) {
  return Encoder(input, std::move(layout), options).run();
}

}  // namespace treesel
