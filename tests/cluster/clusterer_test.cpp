#include "treesel/cluster/clusterer.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "support/samples.hpp"
#include "support/targets.hpp"
#include "treesel/cluster/tree_start.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/tree/newick.hpp"

namespace treesel {
namespace {

/// d(X, G) straight from its definitions, on letters.
double obvious_dissimilarity(const std::vector<std::string>& rows, std::size_t x, const std::vector<std::size_t>& group,
                             Missing missing) {
  const auto has = [&](std::size_t row, std::size_t site) { return std::string("ACGT").find(rows[row][site]) < 4; };
  const std::size_t sites = rows[x].size();
  std::vector<double> mismatches(missing == Missing::sitewise ? sites : group.size());
  std::vector<double> compared(mismatches.size());
  for (std::size_t site = 0; site < sites; ++site) {
    bool complete = true;
    for (std::size_t row = 0; row < rows.size(); ++row) complete &= has(row, site);
    if (!has(x, site) || (missing == Missing::complete && !complete)) continue;
    for (std::size_t g = 0; g < group.size(); ++g) {
      if (!has(group[g], site)) continue;
      const std::size_t at = missing == Missing::sitewise ? site : g;
      compared[at] += 1;
      mismatches[at] += rows[group[g]][site] != rows[x][site] ? 1 : 0;
    }
  }
  double mean = 0;
  for (std::size_t i = 0; i < compared.size(); ++i) {
    if (compared[i] > 0) mean += mismatches[i] / compared[i] / static_cast<double>(compared.size());
  }
  return mean;
}

std::vector<std::size_t> others_in(const std::vector<Label>& labels, Label cluster, std::size_t left_out) {
  std::vector<std::size_t> group;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] == cluster && i != left_out) group.push_back(i);
  }
  return group;
}

/// The cluster of each name, under every k.
std::map<std::string, std::vector<Label>> clusters_by_name(const Alignment& alignment, Missing missing) {
  const std::vector<std::size_t> ks = {2, 5};
  std::map<std::string, std::vector<Label>> result;
  for (const Partition& partition : Clusterer(alignment, {.missing = missing, .restarts = 10}).search(ks)) {
    for (TaxonId t = 0; t < alignment.rows(); ++t) result[alignment.taxa().name(t)].push_back(partition.labels[t]);
  }
  return result;
}

TEST_CASE("the search ends with every sequence in its nearest cluster, and reports the objective as defined") {
  const Missing missing = GENERATE(Missing::pairwise, Missing::sitewise, Missing::complete);
  const std::size_t k = GENERATE(2, 3, 6);
  Random random(k);
  std::vector<std::string> rows = test::related_rows(random, 14, 90, Alphabet::dna, 0.03);
  rows.insert(rows.end(), {rows[2], rows[2], rows[7]});
  const Alignment alignment = test::alignment_of(rows);
  Clusterer clusterer(alignment, {.missing = missing});
  const Partition found = clusterer.search({&k, 1}).front();
  CHECK(std::set(found.labels.begin(), found.labels.end()).size() == k);
  CHECK(found.labels[14] == found.labels[2]);

  Objective expected;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::vector<double> to(k);
    for (Label c = 0; c < k; ++c) to[c] = obvious_dissimilarity(rows, i, others_in(found.labels, c, i), missing);
    CHECK(to[found.labels[i]] == Approx(std::ranges::min(to)).margin(1e-6));
    expected.wgm += to[found.labels[i]];
    expected.bgm += std::accumulate(to.begin(), to.end(), -to[found.labels[i]]);
  }
  for (const Objective objective : {found.objective, clusterer.evaluate({&found.labels, 1}).front()}) {
    CHECK(objective.wgm == Approx(expected.wgm).epsilon(1e-6));
    CHECK(objective.bgm == Approx(expected.bgm).epsilon(1e-6));
  }
}

TEST_CASE("clusters do not depend on the row order, the threads or the instruction set") {
  const Missing missing = GENERATE(Missing::pairwise, Missing::sitewise);
  Random random(11);
  const Alignment alignment = test::alignment_of(test::related_rows(random, 130, 60, Alphabet::dna, 0.05));
  const auto expected = clusters_by_name(alignment, missing);
  std::vector<TaxonId> order(alignment.rows());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  CHECK(clusters_by_name(test::rows_of(alignment, order), missing) == expected);
  set_thread_count(1);
  test::on_each_target([&] { CHECK(clusters_by_name(alignment, missing) == expected); });
  set_thread_count(0);
}

TEST_CASE("a sample finds well-separated families, and everyone else joins the right one") {
  Random random(2);
  const std::vector<std::string> founders = {std::string(48, 'A'), std::string(48, 'C'), std::string(48, 'G')};
  std::vector<std::string> rows;
  for (std::size_t i = 0; i < Clusterer::kMostExact + 500; ++i) {
    rows.push_back(founders[i % 3]);
    for (int change = 0; change < 6; ++change) rows.back()[random.below(48)] = 'T';
  }
  const Alignment alignment = test::alignment_of(rows);
  Clusterer clusterer(alignment, {.restarts = 3});
  const std::size_t k = 3;
  const std::vector<Label> labels = clusterer.search({&k, 1}).front().labels;
  CHECK(clusterer.searched() < clusterer.distinct());
  CHECK_THROWS_WITH(clusterer.search(std::vector<std::size_t>{4000}), ContainsSubstring("--exact"));
  CHECK(std::set{labels[0], labels[1], labels[2]}.size() == 3);
  CHECK(std::equal(labels.begin() + 3, labels.end(), labels.begin()));
}

TEST_CASE("a tree start splits the largest clade, and a polytomy one child at a time") {
  Taxa taxa;
  const Tree tree = parse_newick("((a,b),((c,d,e),f),g);", taxa);
  CHECK(labels_from_tree(tree, 2) == std::vector<Label>{0, 0, 1, 1, 1, 1, 0});
  CHECK(labels_from_tree(tree, 3) == std::vector<Label>{0, 0, 2, 2, 2, 1, 0});
  const std::vector<Label> all = labels_from_tree(tree, 7);
  CHECK(std::set(all.begin(), all.end()).size() == 7);
}

}  // namespace
}  // namespace treesel
