#include "treesel/seq/read.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "support/samples.hpp"
#include "support/targets.hpp"

namespace treesel {
namespace {

using Rows = std::vector<std::string>;

/// For each block of `width` sites, a line per row: `label(row, whether it is the first block)` and the residues.
std::string blocks(const Rows& rows, std::size_t width, const std::function<std::string(std::size_t, bool)>& label) {
  std::string text;
  for (std::size_t first = 0; first < rows[0].size(); first += width) {
    for (std::size_t i = 0; i < rows.size(); ++i) text += label(i, first == 0) + rows[i].substr(first, width) + '\n';
    text += '\n';
  }
  return text;
}

/// Each row whole, after `label(row)`, in lines of `width` sites.
std::string wrapped(const Rows& rows, std::size_t width, const std::function<std::string(std::size_t)>& label) {
  std::string text;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    text += label(i);
    for (std::size_t first = 0; first < rows[i].size(); first += width) text += rows[i].substr(first, width) + '\n';
  }
  return text;
}

/// The rows with `match` wherever they repeat the first.
Rows dotted(Rows rows, char match) {
  for (std::string& row : std::span(rows).subspan(1)) {
    std::ranges::transform(row, rows[0], row.begin(), [&](char own, char above) { return own == above ? match : own; });
  }
  return rows;
}

std::map<std::string, std::string> in_every_format(const Rows& rows, std::size_t width, Alphabet alphabet) {
  const std::string counts = fmt::format(" {} {}\n", rows.size(), rows[0].size());
  const auto named = [](std::size_t i, bool = true) { return fmt::format("t{:<9}", i); };
  const auto named_once = [&](std::size_t i, bool first) { return first ? named(i) : ""; };
  const auto relaxed = [](std::size_t i, bool first = true) { return first ? fmt::format("t{} ", i) : ""; };
  const auto nexus = [&](std::string_view format, const std::string& matrix) {
    return fmt::format(
        "#NEXUS\nbegin data;\ndimensions ntax={} nchar={};\nformat datatype={} gap=- {};\nmatrix\n{};\nend;\n",
        rows.size(), rows[0].size(), alphabet == Alphabet::dna ? "dna" : "protein", format, matrix);
  };
  const std::string mega = "#mega\n!Title test;\n\n";
  const auto hashed = [&](std::size_t i, bool = true) { return fmt::format("#{}", named(i)); };
  return {{"fasta", wrapped(rows, width, [](std::size_t i) { return fmt::format(">t{}\n", i); })},
          {"strict sequential phylip", counts + wrapped(rows, width, named)},
          {"strict interleaved phylip", counts + blocks(rows, width, named_once)},
          {"relaxed sequential phylip", counts + wrapped(rows, width, relaxed)},
          {"relaxed interleaved phylip", counts + blocks(rows, width, relaxed)},
          {"paml", counts + wrapped(dotted(rows, '.'), width, [](std::size_t i) { return fmt::format("t{}\n", i); })},
          {"sequential nexus", nexus("", wrapped(rows, width, named))},
          {"interleaved nexus", nexus("interleave matchchar=.", blocks(dotted(rows, '.'), width, named))},
          {"clustal", fmt::format("CLUSTAL W\n\n{}", blocks(rows, width, named))},
          {"stockholm", fmt::format("# STOCKHOLM 1.0\n{}//\n", blocks(rows, width, named))},
          {"sequential mega", mega + wrapped(rows, width, hashed)},
          {"interleaved mega", mega + blocks(dotted(rows, '.'), width, hashed)}};
}

/// As Windows saves it, in lower case, with a blank after each line and no last newline.
std::string untidy(const std::string& text) {
  std::string saved = "\xef\xbb\xbf";
  for (const char c : text.substr(0, text.find_last_not_of('\n') + 1)) {
    saved += c == '\n' ? " \r\n" : std::string(1, static_cast<char>(std::tolower(c)));
  }
  return saved;
}

TEST_CASE("a random alignment reads back from every format, tidy or not, on every target") {
  Random random(GENERATE(range(0, 12)));
  const Alphabet alphabet = random.below(2) == 0 ? Alphabet::dna : Alphabet::protein;
  const Rows rows = test::related_rows(random, 2 + random.below(20), 40 + random.below(300), alphabet, 0.1);
  const Alignment expected = test::alignment_of(rows, alphabet);
  for (const auto& entry : in_every_format(rows, 20 + random.below(150), alphabet)) {
    INFO(entry.first);
    test::on_each_target([&] {
      for (const std::string& text : {entry.second, untidy(entry.second)}) {
        const Alignment found = read_alignment(Input::from_text(text));
        REQUIRE(found.coding().alphabet() == alphabet);
        REQUIRE(std::ranges::equal(found.taxa().names(), expected.taxa().names()));
        for (std::size_t i = 0; i < rows.size(); ++i) REQUIRE(std::ranges::equal(found.row(i), expected.row(i)));
      }
    });
  }
}

}  // namespace
}  // namespace treesel
