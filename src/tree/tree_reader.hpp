#pragma once

#include <functional>

#include "tree/newick_parser.hpp"
#include "tree/tree_splitter.hpp"

namespace treesel {

/// The tips of one or more trees, and what they mean.
struct TipSet {
  Taxa written;              ///< As the Newick spells them; a parsed tree's leaves are numbered by these.
  Taxa names;                ///< The same after NEXUS translation.
  std::vector<TaxonId> ids;  ///< What the caller numbers each by; `kNoTaxon` to cut it off.
  std::string note;          ///< For the user, about how they were matched.
};

struct ReadTree {
  Tree tree;  ///< Its leaves are numbered by `tips->ids`, if there are any.
  std::string name;
  bool name_is_root_label = false;
  std::shared_ptr<const TipSet> tips;
};

/// Parses the trees of one file in parallel. Trees nearly always have the tips of the one before, so the names of a
/// set of tips are translated and matched once.
class TreeReader {
 public:
  /// Fills in `ids` and `note`, or throws an `Error`, to which the reader adds the place. Several threads may call it.
  using Matcher = std::function<void(TipSet&)>;

  TreeReader(Input& input, std::size_t skipped, bool lengths, Matcher match)
      : splitter_(input, skipped), lengths_(lengths), match_(std::move(match)) {}

  /// The next trees, which the caller may move from; empty at the end. Of several faults, the first is thrown.
  std::span<ReadTree> next();

  const TreeSplitter& splitter() const { return splitter_; }

 private:
  ReadTree read(const TreeText& text) const;

  TreeSplitter splitter_;
  bool lengths_;
  Matcher match_;
  std::shared_ptr<const TipSet> usual_tips_;
  std::size_t translation_version_ = 0;
  std::vector<ReadTree> trees_;
};

}  // namespace treesel
