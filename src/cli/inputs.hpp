// The options and the loading that all commands share for alignments, trees and labels.
#pragma once

#include <string>
#include <vector>

#include "cli/options.hpp"
#include "treesel/core/names.hpp"
#include "treesel/seq/read.hpp"
#include "treesel/table/labels.hpp"
#include "treesel/tree/tree_stream.hpp"

namespace treesel::cli {

struct AlignmentOptions {
  std::string path;
  ReadOptions reading;
};

struct TreeOptions {
  std::vector<std::string> paths;
  bool prune = false;
  double burnin = 0;
};

/// Adds `--alphabet` and `--dots`.
void add_reading_options(CLI::App& command, ReadOptions& options);

/// Adds the required argument ALN, which it returns, and the reading options.
CLI::Option* add_alignment_options(CLI::App& command, AlignmentOptions& options);

/// Adds the required arguments TREES, which it returns, `--prune` and `--burnin`.
CLI::Option* add_tree_options(CLI::App& command, TreeOptions& options);

/// The paths of both, for `Job`.
std::vector<std::string> input_paths(const AlignmentOptions& alignment, const TreeOptions& trees);

/// The rows that have no data, which a warning names.
std::vector<TaxonId> warn_of_empty_rows(const Alignment& alignment, std::string_view source);

/// The alignment without its rows that have no data, which a warning names.
Alignment load_alignment(const AlignmentOptions& options);

enum class Lengths { skip, read };

/// An alignment and trees on the same taxa, under the same ids.
struct AlignmentAndTrees {
  Alignment alignment;
  TreeStream trees;
};

/// Rows with no data, and with `--prune` the taxa that are not everywhere, are gone from both.
AlignmentAndTrees load_alignment_and_trees(const AlignmentOptions& alignment, const TreeOptions& trees,
                                           Lengths lengths);

/// Trees with no alignment. The taxa are the first tree's tips or, with `--prune`, those that all the trees share.
TreeStream load_trees(const TreeOptions& options, Lengths lengths);

/// The one tree in `path`, on exactly `taxa`. Other tips are cut off, with a warning.
Tree load_tree(const std::string& path, const Taxa& taxa);

/// The one tree in `path`, and its tips.
std::pair<Tree, Taxa> load_tree(const std::string& path);

/// The groupings of `taxa` in the table at `path`.
std::vector<LabelColumn> load_labels(const std::string& path, const Taxa& taxa, bool prune = false);

}  // namespace treesel::cli
