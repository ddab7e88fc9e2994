#pragma once

#include <span>
#include <string>
#include <vector>

#include "treesel/cluster/kmeans.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

/// A way to score trees, in several columns such as k2 and k3. Lower is better. Scoring is thread-safe.
class Rule {
 public:
  Rule(const Rule&) = delete;
  Rule& operator=(const Rule&) = delete;
  virtual ~Rule() = default;

  const std::vector<std::string>& columns() const { return columns_; }

  /// How many independent scores each column gives a tree. Their mean is the column's score.
  std::size_t rounds() const { return rounds_; }

  /// Writes the rounds of each column in turn.
  virtual void score(const Tree& tree, std::span<double> scores) const = 0;

 protected:
  Rule(std::vector<std::string> columns, std::size_t rounds) : columns_(std::move(columns)), rounds_(rounds) {}

 private:
  std::vector<std::string> columns_;
  std::size_t rounds_;
};

/// One named way to put taxa in groups.
struct Grouping {
  std::string name;
  std::vector<Label> labels;                  ///< Per taxon, from 0 with no gaps, or `kNoLabel`.
  std::vector<double> numbers;                ///< Per group, the number by which it is known.
  std::vector<std::string> group_names = {};  ///< Per group, if it has a name.

  /// The labelled taxa renumbered from 0, for `pruned`; empty if all are labelled.
  std::vector<TaxonId> labelled_taxa() const;
};

std::vector<std::string> names_of(std::span<const Grouping> groupings);

/// "k2" for 2, and so on.
std::vector<std::string> column_names(std::span<const std::size_t> ks);

/// Both number the groups from 1.
Grouping grouping_of(const LabelColumn& column);
std::vector<Grouping> groupings_of(std::span<const Partition> partitions);

}  // namespace treesel
