#include "treesel/select/selection.hpp"

#include <algorithm>
#include <numeric>

#include "select/fitting.hpp"
#include "select/judging.hpp"
#include "treesel/core/error.hpp"
#include "treesel/core/log.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/text.hpp"
#include "treesel/score/minimum_evolution.hpp"
#include "treesel/score/misclassification.hpp"
#include "treesel/score/parsimony.hpp"
#include "treesel/tree/splits.hpp"

namespace treesel {
namespace {

std::vector<std::uint32_t> positions(std::size_t count) {
  std::vector<std::uint32_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// `measure(tree)` for each topology. One call takes about `steps` simple operations.
template <class Measure>
auto for_each_topology(const Candidates& candidates, std::size_t steps, const Measure& measure) {
  const std::span<const Tree> trees = candidates.topologies();
  std::vector<decltype(measure(trees.front()))> values(trees.size());
  parallel_for(trees.size(), grain_for(steps), [&](std::size_t i) { values[i] = measure(trees[i]); });
  return values;
}

template <class Score>
std::vector<std::uint32_t> lowest_first(const Candidates& candidates, const std::vector<Score>& scores) {
  std::vector<std::uint32_t> order = positions(scores.size());
  std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(scores[a], candidates.fingerprint(a)) < std::pair(scores[b], candidates.fingerprint(b));
  });
  return order;
}

struct ParsimonyScores {
  std::vector<std::size_t> lengths;
  std::vector<std::uint32_t> order;  ///< The most promising first: by length with the fast sites weighted down.
};

ParsimonyScores parsimony_scores(const Alignment& alignment, const Candidates& candidates) {
  const Parsimony parsimony(alignment);
  const std::size_t steps = alignment.rows() * (20 + alignment.sites() / 64);
  auto lengths = for_each_topology(candidates, steps, [&](const Tree& tree) { return parsimony.length(tree); });
  const auto weights = parsimony.slow_site_weights(candidates.topologies()[lowest_first(candidates, lengths).front()]);
  const auto weighted = [&](const Tree& tree) { return parsimony.weighted_length(tree, weights); };
  return {std::move(lengths), lowest_first(candidates, for_each_topology(candidates, steps, weighted))};
}

std::vector<double> balanced_lengths(const Alignment& alignment, const Candidates& candidates, bool all) {
  if (alignment.rows() > kMostTaxaForDistances && !all) {
    log::info("me_length is left out above {} taxa; --all computes it", kMostTaxaForDistances);
    std::vector<double> none(candidates.topologies().size(), kNotComputed);
    return none;
  }
  const DistanceMatrix distances = pair_distances(alignment, Correction::jc);
  return for_each_topology(candidates, alignment.rows() * alignment.rows(),
                           [&](const Tree& tree) { return balanced_length(tree, distances); });
}

void add_model_free_scores(Selection& selection, const Alignment& alignment, const Candidates& candidates,
                           std::span<const std::size_t> parsimony, const Tree& best, const SelectOptions& options) {
  const std::vector<double> misclass = misclassification_totals(alignment, candidates.topologies(), options.seed);
  const std::vector<double> balanced = balanced_lengths(alignment, candidates, options.all);
  const SplitIndex splits(best);
  const auto distances = for_each_topology(candidates, 20 * alignment.rows(),
                                           [&](const Tree& tree) { return splits.robinson_foulds(tree); });
  for (std::size_t i = 0; i < selection.findings.size(); ++i) {
    Finding& finding = selection.findings[i];
    finding.rf_to_best = distances[i];
    finding.misclass = misclass[i];
    finding.parsimony = parsimony[i];
    finding.me_length = balanced[i];
  }
}

ModelSpec model_for(const Alignment& alignment, const SelectOptions& options) {
  const Alphabet alphabet = alignment.coding().alphabet();
  if (!options.model) return default_model(alphabet);
  if (options.model->alphabet != alphabet) {
    throw Error("the model {} is not for {} sequences; leave out --model to use {}", options.model->matrix,
                alphabet == Alphabet::dna ? "DNA" : "protein", default_model(alphabet).matrix);
  }
  return *options.model;
}

}  // namespace

Selection select_trees(const Alignment& alignment, const Candidates& candidates, const SelectOptions& options) {
  if (alignment.rows() < 2) throw Error("likelihood needs at least two sequences");
  const ModelSpec spec = model_for(alignment, options);
  const std::span<const Tree> trees = candidates.topologies();
  const ParsimonyScores parsimony = parsimony_scores(alignment, candidates);
  const std::uint32_t first = parsimony.order.front();
  const double mean_length =
      static_cast<double>(parsimony.lengths[first] + 1) / static_cast<double>(alignment.sites() * trees[first].root());
  const bool screen = !options.all && trees.size() > kMostUnscreened;
  FittedTrees fitted = fit_trees(SitePatterns(alignment), spec, trees, parsimony.order, mean_length, screen);

  Selection selection = judge(std::move(fitted.site_lnl), candidates.topology_of_tree(), options);
  add_model_free_scores(selection, alignment, candidates, parsimony.lengths, fitted.best, options);
  selection.model = std::move(fitted.model);
  selection.best_tree = std::move(fitted.best);
  return selection;
}

Selection select_trees(SiteLnl site_lnl, const SelectOptions& options) {
  const std::vector<std::uint32_t> each_its_own = positions(site_lnl.rows.size());
  return judge(std::move(site_lnl), each_its_own, options);
}

Selection select_trees(SiteLnl site_lnl, const Alignment& alignment, const Candidates& candidates,
                       const SelectOptions& options) {
  const std::span<const std::uint32_t> topology_of_tree = candidates.topology_of_tree();
  if (site_lnl.rows.size() != topology_of_tree.size() || site_lnl.pattern_of_site.size() != alignment.sites()) {
    throw Error("the site log-likelihoods are for {} and {}, but the other files hold {} and {}",
                counted(site_lnl.rows.size(), "tree"), counted(site_lnl.pattern_of_site.size(), "site"),
                counted(topology_of_tree.size(), "tree"), counted(alignment.sites(), "site"));
  }
  // A topology that was fitted more than once keeps its best fit.
  const std::vector<double> totals = site_lnl.totals();
  std::vector<double> best(candidates.topologies().size(), -std::numeric_limits<double>::infinity());
  std::vector<std::vector<double>> rows(best.size());
  for (std::size_t tree = 0; tree < totals.size(); ++tree) {
    const std::uint32_t topology = topology_of_tree[tree];
    if (totals[tree] > best[topology]) rows[topology] = std::move(site_lnl.rows[tree]);
    best[topology] = std::max(best[topology], totals[tree]);
  }
  site_lnl.rows = std::move(rows);

  Selection selection = judge(std::move(site_lnl), topology_of_tree, options);
  const Tree& first = candidates.topologies()[topology_of_tree[selection.order.front()]];
  add_model_free_scores(selection, alignment, candidates, parsimony_scores(alignment, candidates).lengths, first,
                        options);
  return selection;
}

}  // namespace treesel
