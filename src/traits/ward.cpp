#include "treesel/traits/ward.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "treesel/core/parallel.hpp"
#include "treesel/traits/matrix.hpp"

namespace treesel {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();

/// Standard deviations above the mean height. The usual 1.25 finds about ten groups where there are five.
constexpr double kMojenaDeviations = 2.75;

/// Traits by rows, in units in which Gower's term is min(|difference|, 1) for both kinds of trait.
struct GowerTraits {
  Matrix values;
  Matrix present;  ///< 1 or 0.

  void set(std::size_t trait, std::size_t row, double value) {
    if (std::isnan(value)) return;
    values(trait, row) = value;
    present(trait, row) = 1;
  }
};

GowerTraits gower_traits(std::span<const ContinuousTrait> continuous, std::span<const CategoricalTrait> categorical,
                         std::span<const RowId> rows) {
  const Matrix zeros(continuous.size() + categorical.size(), rows.size());
  GowerTraits traits{zeros, zeros};
  for (std::size_t t = 0; t < continuous.size(); ++t) {
    double low = kFar;
    double high = -kFar;
    for (const RowId row : rows) {
      low = std::fmin(low, continuous[t].values[row]);
      high = std::fmax(high, continuous[t].values[row]);
    }
    for (std::size_t i = 0; i < rows.size(); ++i)
      traits.set(t, i, (continuous[t].values[rows[i]] - low) / (high - low));
  }
  for (std::size_t t = 0; t < categorical.size(); ++t) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (const Level level = categorical[t].values[rows[i]]; level != kNoLevel) {
        traits.set(continuous.size() + t, i, level);
      }
    }
  }
  return traits;
}

/// Murtagh's algorithm: each cluster remembers the nearest of the later ones.
class Agglomeration {
 public:
  explicit Agglomeration(Triangle distances)
      : distances_(std::move(distances)),
        clusters_(distances_.size()),
        sizes_(distances_.size(), 1),
        nearest_(distances_.size()),
        gaps_(distances_.size()) {
    std::iota(clusters_.begin(), clusters_.end(), 0);
    for (const std::size_t cluster : clusters_) find_nearest(cluster);
  }

  Merge join_closest() {
    const std::size_t a = *std::min_element(clusters_.begin(), clusters_.end(),
                                            [&](std::size_t i, std::size_t k) { return gaps_[i] < gaps_[k]; });
    const std::size_t b = nearest_[a];
    const Merge merge{a, b, gaps_[a]};
    std::erase(clusters_, b);
    for (const std::size_t c : clusters_) {
      if (c == a) continue;
      double& to_a = distances_(a, c);
      // Lance and Williams' update.
      to_a = ((sizes_[a] + sizes_[c]) * to_a + (sizes_[b] + sizes_[c]) * distances_(b, c) - sizes_[c] * merge.height) /
             (sizes_[a] + sizes_[b] + sizes_[c]);
    }
    sizes_[a] += sizes_[b];
    // A merged cluster is no nearer than the nearer of its parts, so the other neighbours stand.
    for (const std::size_t c : clusters_) {
      if (nearest_[c] == a || nearest_[c] == b) find_nearest(c);
    }
    return merge;
  }

 private:
  void find_nearest(std::size_t cluster) {
    const std::span<const double> distances = distances_.after(cluster);
    std::size_t nearest = cluster;
    double gap = kFar;
    for (auto later = std::upper_bound(clusters_.begin(), clusters_.end(), cluster); later != clusters_.end();
         ++later) {
      if (const double distance = distances[*later - cluster - 1]; distance < gap) [[unlikely]] {
        gap = distance;
        nearest = *later;
      }
    }
    nearest_[cluster] = nearest;
    gaps_[cluster] = gap;
  }

  Triangle distances_;
  std::vector<std::size_t> clusters_;  ///< Those not yet merged into an earlier one, in order.
  std::vector<double> sizes_;
  std::vector<std::size_t> nearest_;
  std::vector<double> gaps_;
};

}  // namespace

Triangle::Triangle(std::size_t size) : size_(size) {
  const std::size_t pairs = size * (size - 1) / 2;
  require_memory(static_cast<double>(pairs) * sizeof(double), fmt::format("the distances between {} rows", size));
  values_.resize(pairs);
}

Triangle gower_distances(std::span<const ContinuousTrait> continuous, std::span<const CategoricalTrait> categorical,
                         std::span<const RowId> rows) {
  Triangle distances(rows.size());
  const GowerTraits traits = gower_traits(continuous, categorical, rows);
  parallel_for(rows.size(), grain_for(traits.values.values().size()), [&](std::size_t i) {
    const std::span<double> sums = distances.after(i);
    std::fill(sums.begin(), sums.end(), 0);
    std::vector<double> shared(sums.size());
    for (std::size_t t = 0; t < traits.values.rows(); ++t) {
      if (traits.present(t, i) == 0) continue;
      const double own = traits.values(t, i);
      const std::span<const double> others = traits.values.row(t).subspan(i + 1);
      const std::span<const double> present = traits.present.row(t).subspan(i + 1);
      for (std::size_t j = 0; j < sums.size(); ++j) {
        sums[j] += std::min(std::abs(others[j] - own), present[j]);
        shared[j] += present[j];
      }
    }
    for (std::size_t j = 0; j < sums.size(); ++j) sums[j] = shared[j] > 0 ? sums[j] / shared[j] : 1;
  });
  return distances;
}

Triangle squared_z_distances(std::span<const ContinuousTrait> traits, std::span<const RowId> rows) {
  Triangle distances(rows.size());
  const std::vector<Spread> spreads = spreads_of(traits, rows);
  Matrix scores(traits.size(), rows.size());
  for (std::size_t t = 0; t < traits.size(); ++t) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (const double z = spreads[t].z_score(traits[t].values[rows[i]]); std::isfinite(z)) scores(t, i) = z;
    }
  }
  parallel_for(rows.size(), grain_for(scores.values().size()), [&](std::size_t i) {
    const std::span<double> sums = distances.after(i);
    std::fill(sums.begin(), sums.end(), 0);
    for (std::size_t t = 0; t < traits.size(); ++t) {
      const double own = scores(t, i);
      const std::span<const double> others = scores.row(t).subspan(i + 1);
      for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += (others[j] - own) * (others[j] - own);
    }
  });
  return distances;
}

std::vector<Merge> ward_merges(Triangle distances) {
  std::vector<Merge> merges(distances.size() - 1);
  Agglomeration agglomeration(std::move(distances));
  for (Merge& merge : merges) merge = agglomeration.join_closest();
  return merges;
}

std::vector<Level> cut_hierarchy(std::span<const Merge> merges, std::size_t groups) {
  std::vector<Level> labels(merges.size() + 1, kNoLevel);
  std::vector<std::size_t> joined_to(labels.size(), labels.size());
  for (const Merge& merge : merges.first(labels.size() - groups)) joined_to[merge.second] = merge.first;
  Level next = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = joined_to[i] < i ? labels[joined_to[i]] : next++;
  return labels;
}

std::size_t mojena_groups(std::span<const Merge> merges) {
  ContinuousTrait heights;
  for (const Merge& merge : merges) heights.values.push_back(merge.height);
  const Spread spread = spread_of(heights, all_rows(merges.size()));
  return 1 + static_cast<std::size_t>(std::count_if(merges.begin(), merges.end(), [&](const Merge& merge) {
           return spread.z_score(merge.height) > kMojenaDeviations;
         }));
}

}  // namespace treesel
