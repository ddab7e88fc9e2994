#include "treesel/seq/alignment.hpp"

#include <algorithm>
#include <numeric>

#include "support/catch.hpp"
#include "support/samples.hpp"

namespace treesel {
namespace {

TEST_CASE("any rows can be kept, in any order") {
  const std::size_t count = GENERATE(1, 17, 40);
  Random random(count);
  const std::vector<std::string> rows = test::related_rows(random, 40, 60'000, Alphabet::dna, 0.05);
  const Alignment whole = test::alignment_of(rows);
  std::vector<TaxonId> kept(rows.size());
  std::iota(kept.begin(), kept.end(), 0);
  random.shuffle(kept);
  kept.resize(count);

  Alignment part = test::alignment_of(rows);
  part.keep(kept);
  REQUIRE(part.rows() == count);
  for (TaxonId row = 0; row < count; ++row) {
    REQUIRE(part.taxa().name(row) == whole.taxa().name(kept[row]));
    REQUIRE(std::ranges::equal(part.row(row), whole.row(kept[row])));
  }
}

}  // namespace
}  // namespace treesel
