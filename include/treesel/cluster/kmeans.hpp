// The search of Wang & Hung's adjusted k-means (2012, J. Appl. Stat. 39:643-655), over any dissimilarity.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "treesel/core/random.hpp"
#include "treesel/table/labels.hpp"

namespace treesel {

/// A cluster's number from 0, or `kNoLabel`.
using Label = std::uint32_t;

struct Objective {
  double wgm = 0;  ///< The sum over sequences of the dissimilarity to their own cluster, without themselves.
  double bgm = 0;  ///< The sum over sequences of the dissimilarities to every other cluster.

  double m() const { return bgm - wgm; }

  /// Adds `copies` sequences of cluster `own` that have these dissimilarities to the clusters.
  void add(std::span<const double> dissimilarities, Label own, double copies);
};

struct Partition {
  std::vector<Label> labels;
  Objective objective = {};
};

/// How many identical sequences each item stands for: one each, unless the numbers are given.
class Copies {
 public:
  Copies() = default;
  Copies(const std::vector<std::uint32_t>& numbers) : numbers_(numbers.data()) {}

  double operator[](std::size_t item) const { return numbers_ == nullptr ? 1 : numbers_[item]; }

 private:
  const std::uint32_t* numbers_ = nullptr;
};

/// Running totals over the members of k clusters, from which the dissimilarity of an item to each is read.
class Tally {
 public:
  Tally() = default;
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;
  virtual ~Tally() = default;

  /// Empties the totals and makes room for k clusters.
  virtual void reset(std::size_t k) = 0;

  /// Adds `copies` sequences like `item` to a cluster; a negative number takes them out.
  virtual void add(std::size_t item, double copies, Label cluster) = 0;

  /// Starts again with item i in cluster `labels[i]`, or in none.
  void fill(std::span<const Label> labels, std::size_t k, Copies copies = {});

  /// The dissimilarity of `item` to each cluster. One copy of it is left out of cluster `own`, if it has one.
  virtual void read(std::size_t item, Label own, std::span<double> dissimilarities) const = 0;
};

/// `items` labels drawn at random, with each of the k used at least once.
std::vector<Label> random_labels(std::size_t items, std::size_t k, Random& random);

/// Renumbers the clusters from the largest down; those of one size keep the order of their first items.
void number_by_size(std::span<Label> labels, std::size_t k, std::span<const std::uint32_t> copies);

/// The cluster with the least dissimilarity. On a tie, `current` stays.
Label nearest_cluster(std::span<const double> dissimilarities, Label current);

/// One run of the search. From `start`, each item in turn moves to its nearest cluster, until a pass moves none.
/// No cluster becomes empty.
class Search {
 public:
  Search(Tally& tally, std::vector<Label> start, std::size_t k, Copies copies = {});

  /// Takes the searches, which are on the same items, to their ends. They go through the items side by side, so that
  /// a row of distances is fetched from memory once for all of them.
  static void finish(std::span<Search> searches);

  Partition result() && { return std::move(partition_); }

 private:
  void place(std::size_t item);
  void visit(std::size_t item, bool may_move);

  Tally* tally_;
  Copies copies_;
  Partition partition_;
  std::vector<std::size_t> members_;
  std::vector<double> dissimilarities_;
  bool moved_ = true;  ///< In the last pass.
};

/// Whether `a` has the larger M by more than rounding noise. M only chooses among converged runs: its true maximum
/// isolates outliers.
bool is_better(const Partition& a, const Partition& b);

}  // namespace treesel
