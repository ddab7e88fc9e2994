#include "treesel/likelihood/likelihood.hpp"

#include <algorithm>
#include <cmath>

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/targets.hpp"
#include "treesel/likelihood/branch_lengths.hpp"
#include "treesel/likelihood/model_fit.hpp"

namespace treesel {
namespace {

double log_sum(const std::vector<double>& logs) {
  const double top = *std::ranges::max_element(logs);
  double sum = 0;
  for (const double term : logs) sum += std::exp(term - top);
  return top + std::log(sum);
}

/// One site at one rate, by pruning in logarithms, which need no scaling.
double plain_site_lnl(const Alignment& alignment, std::size_t site, const Model& model, const Tree& tree,
                      const std::vector<std::vector<double>>& transitions) {
  const std::size_t n = model.states();
  std::vector<std::vector<double>> partials(tree.size(), std::vector<double>(n));
  std::vector<double> terms(n);
  for (NodeId v = 0; v < tree.root(); ++v) {
    for (std::size_t i = 0; i < n && tree.is_leaf(v); ++i) {
      if ((alignment.coding().state_set(alignment.row(tree.taxon(v))[site]) >> i & 1) == 0) partials[v][i] = -1e30;
    }
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t j = 0; j < n; ++j) terms[j] = std::log(transitions[v][i * n + j]) + partials[v][j];
      partials[tree.parent(v)][i] += log_sum(terms);
    }
  }
  for (std::size_t i = 0; i < n; ++i) terms[i] = std::log(model.frequencies()[i]) + partials.back()[i];
  return log_sum(terms);
}

double plain_lnl(const Alignment& alignment, const Model& model, const Tree& tree, const std::vector<double>& lengths) {
  std::vector<std::vector<double>> terms(alignment.sites());
  const auto add_category = [&](double rate, double share) {
    std::vector<std::vector<double>> transitions(lengths.size());
    for (std::size_t v = 0; v < lengths.size(); ++v) transitions[v] = model.transition_probabilities(rate * lengths[v]);
    for (std::size_t site = 0; site < terms.size(); ++site) {
      terms[site].push_back(std::log(share) + plain_site_lnl(alignment, site, model, tree, transitions));
    }
  };
  const auto rates = model.category_rates();
  for (const double rate : rates) add_category(rate, (1 - model.invariant_share()) / static_cast<double>(rates.size()));
  if (model.invariant_share() > 0) add_category(0, model.invariant_share());
  double lnl = 0;
  for (const std::vector<double>& site : terms) lnl += log_sum(site);
  return lnl;
}

std::vector<double> lengths_of(const Tree& tree) {
  std::vector<double> lengths(tree.root());
  for (NodeId v = 0; v < tree.root(); ++v) lengths[v] = tree.length(v).value_or(0.1);
  return lengths;
}

Alignment sample(Random& random, std::size_t taxa, std::size_t sites, Alphabet alphabet = Alphabet::dna) {
  return test::alignment_of(test::related_rows(random, taxa, sites, alphabet, 0.1), alphabet);
}

TEST_CASE("the kernel's likelihoods and slopes equal the plain ones, on every target") {
  Random random(1);
  std::size_t most_children = 2;
  for (const char* text :
       {"JC", "GTR{1,5,0.2,2,7}+F{0.1,0.2,0.3,0.4}+G4{0.3}", "HKY{4}+I{0.3}+G3{1}", "LG+I{0.2}+G2{1}"}) {
    const Model model(parse_model(text));
    const Alignment alignment = sample(random, 7, model.states() == 4 ? 90 : 20, model.alphabet());
    const Tree tree = test::random_tree(random, 7, most_children++);
    const std::vector<double> lengths = lengths_of(tree);
    const double expected = plain_lnl(alignment, model, tree, lengths);
    const SitePatterns patterns(alignment);
    test::on_each_target([&] {
      INFO(text);
      Likelihood likelihood(patterns, false);
      CHECK(likelihood.evaluate(model, tree, lengths).lnl == Approx(expected).epsilon(1e-10));
      const Evaluation fast = likelihood.differentiate(model, tree, lengths);
      CHECK(fast.lnl == Approx(expected).epsilon(1e-6));
      for (NodeId v = 0; v < tree.root(); ++v) {
        std::vector<double> longer = lengths;
        longer[v] += 1e-7;
        const double slope = (likelihood.evaluate(model, tree, longer).lnl - expected) / 1e-7;
        CHECK(fast.slopes[v] == Approx(slope).epsilon(1e-3).margin(0.01));
      }
    });
  }
}

TEST_CASE("scaling holds at 10,000 taxa, on a ladder and on a star") {
  constexpr TaxonId kTaxa = 10'000;
  // A site that is constant in one half favours the slow category there, and the fast one in the other.
  Random random(2);
  std::vector<std::string> rows(kTaxa, "AA");
  for (TaxonId taxon = kTaxa / 2; taxon < kTaxa; ++taxon) rows[taxon] = {"ACGT"[random.below(4)], 'C'};
  const Alignment alignment = test::alignment_of(rows);
  const SitePatterns patterns(alignment);
  const Model model(parse_model("JC+G2{0.5}"));
  for (const bool star : {false, true}) {
    TreeBuilder builder;
    for (TaxonId taxon = 0; taxon < kTaxa; ++taxon) {
      builder.add_leaf(taxon);
      if (!star && taxon > 0) builder.join(2);
    }
    if (star) builder.join(kTaxa);
    const Tree tree = std::move(builder).finish();
    const std::vector<double> lengths = lengths_of(tree);
    const double expected = plain_lnl(alignment, model, tree, lengths);
    Likelihood likelihood(patterns, false);
    CHECK(likelihood.evaluate(model, tree, lengths).lnl == Approx(expected).epsilon(1e-9));
    CHECK(likelihood.differentiate(model, tree, lengths).lnl == Approx(expected).epsilon(1e-5));
  }
}

TEST_CASE("slopes are right on a tree so large that its messages are made twice") {
  Random random(8);
  const SitePatterns patterns(test::alignment_of(test::related_rows(random, 6000, 40)));
  const Tree tree = test::random_tree(random, 6000, 3);
  const Model model(parse_model("HKY{3}+FQ+G8{0.7}"));
  const std::vector<double> lengths = lengths_of(tree);
  Likelihood likelihood(patterns, false);
  const std::vector<double> slopes = likelihood.differentiate(model, tree, lengths).slopes;
  const double lnl = likelihood.evaluate(model, tree, lengths).lnl;
  for (int trial = 0; trial < 30; ++trial) {
    const std::size_t v = random.below(lengths.size());
    std::vector<double> nudged = lengths;
    nudged[v] += 1e-6;
    CHECK(slopes[v] == Approx((likelihood.evaluate(model, tree, nudged).lnl - lnl) / 1e-6).epsilon(1e-2).margin(1e-2));
  }
}

TEST_CASE("the stated rounding noise holds for thousands of equal branches between near-identical sequences") {
  Random random(6);
  std::vector<std::string> rows(3000, std::string(2000, 'A'));
  for (std::size_t site = 0; site < 50; ++site) rows[random.below(rows.size())][site] = 'G';
  const SitePatterns patterns(test::alignment_of(rows));
  const Tree tree = test::random_tree(random, rows.size());
  const Model model(parse_model("JC"));
  Likelihood likelihood(patterns, false);
  for (const double length : {1e-6, 3e-6, 1e-4, 1e-2}) {
    const std::vector<double> lengths(tree.root(), length);
    CHECK(likelihood.differentiate(model, tree, lengths).lnl ==
          Approx(likelihood.evaluate(model, tree, lengths).lnl).epsilon(0).margin(likelihood.rounding_noise()));
  }
}

TEST_CASE("two sequences get the distance of Jukes and Cantor") {
  const SitePatterns patterns(
      test::alignment_of({std::string(1000, 'A'), std::string(700, 'A') + std::string(300, 'C')}));
  Random random(3);
  std::vector<double> lengths = {1e-6, 1e-6};
  Likelihood likelihood(patterns, false);
  fit_branch_lengths(likelihood, Model(parse_model("JC")), test::random_tree(random, 2), lengths);
  CHECK(lengths[0] + lengths[1] == Approx(-0.75 * std::log(1 - 0.3 / 0.75)).epsilon(0.002));
}

TEST_CASE("no change to one branch or one model number improves a fit") {
  Random random(4);
  const SitePatterns patterns(sample(random, 15, 300));
  Likelihood likelihood(patterns, false);
  for (const std::size_t most_children : {2, 4}) {
    const Tree tree = test::random_tree(random, 15, most_children);
    std::vector<double> lengths = lengths_of(tree);
    const Model model = fit_model(patterns, parse_model("GTR+FO+I+G4"), tree, lengths);
    const double ceiling = likelihood.evaluate(model, tree, lengths).lnl + 0.02;
    for (const double factor : {0.9, 1.1}) {
      for (NodeId v = 0; v < tree.root(); ++v) {
        std::vector<double> changed = lengths;
        changed[v] = std::max(1e-6, (changed[v] + 0.01) * factor - 0.01);
        CHECK(likelihood.evaluate(model, tree, changed).lnl < ceiling);
      }
      for (const auto term : {&ModelSpec::rates, &ModelSpec::frequencies, &ModelSpec::invariant, &ModelSpec::shape}) {
        ModelSpec changed = model.spec();
        (changed.*term).values[0] *= factor;
        CHECK(likelihood.evaluate(Model(changed), tree, lengths).lnl < ceiling);
      }
    }
  }
}

TEST_CASE("counted frequencies leave out gaps and share out ambiguity codes") {
  const std::vector<double> frequencies =
      counted_frequencies(SitePatterns(test::alignment_of({"AAAGRR--", "CCCCRRNN"})), 4);
  CHECK(frequencies[0] == Approx(6.0 / 12).epsilon(0.01));
  CHECK(frequencies[1] == Approx(4.0 / 12));
  CHECK(frequencies[3] == Approx(1e-4));
}

}  // namespace
}  // namespace treesel
