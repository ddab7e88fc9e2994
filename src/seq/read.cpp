#include "treesel/seq/read.hpp"

#include <algorithm>

#include "seq/layout.hpp"
#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

using Parser = Layout (*)(const Excerpt&);

Parser parser_for(Input& input) {
  switch (detect_format(input)) {
    case FileFormat::fasta:
      return parse_fasta;
    case FileFormat::phylip:
      return parse_phylip;
    case FileFormat::nexus:
      return parse_nexus;
    case FileFormat::clustal:
      return parse_clustal;
    case FileFormat::stockholm:
      return parse_stockholm;
    case FileFormat::mega:
      return parse_mega;
    default:
      refuse_format(input, "an alignment");
  }
}

}  // namespace

AlignmentFile read_alignment_file(Input input, const ReadOptions& options) {
  const Parser parse = parser_for(input);
  const bool has_no_break_spaces = input.head().find("\u00a0") != std::string_view::npos;
  input.read_all();
  try {
    Layout layout = parse(input.excerpt());
    const FileFormat format = layout.format;
    return {format, encode(input, std::move(layout), options)};
  } catch (const Error& error) {
    // Text pasted from the web has these, and they look like any other space.
    if (!has_no_break_spaces) throw;
    throw Error("{}\n  The file has no-break spaces (U+00A0), which do not part words; replace them by spaces.",
                error.what());
  }
}

std::vector<TaxonId> rows_with_data(const Alignment& alignment) {
  std::vector<TaxonId> rows(alignment.rows());
  const auto is_known = [missing = alignment.coding().missing()](Code code) { return code != missing; };
  parallel_for(rows.size(), grain_for(alignment.sites() / 100 + 20), [&](std::size_t row) {
    rows[row] = std::ranges::any_of(alignment.row(row), is_known) ? static_cast<TaxonId>(row) : kNoTaxon;
  });
  std::erase(rows, kNoTaxon);
  return rows;
}

}  // namespace treesel
