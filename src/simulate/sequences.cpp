#include "treesel/simulate/sequences.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

/// The standard deviation of the logarithm of a locus's rate: the fastest of ten is about five times the slowest.
constexpr double kLocusSpread = 0.5;

/// The most sites that evolve together on one random stream.
constexpr std::size_t kStretchSites = 1024;

/// Draws states from the rows of a matrix of probabilities.
class StateSampler {
 public:
  StateSampler(std::span<const double> rows, std::size_t states) : states_(states), sums_(rows.size()) {
    for (std::size_t at = 0; at < rows.size(); at += states)
      std::partial_sum(&rows[at], &rows[at] + states, &sums_[at]);
  }

  Code draw(Code row, Random& random) const {
    const double point = random.uniform();
    const double* sums = &sums_[row * states_];
    return static_cast<Code>(std::count_if(sums, sums + states_ - 1, [point](double sum) { return sum <= point; }));
  }

 private:
  std::size_t states_;
  std::vector<double> sums_;
};

/// A model as events that strike all states at one rate, some of which change nothing (Jensen's uniformization).
/// The work then grows with the substitutions, not with the sites.
struct Events {
  explicit Events(const Model& model) : rate(fastest_exit(model)), outcomes(jumps(model, rate), model.states()) {}

  static double fastest_exit(const Model& model) { return -std::ranges::min(model.rate_matrix()); }

  static std::vector<double> jumps(const Model& model, double rate) {
    std::vector<double> matrix(model.rate_matrix().begin(), model.rate_matrix().end());
    for (std::size_t i = 0; i < matrix.size(); ++i)
      matrix[i] = matrix[i] / rate + (i % (model.states() + 1) == 0 ? 1 : 0);
    return matrix;
  }

  double rate;
  StateSampler outcomes;
};

/// Sites of one locus.
struct Stretch {
  std::size_t begin;
  std::size_t size;
  double rate;
};

/// The sites of a stretch that share a rate.
class RateClass {
 public:
  RateClass(double rate, Random& random) : rate_(rate), until_event_(random.exponential()) {}

  void add_site(std::size_t site) { sites_.push_back(static_cast<std::uint16_t>(site)); }

  void evolve(Code* codes, double length, const Model& model, const Events& events, Random& random) {
    const double events_per_site = length * rate_ * events.rate;
    if (events_per_site > 1) {
      const StateSampler ends(model.transition_probabilities(length * rate_), model.states());
      for (const std::uint16_t site : sites_) codes[site] = ends.draw(codes[site], random);
      return;
    }
    // Waiting times have no memory, so the wait that is left over serves for the next branch.
    until_event_ -= events_per_site * static_cast<double>(sites_.size());
    for (; until_event_ < 0; until_event_ -= std::log(1 - random.uniform())) {
      Code& code = codes[sites_[random.below(sites_.size())]];
      code = events.outcomes.draw(code, random);
    }
  }

 private:
  double rate_;
  double until_event_;  ///< In expected events.
  std::vector<std::uint16_t> sites_;
};

std::vector<RateClass> rate_classes(const Stretch& stretch, const Model& model, Random& random) {
  std::vector<RateClass> classes;
  for (const double rate : model.category_rates()) classes.emplace_back(rate * stretch.rate, random);
  for (std::size_t site = 0; site < stretch.size; ++site) {
    if (random.uniform() >= model.invariant_share()) classes[random.below(classes.size())].add_site(site);
  }
  return classes;
}

void evolve_stretch(const Tree& tree, const Model& model, const Stretch& stretch, Code* cells, std::size_t sites,
                    Random random) {
  const Events events(model);
  std::vector<RateClass> classes = rate_classes(stretch, model, random);
  // A node borrows the row of its first leaf. Counting down reaches the first child last, so it can take the row over.
  const auto codes_of = [&](NodeId node) {
    return cells + tree.taxon(tree.subtree_begin(node)) * sites + stretch.begin;
  };
  const StateSampler root_states(model.frequencies(), model.states());
  std::generate_n(codes_of(tree.root()), stretch.size, [&] { return root_states.draw(0, random); });
  for (NodeId node = tree.root(); node-- > 0;) {
    Code* codes = codes_of(node);
    if (const Code* inherited = codes_of(tree.parent(node)); inherited != codes)
      std::copy_n(inherited, stretch.size, codes);
    for (RateClass& alike : classes) alike.evolve(codes, tree.length(node).value_or(0), model, events, random);
  }
}

std::size_t locus_begin(const SequenceDesign& design, std::size_t locus) { return locus * design.sites / design.loci; }

std::vector<Stretch> stretches_of(const SequenceDesign& design, Random random) {
  std::vector<double> rates(design.loci);
  for (double& rate : rates) rate = std::exp(kLocusSpread * random.normal());
  const double mean = std::accumulate(rates.begin(), rates.end(), 0.0) / static_cast<double>(design.loci);
  std::vector<Stretch> stretches;
  for (std::size_t locus = 0; locus < design.loci; ++locus) {
    const std::size_t end = locus_begin(design, locus + 1);
    for (std::size_t begin = locus_begin(design, locus); begin < end; begin += stretches.back().size) {
      const std::size_t left = (end - begin + kStretchSites - 1) / kStretchSites;
      stretches.push_back({begin, (end - begin) / left, rates[locus] / mean});
    }
  }
  return stretches;
}

/// The numbers 0 .. count-1 in a random order.
std::vector<std::size_t> permutation(std::size_t count, Random& random) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  return order;
}

void remove_share(std::span<Code> row, double share, const SequenceDesign& design, Code gap, Random& random) {
  const std::size_t units = design.loci > 1 ? design.loci : design.sites;
  const auto lost =
      std::min(static_cast<std::size_t>(share * static_cast<double>(units) + random.uniform()), units - 1);
  if (design.loci == 1) {
    const std::size_t leading = random.below(lost + 1);
    std::ranges::fill(row.first(leading), gap);
    std::ranges::fill(row.last(lost - leading), gap);
    return;
  }
  const std::vector<std::size_t> loci = permutation(design.loci, random);
  for (const std::size_t locus : std::span(loci).first(lost)) {
    std::fill(row.data() + locus_begin(design, locus), row.data() + locus_begin(design, locus + 1), gap);
  }
}

void remove_cells(Code* cells, std::size_t rows, const SequenceDesign& design, Code gap, Random random) {
  // Evenly spaced shares have the right mean even for few taxa.
  const double reach = std::min(design.missing, 1 - design.missing);
  const std::vector<std::size_t> ranks = permutation(rows, random);
  for (std::size_t row = 0; row < rows; ++row) {
    const double position = static_cast<double>(2 * ranks[row] + 1) / static_cast<double>(rows) - 1;
    remove_share({cells + row * design.sites, design.sites}, design.missing + reach * position, design, gap, random);
  }
}

}  // namespace

Alignment simulate_sequences(const Tree& tree, Taxa taxa, const Model& model, const SequenceDesign& design,
                             const Random& random) {
  enum Stream : std::uint8_t { kLocusRates, kSubstitutions, kGaps };
  Buffer<Code> cells(taxa.size() * design.sites);
  const std::vector<Stretch> stretches = stretches_of(design, random.stream(kLocusRates));
  parallel_for(stretches.size(), grain_for(std::size_t{100} * tree.size()), [&](std::size_t i) {
    evolve_stretch(tree, model, stretches[i], cells.data(), design.sites, random.stream(kSubstitutions).stream(i));
  });
  Coding coding(model.alphabet());
  if (design.missing > 0) remove_cells(cells.data(), taxa.size(), design, coding.missing(), random.stream(kGaps));
  return {std::move(taxa), std::move(coding), std::move(cells)};
}

}  // namespace treesel
