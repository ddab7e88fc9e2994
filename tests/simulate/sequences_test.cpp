#include "treesel/simulate/sequences.hpp"

#include <algorithm>

#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/samples.hpp"
#include "treesel/simulate/trees.hpp"

namespace treesel {
namespace {

/// Pearson's statistic, per degree of freedom, for the pairs of states in two rows that are `path` apart.
double misfit(std::span<const Code> a, std::span<const Code> b, const Model& model, double path) {
  const std::size_t states = model.states();
  std::vector<double> shares(states * states);
  for (const double rate : model.category_rates()) {
    const std::vector<double> changes = model.transition_probabilities(path * rate);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      const double fixed = i / states == i % states ? model.invariant_share() : 0;
      shares[i] += model.frequencies()[i / states] * (fixed + (1 - model.invariant_share()) * changes[i]);
    }
  }
  std::vector<double> counts(shares.size());
  for (std::size_t site = 0; site < a.size(); ++site) ++counts[a[site] * states + b[site]];
  double sum = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const double expected =
        shares[i] * static_cast<double>(a.size()) / static_cast<double>(model.category_rates().size());
    sum += (counts[i] - expected) * (counts[i] - expected) / expected;
  }
  return sum / static_cast<double>(shares.size() - 1);
}

TEST_CASE("pairs of sequences differ as the model says, over short and long branches") {
  Random random(1);
  for (const char* name : {"JC", "GTR{1,5,0.5,2,8}+F{0.4,0.1,0.2,0.3}+I{0.2}+G4{0.6}", "LG+G4{0.8}"}) {
    for (const double depth : {0.2, 3.0}) {
      const Model model(parse_model(name));
      Tree tree = test::random_tree(random, 6, 3);
      scale_to_depth(tree, depth);
      const DistanceMatrix paths = test::path_lengths(tree);
      const Alignment rows = simulate_sequences(tree, test::numbered_taxa(6), model, {.sites = 200'000}, random);
      for (std::size_t other = 1; other < 6; ++other) {
        CAPTURE(name, depth, other);
        CHECK(misfit(rows.row(0), rows.row(other), model, paths(0, other)) < (model.states() == 4 ? 3 : 1.4));
      }
    }
  }
}

TEST_CASE("gaps take the share asked for, as ends or as whole loci") {
  Random random(2);
  const Tree tree = yule_tree(40, random);
  const Model model(parse_model("JC"));
  const auto simulate = [&](std::size_t loci, double missing) {
    return simulate_sequences(tree, test::numbered_taxa(40), model, {1000, loci, missing}, random);
  };
  for (const std::size_t loci : {1, 20}) {
    for (const double missing : {0.1, 0.7}) {
      const Alignment whole = simulate(loci, 0);
      const Alignment gappy = simulate(loci, missing);
      std::size_t gaps = 0;
      std::size_t faults = 0;
      for (std::size_t taxon = 0; taxon < 40; ++taxon) {
        const auto is_gap = [&](std::size_t site) { return gappy.row(taxon)[site] == gappy.coding().missing(); };
        std::size_t pieces = 0;
        for (std::size_t site = 0; site < 1000; ++site) {
          if (is_gap(site)) ++gaps;
          if (!is_gap(site) && (site == 0 || is_gap(site - 1))) ++pieces;
          if (!is_gap(site) && gappy.row(taxon)[site] != whole.row(taxon)[site]) ++faults;
          if (loci > 1 && is_gap(site) != is_gap(site - site % 50)) ++faults;
        }
        if (pieces == 0 || pieces > loci) ++faults;
      }
      CHECK(faults == 0);
      CHECK(static_cast<double>(gaps) / 40'000 == Approx(missing).margin(0.02));
    }
  }
}

}  // namespace
}  // namespace treesel
