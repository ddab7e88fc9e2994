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
        bits_(alignment, columns_),
        rows_(Comparer(bits_), alignment.taxa()) {}

  std::size_t distinct() const { return rows_.size(); }

  NestedClusters clusters(std::vector<std::size_t> ks, std::size_t resamples) const {
    NestedClusters result{.ks = std::move(ks),
                          .resamples = resamples > 0 ? resamples : default_resamples(),
                          .restarts = options_.restarts > 0 ? options_.restarts : kRestarts,
                          .sampled = !options_.exact && distinct() > kMostNestedExactly,
                          .hierarchies = {}};
    const std::size_t count = result.ks.size() * result.resamples;
    require_memory(static_cast<double>(count) * static_cast<double>(alignment_.rows()) * 200, "the nested clusters");
    const SiteWeights weights(alignment_, bits_, rough_trees(result.sampled));

    result.hierarchies.resize(count);
    Progress progress("clustering", count);
    parallel_for(count, grain(count), [&](std::size_t i) {
      const std::size_t k = result.ks[i / result.resamples];
      result.hierarchies[i] = nest(weights.of_one_site(), weights.formula(), {k, result.restarts, result.sampled},
                                   Random(options_.seed).stream(k).stream(i % result.resamples));
      progress.advance();
    });
    return result;
  }

 private:
  Tree nest(std::span<const ColumnWeight> of_one_site, const DistanceFormula& formula, const NestingOptions& options,
            Random random) const {
    const Comparer comparer(bits_, formula, resampled(columns_, of_one_site, random.stream(0)));
    return nested_clusters(comparer, rows_, options, random);
  }

  /// Site weights lean towards the trees that they come from. So those are several, and the seed has no say in them,
  /// for that would be noise which the resamples do not show.
  std::vector<Tree> rough_trees(bool sampled) const {
    const std::vector<ColumnWeight> equal(columns_.size(), {1, 1});
    const DistanceFormula formula = formula_of(Correction::jc, alignment_.coding().alphabet());
    std::vector<Tree> trees(default_resamples() < 8 ? 2 : 4);
    parallel_for(trees.size(), grain(trees.size()), [&](std::size_t i) {
      trees[i] = nest(equal, formula, {3, 1, sampled}, Random(0).stream(i));
    });
    return trees;
  }

  /// A little work is done faster than threads start.
  std::size_t grain(std::size_t resamples) const {
    return steps_per_resample() * resamples < 2'000'000 ? resamples : 1;
  }

  std::size_t steps_per_resample() const {
    return distinct() * (std::min(distinct(), kMostNestedExactly) * (20 + columns_.size() / 100) + 2 * columns_.size());
  }

  std::size_t default_resamples() const { return std::clamp<std::size_t>(250'000'000 / steps_per_resample(), 3, 8); }

  const Alignment& alignment_;
  ClusterOptions options_;
  Buffer<DistinctColumn> columns_;
  ColumnBits bits_;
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
  const std::vector<std::size_t> ks = default_ks(nesting.distinct());
  std::vector<double> totals(trees.size());
  if (ks.empty()) return totals;
  const NestedRule rule = nesting.clusters(ks, 0).rule();
  ScoreSheet sheet(rule);
  sheet.add(trees);
  for (std::size_t tree = 0; tree < totals.size(); ++tree) totals[tree] = sheet.total(tree);
  return totals;
}

}  // namespace treesel
