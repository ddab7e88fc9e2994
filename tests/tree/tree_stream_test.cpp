#include "treesel/tree/tree_stream.hpp"

#include <algorithm>
#include <regex>

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "treesel/tree/newick.hpp"

namespace treesel {
namespace {

std::vector<std::string> read_back(const std::string& text, const Taxa& taxa) {
  std::vector<Input> inputs;
  inputs.push_back(Input::from_text(text));
  const std::vector<Tree> trees = TreeStream(std::move(inputs), taxa).read_all();
  std::vector<std::string> written(trees.size());
  std::ranges::transform(trees, written.begin(), [&](const Tree& tree) { return to_newick(tree, taxa); });
  return written;
}

TEST_CASE("random trees with awkward names read back from Newick, NHX and NEXUS") {
  Random random(GENERATE(range(0, 10)));
  const std::size_t leaves = 2 + random.below(30);
  const std::string_view characters = "ab_ '\";,()[]:=|/";
  Taxa taxa;
  Taxa keys;
  std::string translation;
  for (std::size_t i = 0; i < leaves; ++i) {
    const std::string name = fmt::format("x{}{}{}", characters[random.below(16)], characters[random.below(16)], i);
    taxa.add(name);
    keys.add(std::to_string(1000 - 7 * i));
    translation +=
        fmt::format("{}\n{} '{}'", i == 0 ? "" : ",", 1000 - 7 * i, std::regex_replace(name, std::regex("'"), "''"));
  }

  std::vector<std::string> expected;
  std::string newick;
  std::string nhx;
  std::string nexus = fmt::format("#NEXUS\nbegin trees;\ntranslate{};\n", translation);
  for (int i = 0; i < 5; ++i) {
    const Tree tree = test::random_tree(random, leaves, 4);
    expected.push_back(to_newick(tree, taxa));
    newick += expected.back();
    nhx += std::regex_replace(expected.back(), std::regex(":0\\.[0-9]+"), "$&[&&NHX:S=a;b]\n");
    nexus += fmt::format("tree t{} [p = 1] = [&U] {}\n", i,
                         std::regex_replace(to_newick(tree, keys), std::regex(":"), "[&h={1,2}]:"));
  }
  for (const std::string& text : {newick, nhx, nexus}) CHECK(read_back(text, taxa) == expected);
}

TEST_CASE("an empty taxon label is refused, not written as a tip with no name") {
  CHECK_THROWS_WITH(read_back("#NEXUS\nbegin taxa; taxlabels t0 '' t2; end; begin trees; tree a = (1,2,3); end;",
                              test::numbered_taxa(3)),
                    ContainsSubstring("label is empty"));
}

}  // namespace
}  // namespace treesel
