#include "select/fitting.hpp"

#include <algorithm>
#include <cmath>

#include "treesel/core/parallel.hpp"
#include "treesel/core/progress.hpp"
#include "treesel/likelihood/branch_lengths.hpp"
#include "treesel/likelihood/model_fit.hpp"
#include "treesel/tree/splits.hpp"

namespace treesel {
namespace {

/// A tree this many standard errors behind another wins too few replicates to be plausible.
constexpr double kHopelessErrors = 3.5;

/// The leader changes only between batches, so that no result depends on which thread finishes first.
constexpr std::size_t kFirstBatch = 32;
constexpr std::size_t kLargestBatch = 512;

/// Further than this from the leader, by Robinson and Foulds, a tree is fitted from a second start too.
constexpr std::size_t kMostTrustedDistance = 100;

struct TreeFit {
  const Tree* tree = nullptr;  ///< Null if it was abandoned.
  std::vector<double> lengths = {};
  Evaluation evaluation = {};
};

/// The best tree so far, from which the others start and against which they are screened.
class Leader {
 public:
  Leader(const SitePatterns& patterns, TreeFit fit) : patterns_(&patterns), fit_(std::move(fit)), splits_(*fit_.tree) {}

  double lnl() const { return fit_.evaluation.lnl; }
  std::size_t distance_to(const Tree& tree) const { return splits_.robinson_foulds(tree); }

  Tree with_lengths() const {
    Tree tree = *fit_.tree;
    for (NodeId v = 0; v < tree.root(); ++v) tree.set_length(v, fit_.lengths[v]);
    return tree;
  }

  /// A shared branch starts at the leader's length. The others, being probably wrong, start at a fraction of the mean
  /// length of the branches that they replace. Next to those, a branch of no length would often hold the search at a
  /// local optimum, so it starts with half a substitution.
  std::vector<double> starting_lengths(const Tree& tree) const {
    const std::vector<Split> splits = branch_splits(tree);
    std::vector<double> lengths(tree.root());
    std::vector<double> replaced = fit_.lengths;
    std::vector<bool> ends_new_branch(tree.size());
    for (NodeId v = 0; v < tree.root(); ++v) {
      if (const NodeId twin = splits_.find(splits[v]); twin != kNoNode) lengths[v] = std::exchange(replaced[twin], 0);
      if (lengths[v] == 0) ends_new_branch[v] = ends_new_branch[tree.parent(v)] = true;
    }
    std::erase(replaced, 0);
    const double half_change = 0.5 / static_cast<double>(patterns_->sites());
    double start = half_change;
    for (const double length : replaced) start += 0.2 * length / static_cast<double>(replaced.size());
    for (NodeId v = 0; v < tree.root(); ++v) {
      if (lengths[v] == 0) lengths[v] = start;
      if (ends_new_branch[v] || ends_new_branch[tree.parent(v)]) lengths[v] = std::max(lengths[v], half_change);
    }
    return lengths;
  }

  /// Whether a tree would still be far behind if its branch lengths gained well over what the next step promises.
  bool is_out_of_reach(const Evaluation& rival, double promised_gain, double noise) const {
    const double gap = lnl() - rival.lnl;
    const double least_gap = gap - 2 * promised_gain - 1 - noise;
    if (least_gap <= 0) return false;
    const double mean = gap / static_cast<double>(patterns_->sites());
    double variance = 0;
    for (std::size_t p = 0; p < patterns_->size(); ++p) {
      const double deviation = fit_.evaluation.pattern_lnl[p] - rival.pattern_lnl[p] - mean;
      variance += patterns_->weights()[p] * deviation * deviation;
    }
    return least_gap > kHopelessErrors * std::sqrt(variance);
  }

 private:
  const SitePatterns* patterns_;
  TreeFit fit_;
  SplitIndex splits_;
};

TreeFit fit_from(Likelihood& likelihood, const Model& model, const Tree& tree, std::vector<double> lengths,
                 const GiveUp& give_up = {}) {
  if (!fit_branch_lengths(likelihood, model, tree, lengths, kBranchTolerance, give_up)) return {};
  Evaluation evaluation = likelihood.evaluate(model, tree, lengths);
  return {&tree, std::move(lengths), std::move(evaluation)};
}

TreeFit fit_tree(Likelihood& likelihood, const Model& model, const Tree& tree, const Leader& leader, bool screen) {
  std::vector<double> start = leader.starting_lengths(tree);
  TreeFit fit = fit_from(likelihood, model, tree, start, [&](const Evaluation& present, double promised_gain) {
    return screen && leader.is_out_of_reach(present, promised_gain, likelihood.rounding_noise());
  });
  if (fit.tree == nullptr || leader.distance_to(tree) <= kMostTrustedDistance) return fit;

  // Branches that the leader has shrunk to nothing can hold a very different tree at a local optimum.
  for (double& length : start) length += 2 / static_cast<double>(likelihood.patterns().sites());
  TreeFit second = fit_from(likelihood, model, tree, std::move(start));
  return std::move(second.evaluation.lnl > fit.evaluation.lnl ? second : fit);
}

}  // namespace

FittedTrees fit_trees(const SitePatterns& patterns, const ModelSpec& spec, std::span<const Tree> trees,
                      std::span<const std::uint32_t> order, double mean_length, bool screen) {
  const Tree& first = trees[order.front()];
  std::vector<double> lengths(first.root(), mean_length);
  const Model model = fit_model(patterns, spec, first, lengths);
  const Evaluation evaluation = Likelihood(patterns, true).evaluate(model, first, lengths);
  SiteLnl site_lnl{{patterns.pattern_of_site().begin(), patterns.pattern_of_site().end()}, {}};
  site_lnl.rows.resize(trees.size());
  site_lnl.rows[order.front()] = evaluation.pattern_lnl;
  Leader leader(patterns, {&first, std::move(lengths), evaluation});

  Progress progress("fitting trees", trees.size() - 1);
  for (std::size_t done = 1; done < order.size();) {
    const auto batch = order.subspan(done, std::min(std::clamp(done, kFirstBatch, kLargestBatch), order.size() - done));
    require_memory(
        static_cast<double>((screen ? batch.size() : order.size() - done) * patterns.size() * sizeof(double)),
        "the trees' site likelihoods");
    std::vector<TreeFit> fits(batch.size());
    parallel_ranges(batch.size(), grain_for(patterns.size() * patterns.taxa() * 20),
                    [&](std::size_t begin, std::size_t end) {
                      Likelihood likelihood(patterns, batch.size() < 8 * thread_count());
                      for (std::size_t i = begin; i < end; ++i) {
                        fits[i] = fit_tree(likelihood, model, trees[batch[i]], leader, screen);
                        progress.advance();
                      }
                    });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (fits[i].tree != nullptr && fits[i].evaluation.lnl > leader.lnl()) leader = Leader(patterns, fits[i]);
      site_lnl.rows[batch[i]] = std::move(fits[i].evaluation.pattern_lnl);
    }
    done += batch.size();
  }
  return {model.spec(), std::move(site_lnl), leader.with_lengths()};
}

}  // namespace treesel
