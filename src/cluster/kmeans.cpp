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

void Tally::fill(std::span<const Label> labels, std::size_t k, Copies copies) {
  reset(k);
  for (std::size_t item = 0; item < labels.size(); ++item) {
    if (labels[item] != kNoLabel) add(item, copies[item], labels[item]);
  }
}

Search::Search(Tally& tally, std::vector<Label> start, std::size_t k, Copies copies)
    : tally_(&tally), copies_(copies), partition_{std::move(start)}, members_(k), dissimilarities_(k) {
  tally.reset(k);
}

void Search::place(std::size_t item) {
  tally_->add(item, copies_[item], partition_.labels[item]);
  ++members_[partition_.labels[item]];
}

void Search::visit(std::size_t item, bool may_move) {
  Label& own = partition_.labels[item];
  tally_->read(item, own, dissimilarities_);
  partition_.objective.add(dissimilarities_, own, copies_[item]);
  const Label nearest = nearest_cluster(dissimilarities_, own);
  if (nearest == own || members_[own] == 1 || !may_move) return;
  tally_->add(item, -copies_[item], own);
  --members_[own];
  own = nearest;
  place(item);
  moved_ = true;
}

void Search::finish(std::span<Search> searches) {
  constexpr std::size_t kBlock = 16;
  const std::size_t items = searches.front().partition_.labels.size();
  std::vector<Search*> running(searches.size());
  std::ranges::transform(searches, running.begin(), [](Search& search) { return &search; });
  const auto pass_over = [&](const auto& step) {
    for (std::size_t first = 0; first < items; first += kBlock) {
      for (Search* search : running) {
        for (std::size_t item = first; item < std::min(items, first + kBlock); ++item) step(*search, item);
      }
    }
  };
  pass_over([](Search& search, std::size_t item) { search.place(item); });
  // The objective of a pass that moves nothing is that of the result.
  for (int pass = 0; !running.empty(); ++pass) {
    for (Search* search : running) {
      search->moved_ = false;
      search->partition_.objective = {};
    }
    pass_over([&](Search& search, std::size_t item) { search.visit(item, pass < kMaxPasses); });
    std::erase_if(running, [](const Search* search) { return !search->moved_; });
  }
}

bool is_better(const Partition& a, const Partition& b) {
  return a.objective.m() > b.objective.m() + kTie * std::abs(b.objective.m());
}

}  // namespace treesel
