#include "treesel/seq/distance.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "support/samples.hpp"
#include "support/targets.hpp"
#include "treesel/seq/comparer.hpp"

namespace treesel {
namespace {

/// The textbook formulas, one site at a time; NaN if the rows share no site.
double obvious_distance(const Alignment& alignment, std::size_t a, std::size_t b, Correction correction) {
  double shared = 0;
  double mismatches = 0;
  double transversions = 0;
  for (std::size_t site = 0; site < alignment.sites(); ++site) {
    const Code x = alignment.row(a)[site];
    const Code y = alignment.row(b)[site];
    if (std::max(x, y) >= alignment.coding().states()) continue;
    const auto is_purine = [&](Code code) { return std::string("AG").find(alignment.coding().letter(code)) < 2; };
    shared += 1;
    mismatches += x != y ? 1 : 0;
    transversions += is_purine(x) != is_purine(y) ? 1 : 0;
  }
  const double p = mismatches / shared;
  const double q = transversions / shared;
  if (correction == Correction::p) return p;
  if (alignment.coding().alphabet() == Alphabet::protein) return -std::log(1 - p);
  if (correction == Correction::jc) return -0.75 * std::log(1 - p / 0.75);
  return -0.5 * std::log(1 - 2 * (p - q) - q) - 0.25 * std::log(1 - 2 * q);
}

TEST_CASE("pair distances equal the textbook's, to the bit on every target") {
  const Alphabet alphabet = GENERATE(Alphabet::dna, Alphabet::protein);
  const Correction correction = GENERATE(Correction::p, Correction::jc, Correction::k2p);
  const double missing = GENERATE(0.0, 0.02);
  const auto shape = GENERATE(std::pair(3, 900), std::pair(9, 15'000), std::pair(70, 200));
  Random random(7);
  const Alignment alignment =
      test::alignment_of(test::related_rows(random, shape.first, shape.second, alphabet, missing), alphabet);
  const DistanceMatrix best = pair_distances(alignment, correction);
  double worst = 0;
  for (std::size_t i = 0; i < best.size(); ++i) {
    for (std::size_t j = 0; j < best.size(); j += 2) {
      const double expected = obvious_distance(alignment, i, j, correction);
      if (expected < 2) worst = std::max(worst, std::abs(best(i, j) - expected) / (expected + 1e-9));
    }
  }
  CHECK(worst < 1e-5);
  test::on_each_target([&] {
    const DistanceMatrix other = pair_distances(alignment, correction);
    for (std::size_t i = 0; i < best.size(); ++i) REQUIRE(std::ranges::equal(best.row(i), other.row(i)));
  });
}

TEST_CASE("distances are right when the columns fill several stretches and the rows several groups") {
  const Alphabet alphabet = GENERATE(Alphabet::dna, Alphabet::protein);
  Random random(11);
  std::vector<std::string> rows(35, std::string(80'000, 'A'));
  for (std::string& row : rows) {
    for (std::size_t site = 0; site < row.size(); ++site) {
      const std::size_t letters = site % 7 == 0 ? 1 : site % 3 == 0 ? 5 : 4;
      row[site] = std::string_view(alphabet == Alphabet::dna ? "ACGT-" : "AVWY-")[random.below(letters)];
    }
  }
  const Alignment alignment = test::alignment_of(rows, alphabet);
  const DistanceMatrix distances = pair_distances(alignment, Correction::p);
  for (std::size_t i = 0; i + 1 < rows.size(); ++i) {
    REQUIRE(std::abs(distances(i, 34) - obvious_distance(alignment, i, 34, Correction::p)) < 1e-6);
  }
}

TEST_CASE("a rectangle of distances agrees with the matrix across tile borders") {
  Random random(3);
  const Alignment alignment = test::alignment_of(test::related_rows(random, 1100, 40, Alphabet::dna, 0.01));
  const auto columns = distinct_columns(alignment);
  const DistanceMatrix all = pair_distances(alignment, Correction::p);
  std::vector<TaxonId> rows(1030);
  std::vector<TaxonId> others(67);
  for (auto* taxa : {&rows, &others}) std::ranges::generate(*taxa, [&] { return random.below(1100); });
  std::vector<float> cells(rows.size() * others.size());
  Comparer(ColumnBits(alignment, columns)).compare(rows, others, cells.data(), 0);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) wrong += cells[i] != all(rows[i / 67], others[i % 67]) ? 1 : 0;
  CHECK(wrong == 0);
}

TEST_CASE("saturated pairs are far but finite") {
  const Correction correction = GENERATE(Correction::jc, Correction::k2p);
  const float distance = pair_distances(test::alignment_of({"AAAA", "CCCC"}), correction)(0, 1);
  CHECK(std::isfinite(distance));
  CHECK(distance > 3);
}

TEST_CASE("a pair with no site in common gets the mean of the others") {
  const DistanceMatrix distances = pair_distances(test::alignment_of({"AA--", "--CC", "AGTT"}), Correction::p);
  CHECK(distances(0, 1) == 0.75F);
  CHECK(distances(1, 0) == 0.75F);
}

TEST_CASE("distinct columns are those that a map of whole columns finds") {
  Random random(5);
  const Alignment alignment = test::alignment_of(test::related_rows(random, 5, 5000, Alphabet::dna, 0.05));
  Buffer<std::uint32_t> column_of_site;
  const auto columns = distinct_columns(alignment, &column_of_site);
  std::map<std::vector<Code>, std::vector<std::uint32_t>> sites_of;
  for (std::uint32_t site = 0; site < alignment.sites(); ++site) {
    std::vector<Code> codes;
    for (std::size_t row = 0; row < alignment.rows(); ++row) codes.push_back(alignment.row(row)[site]);
    sites_of[codes].push_back(site);
  }
  REQUIRE(columns.size() == sites_of.size());
  for (const auto& [all_codes, sites] : sites_of) {
    const DistinctColumn column = columns[column_of_site[sites.back()]];
    std::vector<Code> codes = all_codes;
    const bool gappy = std::erase_if(codes, [](Code code) { return code > 3; }) > 0;
    const bool varies = std::ranges::adjacent_find(codes, std::not_equal_to<>()) != codes.end();
    REQUIRE(std::tuple(column.site, column.count, column.varies, column.gappy) ==
            std::tuple(sites[0], sites.size(), varies, gappy));
  }
}

}  // namespace
}  // namespace treesel
