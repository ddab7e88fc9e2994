#include "treesel/select/selection.hpp"

#include <algorithm>

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/simulate/sequences.hpp"
#include "treesel/simulate/trees.hpp"
#include "treesel/tree/edit.hpp"
#include "treesel/tree/newick.hpp"

namespace treesel {
namespace {

struct Case {
  Alignment alignment;
  std::vector<Tree> trees;  ///< The true one first.
};

Case simulated(std::size_t taxa, std::size_t sites, std::size_t wrong_trees) {
  Random random(taxa);
  const Tree truth = test::random_tree(random, taxa);
  const Model model(parse_model("HKY{4}+G4{0.5}"));
  Case made{simulate_sequences(truth, test::numbered_taxa(taxa), model, {sites}, random), {truth}};
  for (std::size_t i = 0; i < wrong_trees; ++i) made.trees.push_back(interchanged(truth, 1 + i % 6, random));
  return made;
}

Selection selected(const Case& given, const SelectOptions& options = {}) {
  Candidates candidates;
  candidates.add(given.trees);
  return select_trees(given.alignment, candidates, options);
}

auto numbers_of(const Finding& f) {
  return std::tuple(f.lnl, f.support.au, f.support.kh, f.support.sh, f.support.bp, f.support.elw, f.rf_to_best);
}

TEST_CASE("the result depends on neither the order of the trees nor the number of threads") {
  Case given = simulated(20, 1500, 40);
  set_thread_count(1);
  const Selection forward = selected(given);
  std::ranges::reverse(given.trees);
  set_thread_count(0);
  const Selection backward = selected(given);
  for (std::size_t tree = 0; tree <= 40; ++tree) {
    CHECK(numbers_of(forward.of_tree(tree)) == numbers_of(backward.of_tree(40 - tree)));
  }
  CHECK(forward.of_tree(0).verdict == Verdict::best);
  CHECK(forward.model->shape.values[0] == Approx(0.5).margin(0.1));
}

TEST_CASE("a topology given again, rooted elsewhere, takes no support from itself") {
  Case given = simulated(10, 100, 8);
  const Selection once = selected(given);
  given.trees.push_back(rooted_above(given.trees[once.order.front()], 3));
  const Selection twice = selected(given);
  for (std::size_t tree = 0; tree < 9; ++tree) CHECK(numbers_of(once.of_tree(tree)) == numbers_of(twice.of_tree(tree)));
  CHECK(twice.of_tree(9).rank == 1);
}

TEST_CASE("trees that differ only by a branch of no length tie, and a needless polytomy loses") {
  Case given{test::alignment_of({"AAAAAAAAAAAAAAACGT", "AAAAAAAAAAAAAAACGT", "AAAAAAAAAAAAAAACGT", "CCCCCAAAAAAAAAACGT",
                                 "CCCCCAAAAAAAAAACGT"}),
             {}};
  Taxa taxa = given.alignment.taxa();
  for (const char* text :
       {"(t0,t1,t2,(t3,t4));", "((t0,t1),t2,(t3,t4));", "((t0,t2),t1,(t3,t4));", "(t0,t1,t2,t3,t4);"}) {
    given.trees.push_back(parse_newick(text, taxa));
  }
  const Selection selection = selected(given, {.model = parse_model("JC")});
  CHECK(selection.count(Verdict::best) == 3);
  CHECK(selection.of_tree(1).support.bp > 0.95);
  CHECK(selection.of_tree(3).verdict == Verdict::rejected);
}

TEST_CASE("screening drops only trees that would be rejected, and only from large sets") {
  Case given = simulated(16, 400, 250);
  const Selection screened = selected(given);
  const Selection full = selected(given, {.all = true});
  CHECK(screened.count(Verdict::screened) > 20);
  CHECK(full.count(Verdict::screened) == 0);
  for (std::size_t tree = 0; tree < given.trees.size(); ++tree) {
    if (screened.of_tree(tree).verdict == Verdict::screened) {
      CHECK(full.of_tree(tree).verdict == Verdict::rejected);
    } else {
      CHECK(screened.of_tree(tree).lnl == full.of_tree(tree).lnl);
    }
  }
  given.trees.resize(kMostUnscreened);
  CHECK(selected(given).count(Verdict::screened) == 0);
}

}  // namespace
}  // namespace treesel
