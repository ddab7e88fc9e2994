#include "treesel/likelihood/site_lnl.hpp"

#include "support/catch.hpp"
#include "treesel/core/input.hpp"

namespace treesel {
namespace {

NamedSiteLnl read_text(const std::string& text) {
  Input input = Input::from_text(text);
  return read_site_lnl(input);
}

TEST_CASE("site log-likelihoods may be wrapped, and set apart by any blanks") {
  for (const char* text :
       {"2 3\nTree1 -1 -2.5 -3\ntr2 -4 0 -6e0\n", "  2  3\r\n\r\nTree1\t-1 -2.5\r\n-3 \r\ntr2\t-4 0 -6"}) {
    const NamedSiteLnl file = read_text(text);
    CHECK(file.names == std::vector<std::string>{"Tree1", "tr2"});
    CHECK(file.values.totals() == std::vector{-6.5, -10.0});
  }
}

TEST_CASE("a damaged .sitelh file is refused with the place and the cause") {
  CHECK_THROWS_WITH(read_text("Tree1 -1 -2\n"), ContainsSubstring("text:1:1: expected the number of trees"));
  CHECK_THROWS_WITH(read_text("1 0\n"), ContainsSubstring("expected the number of sites"));
  CHECK_THROWS_WITH(read_text("1 99999999999\n"), ContainsSubstring("past the limit"));
  CHECK_THROWS_WITH(read_text("2 2\na -1\nb -1 -2\n"), ContainsSubstring("text:3:1: 'a' has 1 of its 2 site values"));
  CHECK_THROWS_WITH(read_text("2 1\na -1 -2\nb -1\n"), ContainsSubstring("text:2:6: expected a tree's name"));
  CHECK_THROWS_WITH(read_text("2 2\na -1 -2\n"), ContainsSubstring("ends after 1 of its 2 trees"));
  CHECK_THROWS_WITH(read_text("1 2\na -1 -2\nb -1 -2\n"), ContainsSubstring("found 'b' after"));
  for (const std::string value : {"3.2", "nan", "-inf"}) {
    CHECK_THROWS_WITH(read_text("1 1\na " + value), ContainsSubstring("is not a site's log-likelihood"));
  }
}

}  // namespace
}  // namespace treesel
