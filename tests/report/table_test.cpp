#include "treesel/report/table.hpp"

#include <cmath>

#include "support/catch.hpp"

namespace treesel {
namespace {

std::string tsv_field(const Cell& cell) {
  std::string text;
  append_tsv_field(text, cell);
  return text;
}

TEST_CASE("cells stay on their line and in their column") {
  CHECK(tsv_field("a\tb\nc\x1b") == "a\\x09b\\x0ac\\x1b\t");
  CHECK(tsv_field("5\" end") == "\"5\"\" end\"\t");
}

TEST_CASE("numbers are rounded, and never print as NaN or a negative zero") {
  CHECK(tsv_field(Real{2.0 / 3, 3}) == "0.667\t");
  CHECK(tsv_field(Real{-1e-9, 2}) == "0.00\t");
  CHECK(tsv_field(Real{std::nan(""), 2}) == "NA\t");
}

TEST_CASE("an aligned table has text to the left and numbers to the right, by characters and not bytes") {
  const std::vector<std::string> names = {"Müller", "x"};
  const ResultTable table{2, {{"tree", [&](std::size_t row) -> Cell { return names[row]; }}, {"n", [](std::size_t row) {
                                                                                                return whole(row * 100);
                                                                                              }}}};
  std::string text;
  append_aligned(text, table);
  CHECK(text == "tree      n\nMüller    0\nx       100\n");
}

}  // namespace
}  // namespace treesel
