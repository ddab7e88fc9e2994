#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "treesel/core/memory.hpp"
#include "treesel/core/random.hpp"
#include "treesel/likelihood/site_lnl.hpp"

namespace treesel {

/// Bootstrap replicates of the trees' log-likelihoods, by resampling their site values (RELL: Kishino, Miyata &
/// Hasegawa 1990), at the ten sample sizes of the multiscale bootstrap: 0.5, 0.6, ... 1.4 times the sites.
///
/// The sites are drawn once, into a pool of samples that are each a tenth of the alignment. A replicate adds up samples
/// drawn from the pool, and grows from one size to the next. That takes a hundredth of the draws, and the pool is large
/// enough for its error to stay below the replicates' own. The sites of a long alignment are first dealt at random into
/// bundles, twice as many as the pool has samples, which then stand for sites.
class Rell {
 public:
  static constexpr std::size_t kScales = 10;
  static constexpr std::size_t kFullScale = 5;  ///< The one with as many sites as the alignment.

  /// Resamples the `rows` of `values`.
  Rell(const SiteLnl& values, std::span<const std::uint32_t> rows, std::size_t replicates, std::uint64_t seed);

  /// The sites drawn at `scale`, as a share of the alignment's.
  double sample_share(std::size_t scale) const;

  /// The length of a row of sums, which is padded.
  std::size_t width() const { return width_; }

  /// Fills `sums` with one row per scale: each tree's log-likelihood in this replicate, less its expected value and
  /// less a part that all the trees share. Thread-safe.
  void draw(std::size_t replicate, std::span<float> sums) const;

 private:
  void centre_sites(const SiteLnl& values, std::span<const std::uint32_t> rows);
  void bundle_sites(std::size_t bundles, Random dealer);
  void fill_pool();
  void add_sites(Random& random, std::size_t count, float* sums) const;

  std::vector<std::uint32_t> pattern_of_site_;
  std::size_t width_;
  std::size_t tenth_ = 0;
  std::size_t pool_size_;
  Random random_;
  Buffer<float> patterns_;  ///< A row of trees per pattern.
  Buffer<float> pool_;      ///< A row of trees per sample.
};

}  // namespace treesel
