// Alignments. Built once for each parser, with FORMATS listing the formats that it reads.
#include <algorithm>

#include "fuzz.hpp"
#include "treesel/seq/read.hpp"

void treesel::fuzz::read(std::string_view text) {
  using enum FileFormat;
  Input input = Input::from_text(text);
  const auto formats = {FORMATS};
  if (std::ranges::count(formats, detect_format(input)) == 0) return;
  ReadOptions options;
  if (text.size() % 7 < 2) options.dots = static_cast<Dots>(text.size() % 7);
  if (text.size() % 5 < 2) options.alphabet = static_cast<Alphabet>(text.size() % 5);
  const Alignment alignment = read_alignment(std::move(input), options);
  require(alignment.sites() > 0);
  for (std::size_t row = 0; row < alignment.rows(); ++row) {
    for (const Code code : alignment.row(row)) require(code < alignment.coding().codes());
  }
}
