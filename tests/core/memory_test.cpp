#include "treesel/core/memory.hpp"

#include <numeric>

#include "support/catch.hpp"

namespace treesel {
namespace {

TEST_CASE("a buffer keeps its values as it grows and shrinks, on the heap and off it") {
  Buffer<int> buffer(100);
  std::iota(buffer.begin(), buffer.end(), 0);
  for (const std::size_t size : {1000, 1'000'000, 3'000'000, 600'000, 100}) {
    buffer.resize(size);
    REQUIRE(std::accumulate(buffer.begin(), buffer.begin() + 100, 0) == 4950);
    REQUIRE(reinterpret_cast<std::uintptr_t>(buffer.data()) % 64 == 0);
  }
}

TEST_CASE("a job past the memory allowed is refused by name") {
  CHECK_THROWS_WITH(require_memory(1e18, "a test"), ContainsSubstring("not enough memory for a test"));
}

}  // namespace
}  // namespace treesel
