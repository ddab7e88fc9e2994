#include "seq/layout.hpp"
#include "treesel/core/scan.hpp"

namespace treesel {

/// A row's name is its whole header, since first words such as a genus need not differ.
Layout parse_fasta(const Excerpt& text) {
  Layout layout{FileFormat::fasta};
  for (std::string_view rest = trimmed_front(text.text); !rest.empty();) {
    const std::string_view header = take_line(rest);
    // A '>' counts in the middle of a line too: that is where cat leaves it after a file with no final newline.
    const std::string_view residues = rest.substr(0, rest.find('>'));
    layout.add_row(trimmed(header.substr(1)), header.data(), text).pieces = {residues};
    rest.remove_prefix(residues.size());
  }
  // The first row cannot refer to itself, so dots in it are gaps. Otherwise the user must say what dots are.
  if (layout.rows.front().pieces.front().find('.') != std::string_view::npos) layout.symbols.missing = ".";
  return layout;
}

}  // namespace treesel
