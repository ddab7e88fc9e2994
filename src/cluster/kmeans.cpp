#include "treesel/cluster/kmeans.hpp"

#include <algorithm>
#include <cmath>

namespace treesel {
namespace {

/// About one run in a hundred cycles for ever.
constexpr int kMaxPasses = 100;

/// Distances are single-precision, so means closer than this share are equal.
constexpr double kTie = 5e-7;

}  // namespace

void Objective::add(std::span<const double> dissimilarities, Label own, double copies) {
  for (Label cluster = 0; cluster < dissimilarities.size(); ++cluster) {
    (cluster == own ? wgm : bgm) += copies * dissimilarities[cluster];
  }
}

std::vector<Label> random_labels(std::size_t items, std::size_t k, Random& random) {
  std::vector<Label> labels(items);
  for (std::size_t i = 0; i < items; ++i) labels[i] = static_cast<Label>(i < k ? i : random.below(k));
  for (std::size_t i = k; i-- > 0;) std::swap(labels[i], labels[i + random.below(items - i)]);
  return labels;
}

void number_by_size(std::span<Label> labels, std::size_t k, std::span<const std::uint32_t> copies) {
  std::vector<Label> order;
  std::vector<std::size_t> sizes(k);
  for (std::size_t item = 0; item < labels.size(); ++item) {
    if (sizes[labels[item]] == 0) order.push_back(labels[item]);
    sizes[labels[item]] += copies[item];
  }
  std::ranges::stable_sort(order, std::greater<>(), [&](Label cluster) { return sizes[cluster]; });
  std::vector<Label> numbers(k);
  for (Label number = 0; number < order.size(); ++number) numbers[order[number]] = number;
  for (Label& label : labels) label = numbers[label];
}

Label nearest_cluster(std::span<const double> dissimilarities, Label current) {
  Label nearest = current;
  double bar = dissimilarities[current] * (1 - kTie);
  for (Label cluster = 0; cluster < dissimilarities.size(); ++cluster) {
    nearest = dissimilarities[cluster] < bar ? cluster : nearest;
    bar = std::min(bar, dissimilarities[cluster]);
  }
  return nearest;
}

Partition converge(Tally& tally, std::vector<Label> start, std::size_t k, std::span<const std::uint32_t> copies) {
  const auto copies_of = [&](std::size_t item) { return copies.empty() ? 1.0 : copies[item]; };
  Partition partition{std::move(start)};
  std::vector<Label>& labels = partition.labels;
  std::vector<std::size_t> members(k);
  for (const Label label : labels) ++members[label];
  tally.fill(labels, k, copies);

  // The objective of a pass that moves nothing is that of the result.
  std::vector<double> dissimilarities(k);
  for (int pass = 0, moves = 1; moves > 0; ++pass) {
    partition.objective = {};
    moves = 0;
    for (std::size_t item = 0; item < labels.size(); ++item) {
      const Label own = labels[item];
      tally.read(item, own, dissimilarities);
      partition.objective.add(dissimilarities, own, copies_of(item));
      const Label nearest = nearest_cluster(dissimilarities, own);
      if (nearest == own || members[own] == 1 || pass == kMaxPasses) continue;
      tally.move(item, copies_of(item), own, nearest);
      --members[own];
      ++members[nearest];
      labels[item] = nearest;
      ++moves;
    }
  }
  return partition;
}

bool is_better(const Partition& a, const Partition& b) {
  return a.objective.m() > b.objective.m() + kTie * std::abs(b.objective.m());
}

}  // namespace treesel
