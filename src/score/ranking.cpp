#include "treesel/score/ranking.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

/// The chance that noise alone makes one of two equally good trees the clear winner.
constexpr double kFalseLead = 0.0025;

bool is_tie(double lower, double higher) { return higher - lower <= 1e-9 * std::max(1.0, std::abs(lower)); }

std::vector<Standing> standings_of(const ScoreSheet& sheet, std::size_t leader) {
  const auto freedom = static_cast<double>(sheet.rule().columns().size() * (sheet.rule().rounds() - 1));
  const double critical = quantile(complement(boost::math::students_t(freedom), kFalseLead));
  std::vector<Standing> standings(sheet.trees());
  parallel_for(sheet.trees(), grain_for(200), [&](std::size_t tree) {
    const double noise = critical * sheet.standard_error(tree, leader);
    if (noise == 0 && is_tie(sheet.total(leader), sheet.total(tree))) {
      standings[tree] = Standing::best;
    } else {
      standings[tree] = sheet.total(tree) - sheet.total(leader) <= noise ? Standing::close : Standing::worse;
    }
  });
  if (std::ranges::count(standings, Standing::close) > 0)
    std::ranges::replace(standings, Standing::best, Standing::close);
  return standings;
}

}  // namespace

void ScoreSheet::add(std::span<const Tree> trees) {
  if (trees.empty()) return;
  const std::size_t first = totals_.size();
  totals_.resize(first + trees.size());
  if (scores_.size() < totals_.size() * width_) scores_.resize(totals_.size() * width_ + scores_.size() / 2);
  parallel_for(trees.size(), grain_for(std::size_t{100} * trees.front().size()), [&](std::size_t i) {
    rule_.score(trees[i], {&scores_[(first + i) * width_], width_});
    for (std::size_t column = 0; column < rule_.columns().size(); ++column)
      totals_[first + i] += score(first + i, column);
  });
}

double ScoreSheet::score(std::size_t tree, std::size_t column) const {
  const auto scores = rounds(tree, column);
  return std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(scores.size());
}

double ScoreSheet::standard_error(std::size_t a, std::size_t b) const {
  const auto count = static_cast<double>(rule_.rounds());
  double variance = 0;
  for (std::size_t column = 0; column < rule_.columns().size(); ++column) {
    double sum = 0;
    double squares = 0;
    for (std::size_t round = 0; round < rule_.rounds(); ++round) {
      const double difference = rounds(a, column)[round] - rounds(b, column)[round];
      sum += difference;
      squares += difference * difference;
    }
    variance += (count * squares - sum * sum) / (count * count * (count - 1));
  }
  return std::sqrt(variance);
}

std::vector<std::uint32_t> ranks_of(std::span<const double> values) {
  std::vector<std::pair<double, std::uint32_t>> sorted;
  sorted.reserve(values.size());
  for (const double value : values) sorted.emplace_back(value, sorted.size());
  std::ranges::sort(sorted, {}, [](const auto& entry) { return entry.first; });
  std::vector<std::uint32_t> ranks(values.size());
  for (std::uint32_t i = 0, first = 0; i < sorted.size(); ++i) {
    if (!is_tie(sorted[first].first, sorted[i].first)) first = i;
    ranks[sorted[i].second] = first + 1;
  }
  return ranks;
}

Ranking::Ranking(const ScoreSheet& sheet) : order(sheet.trees()), wins(sheet.trees()) {
  // The totals are ranked as one more column.
  const std::size_t columns = sheet.rule().columns().size();
  column_ranks.resize(columns + 1);
  parallel_for(columns + 1, grain_for(20 * sheet.trees()), [&](std::size_t column) {
    std::vector<double> values(sheet.trees());
    for (std::size_t t = 0; t < values.size(); ++t)
      values[t] = column < columns ? sheet.score(t, column) : sheet.total(t);
    column_ranks[column] = ranks_of(values);
  });
  ranks = std::move(column_ranks.back());
  column_ranks.pop_back();
  for (const auto& of_column : column_ranks) {
    for (std::size_t tree = 0; tree < wins.size(); ++tree) wins[tree] += of_column[tree] == 1 ? 1 : 0;
  }
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t tree) { return ranks[tree]; });
  if (sheet.rule().rounds() > 1 && !order.empty()) standings = standings_of(sheet, order.front());
}

}  // namespace treesel
