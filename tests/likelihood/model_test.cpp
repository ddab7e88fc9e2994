#include "treesel/likelihood/model.hpp"

#include <cmath>
#include <numeric>

#include "support/catch.hpp"
#include "treesel/core/error.hpp"

namespace treesel {
namespace {

TEST_CASE("models are read as IQ-TREE spells them") {
  const auto respelled = [](const char* text) { return to_string(parse_model(text)); };
  CHECK(respelled("jc69") == "JC");
  CHECK(respelled("K2P{2}+G{0.5}") == "K80{2}+G4{0.5}");
  CHECK(respelled("HKY{1e+1} + G8{2} + I{0.1} + F{0.1/0.2/0.3/0.4}") == "HKY{10}+F{0.1,0.2,0.3,0.4}+I{0.1}+G8{2}");
  CHECK(respelled("SYM{2,4,6,8,10,2}") == "SYM{1,2,3,4,5}");
  CHECK(parse_model("GTR").count_frequencies);
  CHECK_FALSE(parse_model("GTR+FQ").count_frequencies);
  CHECK_FALSE(parse_model("LG+G").count_frequencies);
  CHECK(parse_model("LG+F").count_frequencies);
  CHECK(parse_model("GTR+G").shape.free);
  CHECK_FALSE(parse_model("GTR+G{1}").shape.free);
}

TEST_CASE("a malformed model is a usage error") {
  for (const char* text :
       {"", "+G", "TIM", "JC{2}", "HKY{1,2}", "HKY{x}", "HKY{nan}", "HKY{2", "HKY{2}G", "HKY{}", "GTR+", "GTR+R4",
        "GTR+G1", "GTR+G+G", "GTR+G{0}", "GTR+I{1}", "LG+F{0.5,0.5}", "GTR{1,1,1,1,1,0}"}) {
    INFO(text);
    CHECK_THROWS_AS(parse_model(text), UsageError);
  }
}

TEST_CASE("transition probabilities equal Kimura's formulas") {
  const double kappa = 4;
  const double beta = 0.3 / (kappa + 2);
  const std::vector<double> p = Model(parse_model("K80{4}")).transition_probabilities(0.3);
  CHECK(p[1] == Approx(0.25 - 0.25 * std::exp(-4 * beta)));
  CHECK(p[2] == Approx(0.25 + 0.25 * std::exp(-4 * beta) - 0.5 * std::exp(-2 * beta * (kappa + 1))));
}

TEST_CASE("every model is reversible, with one substitution per site per unit of length") {
  for (const char* text : {"GTR{1,5,0.2,2,7}+F{0.1,0.2,0.3,0.4}+I{0.3}+G4{0.4}", "LG+G8{2}", "WAG+I", "JTT"}) {
    const Model model(parse_model(text));
    const std::size_t n = model.states();
    const std::vector<double> p = model.transition_probabilities(0.7);
    double flow = 0;
    for (std::size_t i = 0; i < n; ++i) {
      CHECK(std::accumulate(&p[i * n], &p[i * n] + n, 0.0) == Approx(1));
      CHECK(model.frequencies()[i] * p[i * n] == Approx(model.frequencies()[0] * p[i]));
      flow -= model.frequencies()[i] * model.rate_matrix()[i * n + i];
    }
    const auto rates = model.category_rates();
    const double mean_rate = std::accumulate(rates.begin(), rates.end(), 0.0) / static_cast<double>(rates.size());
    CHECK(flow * mean_rate * (1 - model.invariant_share()) == Approx(1));
  }
}

TEST_CASE("the gamma categories of shape 1 are the means of the exponential's halves") {
  const Model model(parse_model("JC+G2{1}"));
  CHECK(model.category_rates()[0] == Approx(1 - std::log(2)));
  CHECK(model.category_rates()[1] == Approx(1 + std::log(2)));
}

}  // namespace
}  // namespace treesel
