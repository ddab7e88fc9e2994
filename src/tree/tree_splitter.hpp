#pragma once

#include <span>
#include <string>
#include <vector>

#include "treesel/core/file_format.hpp"
#include "treesel/core/taxa.hpp"
#include "treesel/core/tokenizer.hpp"

namespace treesel {

/// One tree's Newick, not yet parsed.
struct TreeText {
  std::size_t begin;  ///< In the input's window.
  std::size_t end;
  std::string name;    ///< Its NEXUS name, if any.
  std::size_t number;  ///< Its position in the file, from 1.
};

/// Cuts a Newick or NEXUS file into trees without parsing them, which is cheap, so that threads can share the rest.
class TreeSplitter {
 public:
  /// The first `skipped` trees are passed over.
  explicit TreeSplitter(Input& input, std::size_t skipped = 0);

  /// The next trees, valid until the next call; empty at the end. They share one translation table.
  std::span<const TreeText> next();

  Tokenizer tokens(const TreeText& tree) const { return tokens(tree.begin, tree.end); }
  Place place(const TreeText& tree) const { return input_.excerpt().place(input_.window().data() + tree.begin); }

  /// The names that the tips of `tree`, one of the present trees, stand for. An `Error` if two are the same.
  Taxa translated(const Taxa& tips, const TreeText& tree) const;

  /// Changes whenever the translation table does.
  std::size_t translation_version() const { return translation_version_; }

  /// The trees so far, skipped or not.
  std::size_t count() const { return count_; }
  FileFormat format() const { return format_; }
  bool has_matrix() const { return has_matrix_; }

 private:
  Tokenizer tokens(std::size_t begin, std::size_t end) const {
    return {input_.excerpt(), input_.window().substr(begin, end - begin)};
  }
  bool is_full() const;
  std::size_t find_statement_end();
  void take_newick(Tokenizer& statement);
  bool take_nexus(Tokenizer& statement);
  void take_tree(Tokenizer& statement, std::string name);
  void read_taxon_labels(Tokenizer& statement);
  void read_translation(Tokenizer& statement);
  void reset_translation();

  Input& input_;
  std::size_t skipped_;
  FileFormat format_;
  std::size_t used_ = 0;  ///< The bytes of the window that have been split.
  std::size_t count_ = 0;
  std::vector<TreeText> trees_;
  bool in_notes_ = false;  ///< Past the "//" that ends PAML's trees.

  bool in_trees_block_ = false;
  bool has_matrix_ = false;
  Taxa taxon_labels_;
  Taxa keys_;
  std::vector<std::string> meanings_;  ///< The name that each of `keys_` stands for.
  std::size_t translation_version_ = 0;
};

}  // namespace treesel
