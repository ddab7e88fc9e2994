#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "treesel/core/file_format.hpp"
#include "treesel/core/input.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

struct StreamOptions {
  bool lengths = true;  ///< Without them parsing is faster.
  bool prune = false;   ///< Keep the taxa that all the trees share, where otherwise a difference is an error.
  double burnin = 0;    ///< The trees to skip at the start of each file: a count or, below 1, a share.
};

/// The trees of Newick and NEXUS files, a batch at a time, so that memory does not grow with their number.
/// Every tree has each of `taxa()` exactly once. The first batch is read on construction, so most faults show early.
class TreeStream {
 public:
  /// Tips are matched to `taxa`, an alignment's. Those in `left_out` are cut from the trees that have them.
  TreeStream(std::vector<Input> inputs, const Taxa& taxa, const StreamOptions& options = {},
             std::span<const TaxonId> left_out = {});

  /// The taxa are the first tree's tips.
  explicit TreeStream(std::vector<Input> inputs, const StreamOptions& options = {});

  TreeStream(TreeStream&& other) noexcept;
  TreeStream& operator=(TreeStream&& other) noexcept;
  ~TreeStream();

  /// The taxa that the leaves are numbered by: those given, in their order, less any that were left out or pruned.
  const Taxa& taxa() const;

  /// The ids that `taxa()` have among the taxa given.
  std::span<const TaxonId> kept() const;

  /// The next trees; empty at the end. They stay valid during and after one more call, so that reading can overlap
  /// with the work on them. The batches do not depend on the thread count.
  std::span<const Tree> next_batch();

  /// All the trees that are left.
  std::vector<Tree> read_all();

  /// After the last batch, each tree's own name, or else its file's stem with ":N" if the file holds several.
  std::vector<std::string> names() const;

  /// After the last batch, each tree's position from 1 across all the files, counting those that burn-in skipped.
  std::vector<std::size_t> indices() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// What a tree file holds.
struct TreeCensus {
  FileFormat format = FileFormat::newick;
  std::size_t trees = 0;
  Taxa first_tips;
  bool has_matrix = false;  ///< A NEXUS file may hold an alignment too, or only that.
};

/// Parses every tree to the end of `input`, without asking that they have the same tips.
TreeCensus take_census(Input& input);

}  // namespace treesel
