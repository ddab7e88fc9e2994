#include "seq/layout.hpp"

#include "treesel/core/limits.hpp"
#include "treesel/core/scan.hpp"
#include "treesel/core/text.hpp"

namespace treesel {

RowText& Layout::add_row(std::string_view name, const char* position, const Excerpt& text) {
  if (name.empty()) throw Error(text.place(position), "this sequence has no name");
  if (name.size() > kMaxNameBytes) {
    throw Error(text.place(position), "the name '{}' is past the limit of {} bytes", snippet(name), kMaxNameBytes);
  }
  if (rows.size() == kMaxTaxa)
    throw Error(text.place(position), "the file is past the limit of {} sequences", kMaxTaxa);
  if (rows.size() == rows.capacity()) {
    constexpr double kBytesPerRow = 400;  // While the list doubles, with the names, pieces and index to come.
    require_memory(kBytesPerRow * static_cast<double>(rows.size()), "the names of more sequences");
  }
  return rows.emplace_back(RowText{std::string(name), position});
}

ByteMap kinds_of(const Symbols& symbols) {
  static const ByteMap usual = [] {
    const Coding dna(Alphabet::dna);
    const Coding protein(Alphabet::protein);
    ByteMap kinds;
    kinds.fill(kSite | kNotDna | kNotProtein);
    for (char c = 0; c < 127; ++c) {
      const auto is_one_of = [c](std::string_view letters) { return letters.find(to_lower(c)) != letters.npos; };
      const int kind = kSite | (is_letter(c) && !is_one_of("nx") ? kInformative : 0) |
                       (is_one_of("acgtu") ? kBase : 0) | (dna.code_of(c) ? 0 : kNotDna) |
                       (protein.code_of(c) ? 0 : kNotProtein);
      kinds[static_cast<std::uint8_t>(c)] = is_blank(c) ? 0 : static_cast<std::uint8_t>(kind);
    }
    return kinds;
  }();
  ByteMap kinds = usual;
  if (symbols.skip_digits) std::fill(&kinds['0'], &kinds['9'] + 1, 0);
  const auto set = [&](std::string_view characters, std::uint8_t kind) {
    for (std::uint8_t byte = '!'; byte <= '~'; ++byte) {
      const auto is_byte = [byte](char c) { return to_lower(c) == to_lower(static_cast<char>(byte)); };
      if (std::ranges::any_of(characters, is_byte)) kinds[byte] = kind;
    }
  };
  for (const Equate& equate : symbols.equates) kinds[static_cast<std::uint8_t>(equate.symbol)] = kSite;
  set(symbols.match, kSite | kMatch);
  set(symbols.missing, kSite);
  return kinds;
}

void require_sane_size(std::size_t rows, std::size_t sites, const Excerpt& text, const char* position) {
  if (rows == 0 || sites == 0) throw Error(text.place(position), "the header says that the alignment is empty");
  if (rows > kMaxTaxa)
    throw Error(text.place(position), "the header claims more than the limit of {} sequences", kMaxTaxa);
  if (sites > kMaxSites)
    throw Error(text.place(position), "the header claims more than the limit of {} sites", kMaxSites);
}

Alphabet declared_alphabet(std::string_view datatype, const Excerpt& text, const char* position) {
  if (is_word(datatype, "dna") || is_word(datatype, "rna") || is_word(datatype, "nucleotide")) return Alphabet::dna;
  if (is_word(datatype, "protein")) return Alphabet::protein;
  throw Error(text.place(position), "the datatype is '{}', but only DNA, RNA and protein are read", snippet(datatype));
}

Error name_used_twice(std::string_view name, const char* first, const char* second, const Excerpt& text) {
  return Error(Place{text.start.source, text.place(second).line},
               "the name '{}' is used twice, here and on line {}; rename or remove one duplicate", printable(name),
               text.place(first).line);
}

}  // namespace treesel
