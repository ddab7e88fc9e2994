// Prints, for each vector target: its name, the site pairs per second of the distance kernel, and those of a loop that
// runs the kernel's instructions on registers alone, which is the most that the CPU can do.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <type_traits>

#include "treesel/core/parallel.hpp"
#include "treesel/core/random.hpp"
#include "treesel/core/simd.hpp"
#include "treesel/seq/comparer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel_rate.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treesel::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Returns the site pairs that it stands for; 0 on a target that is not timed.
double spin([[maybe_unused]] std::size_t rounds) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  constexpr std::size_t kChains = HWY_TARGET == HWY_AVX2 ? 6 : 16;
  using Lane = std::conditional_t<HWY_TARGET <= HWY_AVX3_DL, std::uint32_t, std::uint8_t>;  // As the kernel counts.
  const hn::ScalableTag<Lane> lanes;
  hn::Vec<decltype(lanes)> counts[kChains];
  for (auto& count : counts) count = hn::Zero(lanes);
  auto a = hn::Set(lanes, 1);
  auto b = hn::Set(lanes, 2);
  auto c = hn::Set(lanes, 3);
  auto d = hn::Set(lanes, 4);
  for (std::size_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 16
    for (auto& count : counts) {
      asm volatile("" : "+v"(a.raw), "+v"(b.raw), "+v"(c.raw), "+v"(d.raw));  // No result may be reused.
      count = hn::Add(count, hn::PopulationCount(hn::Or(hn::Xor(a, b), hn::Xor(c, d))));
    }
  }
#pragma GCC unroll 16
  for (const auto& count : counts) asm volatile("" : : "v"(count.raw));
  return static_cast<double>(rounds * kChains * 8 * sizeof(Lane) * hn::Lanes(lanes));
#else
  return 0;
#endif
}

}  // namespace treesel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treesel {

HWY_EXPORT(spin);

namespace {

constexpr std::size_t kTaxa = 4000;
constexpr std::size_t kSites = 10'000;

/// The best of a few runs of `work`, which returns how much it did.
template <class Work>
double rate_of(const Work& work) {
  double best = 0;
  for (int run = 0; run < 7; ++run) {
    const auto start = std::chrono::steady_clock::now();
    const double done = work();
    best = std::max(best, done / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

/// Random bases, so that no column is constant or repeated and every site is really compared.
Alignment random_alignment() {
  Random random(1);
  Taxa taxa;
  for (std::size_t i = 0; i < kTaxa; ++i) taxa.add(std::to_string(i));
  Buffer<Code> codes(kTaxa * kSites);
  for (Code& code : codes) code = static_cast<Code>(random.below(4));
  return {std::move(taxa), Coding(Alphabet::dna), std::move(codes)};
}

void print_rates() {
  set_thread_count(1);
  const Alignment alignment = random_alignment();
  const auto columns = distinct_columns(alignment);
  const Comparer comparer(ColumnBits(alignment, columns));
  std::vector<TaxonId> taxa(kTaxa);
  std::iota(taxa.begin(), taxa.end(), 0);
  for (const std::string& target : simd_targets()) {
    use_simd_target(target);
    const double peak = rate_of([] { return HWY_DYNAMIC_DISPATCH(spin)(10'000'000); });
    if (peak == 0) continue;
    const auto compare_all = [&] {
      return static_cast<double>(comparer.matrix(taxa).size() * (kTaxa - 1) * kSites) / 2;
    };
    fmt::print("{} {} {}\n", target, rate_of(compare_all), peak);
  }
}

}  // namespace
}  // namespace treesel

int main() try { treesel::print_rates(); } catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
#endif
