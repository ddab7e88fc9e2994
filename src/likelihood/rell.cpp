#include "treesel/likelihood/rell.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <numeric>

#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

constexpr std::size_t kTile = 16;
constexpr std::size_t kFewestTenths = 5;
constexpr std::size_t kSmallestPool = 10'000;
constexpr std::size_t kLargestPool = 50'000;

using Tile = Eigen::Array<float, kTile, 1>;

/// Adds the `picks` among the rows of `matrix` to `sums`.
void add_rows(const float* matrix, std::size_t width, std::span<const std::uint32_t> picks, float* sums) {
  for (std::size_t first = 0; first < width; first += kTile) {
    Tile sum = Tile::Zero();
    for (const std::uint32_t row : picks) sum += Eigen::Map<const Tile, Eigen::Aligned16>(matrix + row * width + first);
    Eigen::Map<Tile>(sums + first) += sum;
  }
}

}  // namespace

Rell::Rell(const SiteLnl& values, std::span<const std::uint32_t> rows, std::size_t replicates, std::uint64_t seed)
    : pattern_of_site_(values.pattern_of_site),
      width_((rows.size() + kTile - 1) / kTile * kTile),
      pool_size_(std::clamp(replicates, kSmallestPool, kLargestPool)),
      random_(seed) {
  centre_sites(values, rows);
  if (pattern_of_site_.size() > 2 * pool_size_) bundle_sites(2 * pool_size_, Random(~seed));
  tenth_ = pattern_of_site_.size() / 10;
  fill_pool();
}

double Rell::sample_share(std::size_t scale) const {
  const std::size_t sites = pattern_of_site_.size();
  return static_cast<double>((kFewestTenths + scale) * tenth_ + sites % 10) / static_cast<double>(sites);
}

// Differences from the first tree, about their means, are small enough for single precision.
void Rell::centre_sites(const SiteLnl& values, std::span<const std::uint32_t> rows) {
  const std::vector<double> weights = values.weights();
  const std::vector<double>& base = values.rows[rows.front()];
  patterns_.resize(weights.size() * width_);
  parallel_for(width_ / kTile, grain_for(weights.size() * kTile), [&](std::size_t tile) {
    for (std::size_t tree = tile * kTile; tree < (tile + 1) * kTile; ++tree) {
      const std::vector<double>& own = tree < rows.size() ? values.rows[rows[tree]] : base;
      double total = 0;
      for (std::size_t p = 0; p < weights.size(); ++p) total += weights[p] * (own[p] - base[p]);
      const double mean = total / static_cast<double>(pattern_of_site_.size());
      for (std::size_t p = 0; p < weights.size(); ++p)
        patterns_[p * width_ + tree] = static_cast<float>(own[p] - base[p] - mean);
    }
  });
}

// The sites are centred, so the bundles' sums of squares and of products are the sites' own, to about sqrt(2 /
// bundles).
void Rell::bundle_sites(std::size_t bundles, Random dealer) {
  Buffer<float> sums(bundles * width_);
  std::ranges::fill(sums, 0);
  parallel_for(width_ / kTile, 1, [&](std::size_t tile) {
    Random random = dealer;
    for (const std::uint32_t pattern : pattern_of_site_) {
      Eigen::Map<Tile>(&sums[random.below(bundles) * width_ + tile * kTile]) +=
          Eigen::Map<const Tile>(&patterns_[pattern * width_ + tile * kTile]);
    }
  });
  patterns_ = std::move(sums);
  pattern_of_site_.resize(bundles);
  std::iota(pattern_of_site_.begin(), pattern_of_site_.end(), 0);
}

void Rell::add_sites(Random& random, std::size_t count, float* sums) const {
  std::array<std::uint32_t, 256> picks;
  for (std::size_t done = 0; done < count; done += picks.size()) {
    const std::span<std::uint32_t> some(picks.data(), std::min(picks.size(), count - done));
    for (std::uint32_t& pick : some) pick = pattern_of_site_[random.below(pattern_of_site_.size())];
    add_rows(patterns_.data(), width_, some, sums);
  }
}

void Rell::fill_pool() {
  pool_.resize(pool_size_ * width_);
  parallel_for(pool_size_, grain_for(tenth_ * width_ / 4), [&](std::size_t sample) {
    Random random = random_.stream(2 * sample);
    std::fill_n(&pool_[sample * width_], width_, 0);
    add_sites(random, tenth_, &pool_[sample * width_]);
  });
  // The pool's mean is known to be 0; any error in it would push all the replicates one way.
  std::vector<double> means(width_);
  for (std::size_t first = 0; first < pool_.size(); first += width_) {
    for (std::size_t tree = 0; tree < width_; ++tree) means[tree] += pool_[first + tree];
  }
  for (double& mean : means) mean /= static_cast<double>(pool_size_);
  for (std::size_t first = 0; first < pool_.size(); first += width_) {
    for (std::size_t tree = 0; tree < width_; ++tree) pool_[first + tree] -= static_cast<float>(means[tree]);
  }
}

void Rell::draw(std::size_t replicate, std::span<float> sums) const {
  Random random = random_.stream(2 * replicate + 1);
  std::array<std::uint32_t, kFewestTenths + kScales - 1> picks;
  for (std::uint32_t& pick : picks) pick = static_cast<std::uint32_t>(random.below(pool_size_));

  std::fill_n(sums.data(), width_, 0);
  add_sites(random, pattern_of_site_.size() % 10, sums.data());
  add_rows(pool_.data(), width_, std::span(picks).first(kFewestTenths), sums.data());
  for (std::size_t scale = 1; scale < kScales; ++scale) {
    float* row = &sums[scale * width_];
    std::copy_n(row - width_, width_, row);
    add_rows(pool_.data(), width_, std::span(picks).subspan(kFewestTenths + scale - 1, 1), row);
  }
}

}  // namespace treesel
