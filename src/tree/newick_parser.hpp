// The Newick grammar, for the readers of tree files.
#pragma once

#include <optional>
#include <string>

#include "treesel/core/tokenizer.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

struct ParsedTree {
  Tree tree;
  std::string root_label;
};

/// Parses all that is left in `tokens` as one tree, and adds the tips that are new to `tips`.
ParsedTree parse_tree(Tokenizer tokens, Taxa& tips, bool lengths);

/// The same for a tree that has exactly `tips`; nothing for any other.
std::optional<ParsedTree> parse_tree_on(Tokenizer tokens, const Taxa& tips, bool lengths);

/// The end of the message about a taxon that is in a tree twice.
inline constexpr std::string_view kTwiceHint =
    "give each tip its own name (strict PHYLIP cuts names to 10 letters, which can make two alike)";

}  // namespace treesel
