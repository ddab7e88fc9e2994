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

/// Running totals over the members of k clusters, from which the dissimilarity of an item to each is read. An item
/// stands for one or more identical sequences.
class Tally {
 public:
  Tally() = default;
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;
  virtual ~Tally() = default;

  /// Starts again with item i in cluster `labels[i]`, or in none. It stands for `copies[i]` sequences, or for one if
  /// `copies` is empty.
  virtual void fill(std::span<const Label> labels, std::size_t k, std::span<const std::uint32_t> copies) = 0;

  /// Moves `copies` sequences like `item` from one cluster to another.
  virtual void move(std::size_t item, double copies, Label from, Label to) = 0;

  /// The dissimilarity of `item` to each cluster. One copy of it is left out of cluster `own`, if it has one.
  virtual void read(std::size_t item, Label own, std::span<double> dissimilarities) const = 0;
};

/// `items` labels drawn at random, with each of the k used at least once.
std::vector<Label> random_labels(std::size_t items, std::size_t k, Random& random);

/// Renumbers the clusters from the largest down; those of one size keep the order of their first items.
void number_by_size(std::span<Label> labels, std::size_t k, std::span<const std::uint32_t> copies);

/// The cluster with the least dissimilarity. On a tie, `current` stays.
Label nearest_cluster(std::span<const double> dissimilarities, Label current);

/// From `start`, moves each item in turn to its nearest cluster until a pass moves none. No cluster becomes empty.
/// Item i stands for `copies[i]` sequences, or for one if `copies` is empty.
Partition converge(Tally& tally, std::vector<Label> start, std::size_t k, std::span<const std::uint32_t> copies = {});

/// Whether `a` has the larger M by more than rounding noise. M only chooses among converged runs: its true maximum
/// isolates outliers.
bool is_better(const Partition& a, const Partition& b);

}  // namespace treesel
