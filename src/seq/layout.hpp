// Reading an alignment has two steps. Each format's parser finds where in the text the names and the residues are;
// one encoder then checks the residues and turns them into codes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "seq/residues.hpp"
#include "treesel/seq/read.hpp"

namespace treesel {

struct RowText {
  std::string name;
  const char* position;                       ///< Where the name is.
  std::vector<std::string_view> pieces = {};  ///< Its residues, with blanks among them, in the order of the text.
};

/// A site written as a set, such as {AG}. The row's pieces hold only its opening bracket.
struct SetText {
  std::size_t row;
  std::size_t site;
  std::string_view letters;
};

/// A character that a file defines as a residue or a set of them. Its case matters.
struct Equate {
  char symbol;
  std::string letters;
  const char* position;
};

/// What characters mean in one file, beyond the usual letters.
struct Symbols {
  std::string missing = {};  ///< Gaps and unknown residues.
  std::string match = {};    ///< "As the first row".
  std::vector<Equate> equates = {};
  bool skip_digits = false;
};

struct Layout {
  FileFormat format;
  Symbols symbols = {};
  std::optional<Alphabet> alphabet = std::nullopt;  ///< If the file declares it.
  std::vector<RowText> rows = {};
  std::vector<SetText> sets = {};

  /// Adds a row, or throws an `Error` if its name is empty or a limit is passed.
  RowText& add_row(std::string_view name, const char* position, const Excerpt& text);
};

Layout parse_fasta(const Excerpt& text);
Layout parse_phylip(const Excerpt& text);
Layout parse_nexus(const Excerpt& text);
Layout parse_clustal(const Excerpt& text);
Layout parse_stockholm(const Excerpt& text);
Layout parse_mega(const Excerpt& text);

/// The `Kind` bits of each byte.
ByteMap kinds_of(const Symbols& symbols);

/// The number of sites in `piece`.
inline std::size_t count_sites(std::string_view piece, const ByteMap& kinds) {
  return survey({&piece, 1}, kinds).sites;
}

/// Refuses a header's counts if they are zero or past the limits.
void require_sane_size(std::size_t rows, std::size_t sites, const Excerpt& text, const char* position);

/// The alphabet that a NEXUS or MEGA datatype names. Other kinds of data are an `Error`.
Alphabet declared_alphabet(std::string_view datatype, const Excerpt& text, const char* position);

Error name_used_twice(std::string_view name, const char* first, const char* second, const Excerpt& text);

inline constexpr std::string_view kSecondAlignment = "a second alignment starts here; put each in a file of its own";

/// The end of a message about rows of unequal length.
inline constexpr std::string_view kAlignHint =
    "If the sequences are not aligned yet, align them first: mafft in.fa | treesel score - trees.nwk";

/// `layout` points into the window of `input`, whose memory is reused for the codes where it can be.
Alignment encode(Input& input, Layout layout, const ReadOptions& options);

}  // namespace treesel
