#include "treesel/cluster/nested.hpp"

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "treesel/tree/splits.hpp"

namespace treesel {
namespace {

Tree nest(const std::vector<std::string>& rows, NestingOptions options) {
  const Alignment alignment = test::alignment_of(rows);
  const auto columns = distinct_columns(alignment);
  const Comparer comparer(ColumnBits(alignment, columns));
  return nested_clusters(comparer, DistinctRows(comparer, alignment.taxa()), options, Random(1));
}

TEST_CASE("on data without noise, nested clusters are nearly all clades, however uneven the rates") {
  const std::size_t k = GENERATE(2, 4, 7);
  const bool sampled = GENERATE(false, true);
  Random random(k);
  const Tree truth = test::random_tree(random, 400);
  const Tree found = nest(test::clean_rows(truth), {k, 2, sampled});
  REQUIRE(found.leaf_count() == 400);
  CHECK(robinson_foulds(found, truth) <= 8);
}

TEST_CASE("a ladder is recovered although it is halved") {
  const Tree truth = test::ladder(300);
  CHECK(robinson_foulds(nest(test::clean_rows(truth), {2, 2, false}), truth) <= 20);
}

TEST_CASE("relatives that share no site stay together") {
  Random random(6);
  const Tree truth = test::random_tree(random, 60);
  std::vector<std::string> rows = test::clean_rows(truth);
  // Two copies of the evidence, of which a third of the taxa have only the first and a third only the second.
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::string gaps(rows[i].size(), '-');
    rows[i] = (i % 3 == 0 ? gaps : rows[i]) + (i % 3 == 1 ? gaps : rows[i]);
  }
  CHECK(robinson_foulds(nest(rows, {2, 2, false}), truth) <= 60);
}

TEST_CASE("a set that the distances do not separate is left whole") {
  const Tree found = nest({"CAAAAA", "ACAAAA", "AACAAA", "AAACAA", "AAAACA", "AAAAAC"}, {3, 2, false});
  CHECK(found.size() == 6 + 2);
}

}  // namespace
}  // namespace treesel
