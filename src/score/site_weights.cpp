#include "score/site_weights.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "treesel/core/parallel.hpp"
#include "treesel/score/parsimony.hpp"

namespace treesel {
namespace {

/// Weights are whole numbers up to this, since sites of one weight are counted together.
constexpr double kLevels = 12;

// Chosen on simulations; the hit rate changes little over a factor of two in either.
constexpr double kTransitionPower = 0.8;
constexpr double kStretchPerVariance = 1.2;

/// Each column's mean steps on the trees, scaled up for the rows that lack it.
Buffer<double> column_rates(const Alignment& alignment, const ColumnBits& bits, std::span<const Tree> trees) {
  const Parsimony parsimony(alignment);
  std::vector<std::vector<std::uint32_t>> steps(trees.size());
  parallel_for(trees.size(), grain_for(alignment.rows() * alignment.sites() / 16),
               [&](std::size_t i) { steps[i] = parsimony.site_steps(trees[i]); });
  Buffer<double> rates(bits.columns().size());
  parallel_for(rates.size(), grain_for(10 + bits.groups()), [&](std::size_t i) {
    const DistinctColumn column = bits.columns()[i];
    double sum = 0;
    for (const auto& on_tree : steps) sum += column.varies ? on_tree[column.site] : 0;
    const auto present = static_cast<double>(std::max<std::size_t>(bits.present(i), 1));
    rates[i] = sum * (static_cast<double>(bits.rows()) / present / static_cast<double>(trees.size()));
  });
  return rates;
}

/// Counts the differences between definite bases. They are summed in bytes, which the compiler vectorises.
void add_changes(std::span<const Code> a, std::span<const Code> b, double& transitions, double& transversions) {
  constexpr std::size_t kRun = 240;
  for (std::size_t first = 0; first < a.size(); first += kRun) {
    std::uint8_t like = 0;
    std::uint8_t unlike = 0;
    for (std::size_t site = first; site < std::min(first + kRun, a.size()); ++site) {
      // The exclusive or of two bases is 2 for a transition, and odd for a transversion.
      const Code change = std::max(a[site], b[site]) < 4 ? a[site] ^ b[site] : 0;
      like += change == 2 ? 1 : 0;
      unlike += change & 1;
    }
    transitions += like;
    transversions += unlike;
  }
}

/// The weight of a transition against a transversion, from how much commoner it is between sister leaves.
double transition_weight(const Alignment& alignment, const Tree& tree) {
  constexpr double kEnoughChanges = 20'000;
  // Two transversions to a transition is what chance gives; starting there steadies the ratio on few changes.
  double transitions = 2;
  double transversions = 4;
  TaxonId previous = kNoTaxon;
  for (NodeId v = 0; v < tree.size() && transitions + transversions < kEnoughChanges; ++v) {
    if (!tree.is_leaf(v)) continue;
    if (v > 0 && tree.is_leaf(v - 1) && tree.parent(v - 1) == tree.parent(v)) {
      add_changes(alignment.row(previous), alignment.row(tree.taxon(v)), transitions, transversions);
    }
    previous = tree.taxon(v);
  }
  return std::min(1.0, std::pow(transversions / (2 * transitions), kTransitionPower));
}

/// How many of `count` fair coins fall heads.
std::uint64_t heads(std::uint32_t count, Random& random) {
  std::uint64_t total = 0;
  for (; count > 64; count -= 64) total += std::popcount(random.bits());
  return total + (count == 1 ? random.bits() & 1 : std::popcount(random.bits() >> (64 - count)));
}

}  // namespace

SiteWeights::SiteWeights(const Alignment& alignment, const ColumnBits& bits, std::span<const Tree> rough_trees)
    : of_one_site_(bits.columns().size()) {
  const std::span<const DistinctColumn> columns = bits.columns();
  const Buffer<double> rates = column_rates(alignment, bits, rough_trees);
  double sites = 0;
  double sum = 0;
  double falling_squares = 0;  // Counts are Poisson around their rates, so x (x - 1) estimates the squared rate.
  for (std::size_t i = 0; i < columns.size(); ++i) {
    sites += columns[i].count;
    sum += columns[i].count * rates[i];
    falling_squares += columns[i].count * rates[i] * (rates[i] - 1);
  }
  const double mean = std::max(sum, 1.0) / sites;

  // A site's weight is 1 / (rate + mean), and it adds its weight times its rate to the overlap.
  double all_weights = 0;
  double all_overlaps = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const double weight = kLevels * (1 + mean) / (rates[i] + mean);
    const double overlap = 1 + std::round((kLevels - 1) * rates[i] / (rates[i] + mean));
    of_one_site_[i] = {static_cast<std::uint64_t>(std::max(std::round(weight), 1.0)),
                       static_cast<std::uint64_t>(overlap)};
    all_weights += columns[i].count * weight;
    all_overlaps += columns[i].count * overlap;
  }

  // Jukes and Cantor's correction, of the weighted share of mismatches against what unrelated sequences would show.
  const bool is_dna = alignment.coding().alphabet() == Alphabet::dna;
  const double transition = is_dna ? transition_weight(alignment, rough_trees.front()) : 1;
  const double unrelated = 1 - 1 / static_cast<double>(alignment.coding().states());
  const double scale = all_overlaps / all_weights;
  formula_.terms = {{.scale = static_cast<float>(unrelated),
                     .limit = static_cast<float>(unrelated * (transition + 2) / 3),
                     .of_mismatches = static_cast<float>(scale * transition),
                     .of_transversions = static_cast<float>(scale * (1 - transition))}};
  const double relative_variance = falling_squares / sites / (mean * mean) - 1;
  formula_.curvature = static_cast<float>(kStretchPerVariance * std::max(relative_variance, 0.0));
}

Buffer<ColumnWeight> resampled(std::span<const DistinctColumn> columns, std::span<const ColumnWeight> of_one_site,
                               Random random) {
  Buffer<ColumnWeight> weights(columns.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const std::uint64_t kept = heads(columns[i].count, random);
    weights[i] = {kept * of_one_site[i].mismatch, kept * of_one_site[i].overlap};
  }
  return weights;
}

}  // namespace treesel
