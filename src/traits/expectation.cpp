// A normal log-density is linear in the features 1, y and y y', and the statistics are sums of those same features,
// so an E-step is two matrix products around a normalisation. When the groups share a covariance, the terms in y y'
// are alike for all groups and are taken once, from `ModelRows::products`.
#include "treesel/traits/expectation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "traits/gaps.hpp"
#include "traits/kernel.hpp"
#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

/// Stands for the log of zero, and leaves the rest of a score its precision if all groups have it.
constexpr double kImpossible = -1e6;

/// A variance, in z-scores and given the earlier traits, below which a covariance counts as singular.
constexpr double kLeastPivot = 1e-12;

/// Blocks are summed in chunks, and the chunks in order, so that the result does not depend on the threads.
constexpr std::size_t kLeastChunkBlocks = 5;
constexpr std::size_t kMostChunks = 32;

/// The parameters in the form that scores a row.
struct Densities {
  std::size_t groups = 0;
  std::vector<Matrix> precisions;
  Matrix weights;                         ///< Of the features, in rows like those of the means.
  std::vector<Matrix> log_probabilities;  ///< For each factor, classes by groups.

  bool quadratic() const { return precisions.size() > 1; }
};

/// Calls `visit(feature, a, b)` for each feature that is the product of traits a and b, where a >= b.
template <class Visit>
void for_each_product(std::size_t traits, const Visit& visit) {
  std::size_t feature = 1 + traits;
  for (std::size_t a = 0; a < traits; ++a) {
    for (std::size_t b = 0; b <= a; ++b) visit(feature++, a, b);
  }
}

double probability_of_any(std::span<const Level> cells, const Matrix& probabilities, std::size_t group) {
  double sum = 0;
  for (const Level cell : cells) sum += probabilities(cell, group);
  return sum;
}

/// A class that fits no cell says nothing about the group.
Matrix class_log_probabilities(const Factor& factor, const Matrix& probabilities) {
  const auto safe_log = [](double p) { return p > 0 ? std::log(p) : kImpossible; };
  Matrix logs(factor.class_count(), probabilities.columns());
  std::transform(probabilities.values().begin(), probabilities.values().end(), logs.values().begin(), safe_log);
  for (std::size_t k = 0; k < factor.compatible.size(); ++k) {
    if (factor.compatible[k].empty()) continue;
    for (std::size_t i = 0; i < logs.columns(); ++i) {
      logs(factor.cell_count() + k, i) = safe_log(probability_of_any(factor.compatible[k], probabilities, i));
    }
  }
  return logs;
}

/// Parameters with one mean per group serve for every location.
std::optional<Densities> densities_of(const ModelRows& rows, const Parameters& parameters) {
  const std::size_t p = rows.model.traits();
  Densities densities{parameters.groups(), parameters.covariances, {}, {}};
  std::vector<double> log_volumes;
  for (Matrix& precision : densities.precisions) {
    const std::optional<double> log_determinant = invert(precision, kLeastPivot);
    if (!log_determinant) return std::nullopt;
    log_volumes.push_back(*log_determinant + static_cast<double>(p) * std::log(2 * std::numbers::pi));
  }
  densities.weights.reset(rows.locations * densities.groups, 1 + p + (densities.quadratic() ? p * (p + 1) / 2 : 0));
  for (std::size_t k = 0; k < densities.weights.rows(); ++k) {
    const Matrix& precision = densities.precisions[k % log_volumes.size()];
    const std::span<const double> mean = parameters.means.row(k % parameters.means.rows());
    const std::span<double> weights = densities.weights.row(k);
    for (std::size_t t = 0; t < p; ++t) weights[1 + t] = dot(precision.row(t), mean);
    weights[0] = std::log(parameters.weights[k % densities.groups]) -
                 (log_volumes[k % log_volumes.size()] + dot(mean, weights.subspan(1))) / 2;
    if (!densities.quadratic()) continue;
    for_each_product(p, [&](auto feature, auto a, auto b) { weights[feature] = -precision(a, b) / (a == b ? 2 : 1); });
  }
  for (std::size_t f = 0; f < rows.model.factors.size(); ++f) {
    densities.log_probabilities.push_back(class_log_probabilities(rows.model.factors[f], parameters.probabilities[f]));
  }
  return densities;
}

/// Sums over some blocks.
struct Tally {
  Matrix sums;                       ///< Of the features, in rows like those of the weights.
  std::vector<Matrix> gap_products;  ///< For each covariance.
  std::vector<Matrix> counts;        ///< For each factor, classes by groups.
  ScoreTotals totals;

  Tally() = default;
  explicit Tally(const Densities& densities) : sums(densities.weights.rows(), densities.weights.columns()) {
    for (const Matrix& precision : densities.precisions) gap_products.emplace_back(precision.rows(), precision.rows());
    for (const Matrix& logs : densities.log_probabilities) counts.emplace_back(logs.rows(), logs.columns());
  }

  void add(const ScoreTotals& more) {
    totals.log_likelihood += more.log_likelihood;
    totals.log_certainty += more.log_certainty;
  }

  void add(const Tally& more) {
    add_to(sums.values(), more.sums.values());
    for (std::size_t c = 0; c < gap_products.size(); ++c)
      add_to(gap_products[c].values(), more.gap_products[c].values());
    for (std::size_t f = 0; f < counts.size(); ++f) add_to(counts[f].values(), more.counts[f].values());
    add(more.totals);
  }
};

/// Works through blocks, one at a time.
class BlockScorer {
 public:
  explicit BlockScorer(const Densities& densities)
      : densities_(densities), gaps_(densities.precisions, densities.weights) {}

  /// Groups by the rows of the block that was scored last.
  const Matrix& memberships() const { return scores_; }

  ScoreTotals score(const RowBlock& block) {
    if (densities_.quadratic()) expand_features(block.features);
    if (scores_.columns() != block.features.columns()) scores_.reset(densities_.groups, block.features.columns());
    weigh_features(densities_.weights, block.location * densities_.groups, features_of(block), scores_);
    add_to_runs(block.runs, densities_.log_probabilities, scores_);
    gaps_.correct_scores(block, scores_);
    return normalise_scores(block.features, scores_);
  }

  void impose(const RowBlock& block, std::span<const Level> groups) {
    scores_.reset(scores_.rows(), scores_.columns());
    for (std::size_t j = 0; j < block.rows.size(); ++j) scores_(groups[block.rows[j]], j) = 1;
  }

  void add_to_tally(const RowBlock& block, Tally& tally) {
    sum_features(scores_, features_of(block), block.location * densities_.groups, tally.sums);
    sum_runs(block.runs, scores_, tally.counts);
    gaps_.correct_sums(block, scores_, tally.sums, tally.gap_products);
  }

 private:
  const Matrix& features_of(const RowBlock& block) const { return densities_.quadratic() ? expanded_ : block.features; }

  void expand_features(const Matrix& linear) {
    if (expanded_.columns() != linear.columns()) expanded_.reset(densities_.weights.columns(), linear.columns());
    std::copy(linear.values().begin(), linear.values().end(), expanded_.values().begin());
    for_each_product(linear.rows() - 1, [&](auto feature, auto a, auto b) {
      for (std::size_t j = 0; j < linear.columns(); ++j) expanded_(feature, j) = linear(1 + a, j) * linear(1 + b, j);
    });
  }

  const Densities& densities_;
  GapFiller gaps_;
  Matrix expanded_;
  Matrix scores_;
};

Tally tally_rows(const ModelRows& rows, const Densities& densities, std::span<const Level> groups) {
  const std::size_t blocks = rows.blocks.size();
  std::vector<Tally> chunks(std::min(kMostChunks, (blocks + kLeastChunkBlocks - 1) / kLeastChunkBlocks));
  parallel_for(chunks.size(), 1, [&](std::size_t chunk) {
    Tally tally(densities);
    BlockScorer scorer(densities);
    for (std::size_t b = chunk * blocks / chunks.size(); b < (chunk + 1) * blocks / chunks.size(); ++b) {
      tally.add(scorer.score(rows.blocks[b]));
      if (!groups.empty()) scorer.impose(rows.blocks[b], groups);
      scorer.add_to_tally(rows.blocks[b], tally);
    }
    chunks[chunk] = std::move(tally);
  });
  for (std::size_t chunk = 1; chunk < chunks.size(); ++chunk) chunks.front().add(chunks[chunk]);
  return std::move(chunks.front());
}

/// A class with something missing shares its count among the cells that it could be, by their probabilities.
Matrix cell_counts(const Factor& factor, const Matrix& class_counts, const Matrix& probabilities) {
  Matrix counts(factor.cell_count(), class_counts.columns());
  add_to(counts.values(), class_counts.values());
  for (std::size_t k = 0; k < factor.compatible.size(); ++k) {
    for (std::size_t i = 0; i < counts.columns(); ++i) {
      const double total = probability_of_any(factor.compatible[k], probabilities, i);
      if (total == 0) continue;
      for (const Level cell : factor.compatible[k]) {
        counts(cell, i) += class_counts(factor.cell_count() + k, i) * (probabilities(cell, i) / total);
      }
    }
  }
  return counts;
}

Statistics statistics_of(const ModelRows& rows, const Parameters& parameters, Tally tally) {
  const std::size_t p = rows.model.traits();
  Statistics statistics{parameters.groups(), {}, Matrix(tally.sums.rows(), p), std::move(tally.gap_products), {}};
  std::vector<Matrix>& products = statistics.products;
  for (Matrix& sum : products) {
    for_each_product(p, [&](auto, auto a, auto b) { sum(a, b) = sum(b, a) = (sum(a, b) + sum(b, a)) / 2; });
  }
  if (products.size() == 1) add_to(products.front().values(), rows.products.values());
  for (std::size_t k = 0; k < tally.sums.rows(); ++k) {
    statistics.sizes.push_back(tally.sums(k, 0));
    add_to(statistics.sums.row(k), tally.sums.row(k).subspan(1));
    if (products.size() == 1) continue;
    Matrix& sum = products[k % products.size()];
    for_each_product(p, [&](auto feature, auto a, auto b) { sum(b, a) = sum(a, b) += tally.sums(k, feature); });
  }
  for (std::size_t f = 0; f < tally.counts.size(); ++f) {
    statistics.counts.push_back(cell_counts(rows.model.factors[f], tally.counts[f], parameters.probabilities[f]));
  }
  return statistics;
}

}  // namespace

std::optional<Expectation> expect(const ModelRows& rows, const Parameters& parameters, std::span<const Level> groups) {
  const std::optional<Densities> densities = densities_of(rows, parameters);
  if (!densities) return std::nullopt;
  Tally tally = tally_rows(rows, *densities, groups);
  double log_likelihood = tally.totals.log_likelihood + rows.log_jacobian;
  if (!densities->quadratic())
    log_likelihood -= dot(densities->precisions.front().values(), rows.products.values()) / 2;
  if (!std::isfinite(log_likelihood)) return std::nullopt;
  const double log_certainty = tally.totals.log_certainty;
  return Expectation{statistics_of(rows, parameters, std::move(tally)), log_likelihood, log_certainty};
}

Matrix memberships_of(const ModelRows& rows, const Parameters& parameters) {
  const Densities densities = densities_of(rows, parameters).value();
  Matrix memberships(rows.model.table.rows(), parameters.groups());
  parallel_ranges(rows.blocks.size(), kLeastChunkBlocks, [&](std::size_t begin, std::size_t end) {
    BlockScorer scorer(densities);
    for (const RowBlock& block : std::span(rows.blocks).subspan(begin, end - begin)) {
      scorer.score(block);
      for (std::size_t j = 0; j < block.rows.size(); ++j) {
        for (std::size_t i = 0; i < densities.groups; ++i) memberships(block.rows[j], i) = scorer.memberships()(i, j);
      }
    }
  });
  return memberships;
}

}  // namespace treesel
