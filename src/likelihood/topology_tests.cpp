#include "treesel/likelihood/topology_tests.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "treesel/core/parallel.hpp"
#include "treesel/likelihood/rell.hpp"

namespace treesel {
namespace {

/// Replicates are tallied in this many parts, whatever the number of threads.
constexpr std::size_t kParts = 32;

/// Sums over replicates, one row per tree.
struct Tally {
  explicit Tally(Eigen::Index trees)
      : wins(Eigen::ArrayXXi::Zero(trees, Rell::kScales)),
        kh(Eigen::ArrayXi::Zero(trees)),
        sh(Eigen::ArrayXi::Zero(trees)),
        weight(Eigen::ArrayXd::Zero(trees)) {}

  void operator+=(const Tally& other) {
    wins += other.wins;
    kh += other.kh;
    sh += other.sh;
    weight += other.weight;
  }

  Eigen::ArrayXXi wins;
  Eigen::ArrayXi kh;
  Eigen::ArrayXi sh;
  Eigen::ArrayXd weight;
};

/// Each tree's log-likelihood less the first's.
Eigen::ArrayXf observed_gaps(const SiteLnl& values, std::span<const std::uint32_t> rows) {
  const std::vector<double> totals = values.totals();
  Eigen::ArrayXf gaps(rows.size());
  std::transform(rows.begin(), rows.end(), gaps.begin(),
                 [&](std::uint32_t row) { return totals[row] - totals[rows[0]]; });
  return gaps;
}

Tally tally_replicates(const Rell& rell, const Eigen::ArrayXf& gaps, std::size_t begin, std::size_t end) {
  constexpr float kNegligible = -40;
  const Eigen::Index trees = gaps.size();
  const Eigen::Index rivals = trees - 1;
  Tally tally(trees);
  std::vector<float> sums(Rell::kScales * rell.width());
  const auto noise_at = [&](std::size_t scale) {
    return Eigen::Map<const Eigen::ArrayXf>(&sums[scale * rell.width()], trees);
  };
  Eigen::ArrayXf lnl(trees);
  for (std::size_t replicate = begin; replicate < end; ++replicate) {
    rell.draw(replicate, sums);
    for (std::size_t scale = 0; scale < Rell::kScales; ++scale) {
      lnl = noise_at(scale) + static_cast<float>(rell.sample_share(scale)) * gaps;
      ++tally.wins(std::max_element(lnl.begin(), lnl.end()) - lnl.begin(), static_cast<Eigen::Index>(scale));
    }

    // Without the observed gaps, a replicate is one from the null hypothesis that all the trees are equally good.
    const auto noise = noise_at(Rell::kFullScale);
    tally.kh.tail(rivals) += (noise - noise[0] <= gaps).tail(rivals).cast<int>();
    tally.sh.tail(rivals) += (noise - noise.maxCoeff() <= gaps).tail(rivals).cast<int>();
    tally.kh[0] += noise[1] - noise[0] >= gaps[1] ? 1 : 0;
    tally.sh[0] += noise.tail(rivals).maxCoeff() - noise[0] >= gaps[1] ? 1 : 0;

    lnl = noise + gaps;
    lnl = (lnl - lnl.maxCoeff()).max(kNegligible).exp();
    tally.weight += (lnl / lnl.sum()).cast<double>();
  }
  return tally;
}

}  // namespace

std::vector<Support> test_topologies(const SiteLnl& values, std::span<const std::uint32_t> rows, std::size_t replicates,
                                     std::uint64_t seed) {
  if (rows.size() == 1) return {{1, 1, 1, 1, 1}};
  const Rell rell(values, rows, replicates, seed);
  const Eigen::ArrayXf gaps = observed_gaps(values, rows);
  std::vector<Tally> parts(kParts, Tally(0));
  parallel_for(kParts, grain_for(replicates / kParts * rell.width() * Rell::kScales), [&](std::size_t part) {
    parts[part] = tally_replicates(rell, gaps, part * replicates / kParts, (part + 1) * replicates / kParts);
  });
  Tally tally(gaps.size());
  for (const Tally& part : parts) tally += part;

  const auto count = static_cast<double>(replicates);
  std::vector<Support> supports;
  for (Eigen::Index tree = 0; tree < gaps.size(); ++tree) {
    std::vector<ScaleCount> counts;
    for (const double wins : tally.wins.row(tree)) counts.push_back({rell.sample_share(counts.size()), wins});
    const double bp = counts[Rell::kFullScale].wins / count;
    supports.push_back({.au = au_p_value(counts, count, bp),
                        .kh = tally.kh[tree] / count,
                        .sh = tally.sh[tree] / count,
                        .bp = bp,
                        .elw = tally.weight[tree] / count});
  }
  return supports;
}

}  // namespace treesel
