#include "traits/kernel.hpp"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "traits/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace treesel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Four vectors at a time hide the latency of the multiply-adds.
using Doubles = hn::CappedTag<double, kColumnStep / 4>;

/// A membership this many log units below the largest is zero, which keeps subnormal numbers out of the sums.
constexpr double kNegligible = -500;

/// exp(x) for kNegligible <= x <= 0, to about 1e-14. Highway's own is slower, as it handles every x.
HWY_INLINE hn::Vec<Doubles> small_exp(hn::Vec<Doubles> x) {
  const Doubles d;
  const hn::RebindToUnsigned<Doubles> bits;
  // Adding this rounds to a whole number k, and leaves the biased exponent of 2^k in the low bits.
  const auto rounder = hn::Set(d, 0x1.8p52 + 1023);
  const auto shifted = hn::MulAdd(x, hn::Set(d, std::numbers::log2e), rounder);
  const auto rest = hn::NegMulAdd(hn::Sub(shifted, rounder), hn::Set(d, std::numbers::ln2), x);
  auto series = hn::Set(d, 1.0 / 39916800);
  for (const double factorial : {3628800., 362880., 40320., 5040., 720., 120., 24., 6., 2., 1., 1.}) {
    series = hn::MulAdd(series, rest, hn::Set(d, 1 / factorial));
  }
  return hn::Mul(series, hn::BitCast(d, hn::ShiftLeft<52>(hn::BitCast(bits, shifted))));
}

void weigh_block(const Matrix& weights, std::size_t first, const Matrix& features, Matrix& scores) {
  const Doubles d;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t width = features.columns();
  for (std::size_t i = 0; i < scores.rows(); ++i) {
    const std::span<const double> row = weights.row(first + i);
    for (std::size_t j = 0; j < width; j += 4 * lanes) {
      auto sum0 = hn::Zero(d), sum1 = sum0, sum2 = sum0, sum3 = sum0;
      const double* in = features.values().data() + j;
      for (std::size_t f = 0; f < row.size(); ++f) {
        const auto weight = hn::Set(d, row[f]);
        sum0 = hn::MulAdd(weight, hn::LoadU(d, in + f * width), sum0);
        sum1 = hn::MulAdd(weight, hn::LoadU(d, in + f * width + lanes), sum1);
        sum2 = hn::MulAdd(weight, hn::LoadU(d, in + f * width + 2 * lanes), sum2);
        sum3 = hn::MulAdd(weight, hn::LoadU(d, in + f * width + 3 * lanes), sum3);
      }
      double* out = &scores(i, j);
      hn::StoreU(sum0, d, out);
      hn::StoreU(sum1, d, out + lanes);
      hn::StoreU(sum2, d, out + 2 * lanes);
      hn::StoreU(sum3, d, out + 3 * lanes);
    }
  }
}

void sum_block(const Matrix& memberships, const Matrix& features, std::size_t first, Matrix& sums) {
  const Doubles d;
  const std::size_t lanes = hn::Lanes(d);
  for (std::size_t i = 0; i < memberships.rows(); ++i) {
    const double* t = memberships.row(i).data();
    for (std::size_t f = 0; f < features.rows(); ++f) {
      const double* y = features.row(f).data();
      auto sum0 = hn::Zero(d), sum1 = sum0, sum2 = sum0, sum3 = sum0;
      for (std::size_t j = 0; j < features.columns(); j += 4 * lanes) {
        sum0 = hn::MulAdd(hn::LoadU(d, t + j), hn::LoadU(d, y + j), sum0);
        sum1 = hn::MulAdd(hn::LoadU(d, t + j + lanes), hn::LoadU(d, y + j + lanes), sum1);
        sum2 = hn::MulAdd(hn::LoadU(d, t + j + 2 * lanes), hn::LoadU(d, y + j + 2 * lanes), sum2);
        sum3 = hn::MulAdd(hn::LoadU(d, t + j + 3 * lanes), hn::LoadU(d, y + j + 3 * lanes), sum3);
      }
      sums(first + i, f) += hn::GetLane(hn::SumOfLanes(d, hn::Add(hn::Add(sum0, sum1), hn::Add(sum2, sum3))));
    }
  }
}

/// Where the whole vectors of a run end.
std::size_t vectors_end(const ClassRun& run) { return run.end - (run.end - run.begin) % hn::Lanes(Doubles()); }

void add_to_block_runs(std::span<const ClassRun> runs, std::span<const Matrix> values, Matrix& scores) {
  const Doubles d;
  for (const ClassRun& run : runs) {
    const std::span<const double> row = values[run.factor].row(run.row_class);
    const std::size_t middle = vectors_end(run);
    for (std::size_t i = 0; i < row.size() && run.begin < middle; ++i) {
      const auto value = hn::Set(d, row[i]);
      double* out = scores.row(i).data();
      for (std::size_t j = run.begin; j < middle; j += hn::Lanes(d))
        hn::StoreU(hn::Add(hn::LoadU(d, out + j), value), d, out + j);
    }
    for (std::size_t j = middle; j < run.end; ++j) {
      for (std::size_t i = 0; i < row.size(); ++i) scores(i, j) += row[i];
    }
  }
}

void sum_block_runs(std::span<const ClassRun> runs, const Matrix& memberships, std::span<Matrix> counts) {
  const Doubles d;
  for (const ClassRun& run : runs) {
    const std::span<double> row = counts[run.factor].row(run.row_class);
    const std::size_t middle = vectors_end(run);
    for (std::size_t i = 0; i < row.size() && run.begin < middle; ++i) {
      const double* in = memberships.row(i).data();
      auto sum = hn::Zero(d);
      for (std::size_t j = run.begin; j < middle; j += hn::Lanes(d)) sum = hn::Add(sum, hn::LoadU(d, in + j));
      row[i] += hn::GetLane(hn::SumOfLanes(d, sum));
    }
    for (std::size_t j = middle; j < run.end; ++j) {
      for (std::size_t i = 0; i < row.size(); ++i) row[i] += memberships(i, j);
    }
  }
}

ScoreTotals normalise_block(const Matrix& features, Matrix& scores) {
  const Doubles d;
  const std::size_t groups = scores.rows();
  const std::size_t width = scores.columns();
  const auto cutoff = hn::Set(d, kNegligible);
  auto peaks = hn::Zero(d);
  auto log_totals = hn::Zero(d);
  for (std::size_t j = 0; j < width; j += hn::Lanes(d)) {
    double* column = &scores(0, j);
    auto peak = hn::LoadU(d, column);
    for (std::size_t i = 1; i < groups; ++i) peak = hn::Max(peak, hn::LoadU(d, column + i * width));
    auto total = hn::Zero(d);
    for (std::size_t i = 0; i < groups; ++i) {
      const auto below = hn::Sub(hn::LoadU(d, column + i * width), peak);
      const auto ratio = hn::IfThenElseZero(hn::Gt(below, cutoff), small_exp(hn::Max(below, cutoff)));
      hn::StoreU(ratio, d, column + i * width);
      total = hn::Add(total, ratio);
    }
    const auto real = hn::LoadU(d, features.values().data() + j);
    const auto scale = hn::Div(real, total);
    for (std::size_t i = 0; i < groups; ++i) {
      hn::StoreU(hn::Mul(hn::LoadU(d, column + i * width), scale), d, column + i * width);
    }
    peaks = hn::MulAdd(real, peak, peaks);
    log_totals = hn::MulAdd(real, hn::Log(d, total), log_totals);
  }
  const double log_total = hn::GetLane(hn::SumOfLanes(d, log_totals));
  return {hn::GetLane(hn::SumOfLanes(d, peaks)) + log_total, -log_total};
}

}  // namespace treesel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treesel {

HWY_EXPORT(weigh_block);
HWY_EXPORT(sum_block);
HWY_EXPORT(add_to_block_runs);
HWY_EXPORT(sum_block_runs);
HWY_EXPORT(normalise_block);

void weigh_features(const Matrix& weights, std::size_t first, const Matrix& features, Matrix& scores) {
  HWY_DYNAMIC_DISPATCH(weigh_block)(weights, first, features, scores);
}

void sum_features(const Matrix& memberships, const Matrix& features, std::size_t first, Matrix& sums) {
  HWY_DYNAMIC_DISPATCH(sum_block)(memberships, features, first, sums);
}

void add_to_runs(std::span<const ClassRun> runs, std::span<const Matrix> values, Matrix& scores) {
  HWY_DYNAMIC_DISPATCH(add_to_block_runs)(runs, values, scores);
}

void sum_runs(std::span<const ClassRun> runs, const Matrix& memberships, std::span<Matrix> counts) {
  HWY_DYNAMIC_DISPATCH(sum_block_runs)(runs, memberships, counts);
}

ScoreTotals normalise_scores(const Matrix& features, Matrix& scores) {
  return HWY_DYNAMIC_DISPATCH(normalise_block)(features, scores);
}

}  // namespace treesel
#endif
