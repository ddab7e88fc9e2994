#include "treesel/core/numbering.hpp"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "support/catch.hpp"
#include "support/samples.hpp"

namespace treesel {
namespace {

TEST_CASE("distinct hashes are numbered as a map numbers them, while threads race for the same values") {
  const std::size_t count = GENERATE(0, 1, 300'000);
  const std::size_t values = GENERATE(1, 20'000, 1'000'000);
  Random random(count + values);
  std::vector<std::uint64_t> hashes(count);
  std::ranges::generate(hashes, [&] { return random.below(values); });
  std::unordered_map<std::uint64_t, std::uint32_t> numbers;
  std::vector<std::uint32_t> expected(count);
  std::ranges::transform(hashes, expected.begin(),
                         [&](std::uint64_t hash) { return numbers.emplace(hash, numbers.size()).first->second; });
  CHECK(std::ranges::equal(number_distinct(hashes), expected));
}

}  // namespace
}  // namespace treesel
