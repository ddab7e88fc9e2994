#include "treesel/tree/newick.hpp"

#include <array>
#include <charconv>

#include "tree/newick_parser.hpp"

namespace treesel {
namespace {

void append_label(std::string& text, std::string_view label) {
  // The Newick standard asks quotes for most of these, and DendroPy and NEXUS readers for the rest.
  static constexpr WordEnds kNeedsQuotes{"(),:;]'\"={}\\"};
  if (std::ranges::none_of(label, [](char c) { return kNeedsQuotes.has(c); })) {
    text += label;
    return;
  }
  text += '\'';
  for (const char c : label) text.append(c == '\'' ? 2 : 1, c);
  text += '\'';
}

void append_length(std::string& text, std::optional<double> length) {
  if (!length) return;
  std::array<char, 32> digits;
  text += ':';
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), *length, std::chars_format::general, 10).ptr);
}

}  // namespace

Tree parse_newick(std::string_view text, Taxa& taxa) {
  return parse_tree(Tokenizer({text, {"tree", 1, 1}}), taxa, true).tree;
}

std::string to_newick(const Tree& tree, const Taxa& taxa, std::string_view root_label) {
  std::vector<NodeId> openings(tree.size());  // How many subtrees start at each leaf.
  for (NodeId v = 0; v < tree.size(); ++v) openings[tree.subtree_begin(v)] += !tree.is_leaf(v);
  const bool lone_leaf = tree.size() == 1;
  std::string text = lone_leaf ? "(" : "";
  for (NodeId v = 0; v < tree.size(); ++v) {
    if (tree.is_leaf(v)) {
      append_label(text.append(openings[v], '('), taxa.name(tree.taxon(v)));
    } else {
      text += ')';
    }
    if (lone_leaf) text += ')';
    if (v == tree.root()) append_label(text, root_label);
    append_length(text, tree.length(v));
    if (tree.next_sibling(v) != kNoNode) text += ',';
  }
  text += ';';
  return text;
}

}  // namespace treesel
