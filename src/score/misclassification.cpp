#include "treesel/score/misclassification.hpp"

#include <algorithm>

#include "score/site_weights.hpp"
#include "treesel/cluster/nested.hpp"
#include "treesel/core/log.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/progress.hpp"
#include "treesel/score/ranking.hpp"

namespace treesel {
namespace {

/// Averaging over resamples does most of the work of restarts.
constexpr std::size_t kRestarts = 2;

/// An alignment's distinct columns and rows.
class Nesting {
 public:
  Nesting(const Alignment& alignment, const ClusterOptions& options)
      : alignment_(alignment),
        options_(options),
        columns_(compared_columns(alignment, options.missing)),
        plain_(alignment, columns_, plain_weights(columns_), formula_of(Correction::jc, alignment.coding().alphabet())),
        rows_(plain_, alignment.taxa()) {}

  std::size_t distinct() const { return rows_.size(); }

  NestedClusters clusters(std::vector<std::size_t> ks, std::size_t resamples) const {
    NestedClusters result{.ks = std::move(ks),
                          .resamples = resamples > 0 ? resamples : default_resamples(),
                          .restarts = options_.restarts > 0 ? options_.restarts : kRestarts,
                          .sampled = !options_.exact && distinct() > kMostNestedExactly,
                          .hierarchies = {}};
    const std::size_t count = result.ks.size() * result.resamples;
    require_memory(static_cast<double>(count) * static_cast<double>(alignment_.rows()) * 200, "the nested clusters");
    const Random random(options_.seed);
    const Tree rough = nested_clusters(plain_, rows_, {2, result.restarts, result.sampled}, random);
    const SiteWeights weights(alignment_, columns_, rough);

    result.hierarchies.resize(count);
    Progress progress("clustering", count);
    parallel_for(count, steps_per_resample() * count < 2'000'000 ? count : 1, [&](std::size_t i) {
      const std::size_t k = result.ks[i / result.resamples];
      const Random own = random.stream(k).stream(i % result.resamples);
      const Comparer comparer(alignment_, columns_, weights.resample(own.stream(0)), weights.formula());
      result.hierarchies[i] = nested_clusters(comparer, rows_, {k, result.restarts, result.sampled}, own);
      progress.advance();
    });
    return result;
  }

 private:
  std::size_t steps_per_resample() const {
    return distinct() * (std::min(distinct(), kMostNestedExactly) * (20 + columns_.size() / 100) + 2 * columns_.size());
  }

  std::size_t default_resamples() const { return std::clamp<std::size_t>(250'000'000 / steps_per_resample(), 3, 8); }

  const Alignment& alignment_;
  ClusterOptions options_;
  std::vector<DistinctColumn> columns_;
  Comparer plain_;
  DistinctRows rows_;
};

}  // namespace

NestedClusters resampled_clusters(const Alignment& alignment, std::vector<std::size_t> ks, std::size_t resamples,
                                  const ClusterOptions& options) {
  const Nesting nesting(alignment, options);
  return nesting.clusters(supported_ks(std::move(ks), nesting.distinct()), resamples);
}

std::vector<double> misclassification_totals(const Alignment& alignment, std::span<const Tree> trees,
                                             std::uint64_t seed) {
  const Nesting nesting(alignment, {.seed = seed});
  std::vector<std::size_t> ks = default_ks();
  std::erase_if(ks, [&](std::size_t k) { return k > nesting.distinct(); });
  std::vector<double> totals(trees.size());
  if (ks.empty()) return totals;
  const NestedRule rule = nesting.clusters(ks, 0).rule();
  ScoreSheet sheet(rule);
  sheet.add(trees);
  for (std::size_t tree = 0; tree < totals.size(); ++tree) totals[tree] = sheet.total(tree);
  return totals;
}

}  // namespace treesel
