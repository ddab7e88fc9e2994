#include "treesel/score/misclassification.hpp"

#include <algorithm>
#include <numeric>

#include "support/samples.hpp"
#include "support/targets.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/score/explain.hpp"
#include "treesel/score/ranking.hpp"
#include "treesel/tree/edit.hpp"
#include "treesel/tree/newick.hpp"

namespace treesel {
namespace {

TEST_CASE("default scores do not depend on row order, child order, root, threads or instruction set") {
  const Alphabet alphabet = GENERATE(Alphabet::dna, Alphabet::protein);
  const double missing = GENERATE(0.0, 0.1);
  const std::size_t taxa = GENERATE(7, 60);
  Random random(taxa);
  std::vector<std::string> rows = test::related_rows(random, taxa - 1, 150, alphabet, missing);
  rows.push_back(rows[3]);
  const Alignment alignment = test::alignment_of(rows, alphabet);
  const std::vector<Tree> trees = {test::random_tree(random, taxa), test::random_tree(random, taxa, 4)};
  const std::vector<double> expected = misclassification_totals(alignment, trees, 5);
  REQUIRE(expected[0] > 0);

  std::vector<TaxonId> order(taxa);
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  std::vector<TaxonId> new_ids(taxa);
  for (TaxonId i = 0; i < taxa; ++i) new_ids[order[i]] = i;
  const std::vector<Tree> renumbered = {pruned(trees[0], new_ids), pruned(trees[1], new_ids)};
  CHECK(misclassification_totals(test::rows_of(alignment, order), renumbered, 5) == expected);

  const std::vector<Tree> rewritten = {test::rewritten(trees[0], random), test::rewritten(trees[1], random)};
  CHECK(misclassification_totals(alignment, rewritten, 5) == expected);

  set_thread_count(1);
  test::on_each_target([&] { CHECK(misclassification_totals(alignment, trees, 5) == expected); });
  set_thread_count(0);
}

TEST_CASE("ranks are shared by values that only rounding tells apart") {
  CHECK(ranks_of(std::vector{0.3, 2.0, 0.1 + 0.2, 0.0}) == std::vector<std::uint32_t>{2, 4, 2, 1});
}

TEST_CASE("a lead is clear only where the data speak") {
  Taxa taxa = test::numbered_taxa(6);
  const auto standings = [&](const std::vector<std::string>& rows) {
    const NestedRule rule = resampled_clusters(test::alignment_of(rows), {2, 3}, 0, {}).rule();
    ScoreSheet sheet(rule);
    for (const char* text :
         {"((t0,t1),t2,(t3,(t4,t5)));", "((t0,t2),t1,(t3,(t4,t5)));", "((t0,t4),t2,(t3,(t1,t5)));"}) {
      sheet.add(std::vector{parse_newick(text, taxa)});
    }
    return Ranking(sheet).standings;
  };
  const auto rows_on = [&](const char* text) { return test::clean_rows(parse_newick(text, taxa), 12); };
  CHECK(standings(rows_on("((t0,t1),t2,(t3,(t4,t5)));")) ==
        std::vector{Standing::best, Standing::worse, Standing::worse});
  CHECK(standings(rows_on("(t0,t1,t2,(t3,(t4,t5)));")) ==
        std::vector{Standing::close, Standing::close, Standing::worse});
}

TEST_CASE("an explanation names the moved taxon and the clusters that it breaks") {
  Taxa taxa;
  const Tree truth = parse_newick("(((a,b),(c,d)),((e,f),(g,h)),((i,j),(k,l)));", taxa);
  const Tree moved = parse_newick("((b,(c,d)),((e,f),(g,(h,a))),((i,j),(k,l)));", taxa);
  const NestedRule rule({"k2"}, {&truth, 1});
  CHECK(explain(rule, truth, taxa, 5).taxa.empty());

  const Explanation explanation = explain(rule, moved, taxa, 2);
  CHECK(explanation.broken == 4);  // ab, abcd, gh and efgh.
  REQUIRE(explanation.clusters.size() == 2);
  CHECK(taxa.name(explanation.taxa.front().taxon) == "a");
  double total = 0;
  for (const Blame& blame : explain(rule, moved, taxa, 12).taxa) total += blame.score;
  CHECK(total == Approx(4));
}

}  // namespace
}  // namespace treesel
