// Newick and NEXUS trees, with name matching, pruning and burn-in.
#include "fuzz.hpp"
#include "treesel/tree/newick.hpp"
#include "treesel/tree/tree_stream.hpp"

void treesel::fuzz::read(std::string_view text) {
  std::vector<Input> inputs;
  inputs.push_back(Input::from_text(text));
  const std::size_t choice = text.size();
  TreeStream stream(std::move(inputs),
                    {.lengths = choice % 2 == 0, .prune = choice % 3 == 0, .burnin = choice % 5 == 0 ? 0.4 : 0});
  const std::vector<Tree> trees = stream.read_all();
  require(trees.size() == stream.names().size());
  for (const Tree& tree : trees) require(tree.leaf_count() == stream.taxa().size());

  // What is written reads back on the same taxa.
  Taxa taxa = stream.taxa();
  try {
    require(parse_newick(to_newick(trees.front(), taxa), taxa).size() == trees.front().size());
  } catch (const Error&) {
    require(false);
  }
  require(taxa.size() == stream.taxa().size());
}
