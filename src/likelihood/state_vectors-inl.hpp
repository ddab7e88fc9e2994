// Arithmetic on one vector of site patterns per state. Highway includes this once for each target.
#if defined(TREESEL_STATE_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef TREESEL_STATE_VECTORS
#undef TREESEL_STATE_VECTORS
#else
#define TREESEL_STATE_VECTORS
#endif

#include <hwy/highway.h>

#include <limits>

#include "likelihood/branch_tables.hpp"

HWY_BEFORE_NAMESPACE();
namespace treesel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Real, std::size_t kStates>
struct StateVectors {
  using RealTag = hn::CappedTag<Real, BranchTables<Real>::kWidestVector>;
  using IntTag = hn::RebindToSigned<RealTag>;
  using Int = hn::TFromD<IntTag>;
  using Reals = hn::Vec<RealTag>;
  using Ints = hn::Vec<IntTag>;
  static constexpr std::size_t kLanes = hn::MaxLanes(RealTag());

  struct States {
    Reals at[kStates];
  };

  static HWY_INLINE States filled(Reals value) {
    States x;
    for (Reals& each : x.at) each = value;
    return x;
  }

  static HWY_INLINE States load(const Real* from) {
    States x;
    HWY_UNROLL(20)
    for (std::size_t s = 0; s < kStates; ++s) x.at[s] = hn::Load(RealTag(), from + s * kLanes);
    return x;
  }

  static HWY_INLINE void store(const States& x, Real* to) {
    HWY_UNROLL(20)
    for (std::size_t s = 0; s < kStates; ++s) hn::Store(x.at[s], RealTag(), to + s * kLanes);
  }

  /// For each state, the entries `codes` of its row, which has `count` of them.
  static HWY_INLINE States look_up(const Real* rows, std::size_t count, Ints codes) {
    const RealTag d;
    const auto lanes = hn::IndicesFromVec(d, hn::And(codes, hn::Set(IntTag(), kLanes - 1)));
    States x;
    HWY_UNROLL(20)
    for (std::size_t s = 0; s < kStates; ++s) x.at[s] = hn::TableLookupLanes(hn::LoadU(d, rows + s * count), lanes);
    for (std::size_t first = kLanes; first < count; first += kLanes) {
      const auto here = hn::RebindMask(d, hn::Gt(codes, hn::Set(IntTag(), static_cast<Int>(first - 1))));
      HWY_UNROLL(20)
      for (std::size_t s = 0; s < kStates; ++s) {
        x.at[s] = hn::IfThenElse(here, hn::TableLookupLanes(hn::LoadU(d, rows + s * count + first), lanes), x.at[s]);
      }
    }
    return x;
  }

  static HWY_INLINE States product(const States& a, const States& b) {
    States x;
    HWY_UNROLL(20)
    for (std::size_t s = 0; s < kStates; ++s) x.at[s] = hn::Mul(a.at[s], b.at[s]);
    return x;
  }

  static HWY_INLINE States quotient(const States& a, const States& b) {
    States x;
    for (std::size_t s = 0; s < kStates; ++s) x.at[s] = hn::Div(a.at[s], b.at[s]);
    return x;
  }

  static HWY_INLINE States scaled(const States& a, Reals factor) {
    States x;
    HWY_UNROLL(20)
    for (std::size_t s = 0; s < kStates; ++s) x.at[s] = hn::Mul(a.at[s], factor);
    return x;
  }

  static HWY_INLINE Reals dot(const States& a, const States& b) {
    Reals even = hn::Mul(a.at[0], b.at[0]);
    Reals odd = hn::Mul(a.at[1], b.at[1]);
    HWY_UNROLL(10)
    for (std::size_t s = 2; s < kStates; s += 2) {
      even = hn::MulAdd(a.at[s], b.at[s], even);
      odd = hn::MulAdd(a.at[s + 1], b.at[s + 1], odd);
    }
    return hn::Add(even, odd);
  }

  static HWY_INLINE Reals largest(const States& x) {
    Reals most = hn::Max(x.at[0], x.at[1]);
    HWY_UNROLL(10)
    for (std::size_t s = 2; s < kStates; s += 2) most = hn::Max(most, hn::Max(x.at[s], x.at[s + 1]));
    return most;
  }

  /// `matrix` is stored by rows.
  static HWY_INLINE States times(const Real* matrix, const States& x) { return multiply<kStates, 1>(matrix, x); }
  static HWY_INLINE States transposed_times(const Real* matrix, const States& x) {
    return multiply<1, kStates>(matrix, x);
  }

  /// The whole part of the base-2 logarithm of a positive, normal number.
  static HWY_INLINE Ints exponent_of(Reals x) {
    return hn::Sub(hn::ShiftRight<kFractionBits>(hn::BitCast(IntTag(), x)), hn::Set(IntTag(), kBias));
  }

  /// 2^-exponent.
  static HWY_INLINE Reals inverse_power(Ints exponent) {
    return hn::BitCast(RealTag(), hn::ShiftLeft<kFractionBits>(hn::Sub(hn::Set(IntTag(), kBias), exponent)));
  }

  /// 2^-steps for `steps` of 0 or more; 0 where that is too small to matter beside 1.
  static HWY_INLINE Reals shrinkage(Ints steps) {
    return inverse_power(hn::IfThenElse(hn::Gt(steps, hn::Set(IntTag(), kBias / 2)), hn::Set(IntTag(), kBias), steps));
  }

 private:
  static constexpr int kFractionBits = std::numeric_limits<Real>::digits - 1;
  static constexpr Int kBias = std::numeric_limits<Real>::max_exponent - 1;

  template <std::size_t kRowStep, std::size_t kColumnStep>
  static HWY_INLINE States multiply(const Real* matrix, const States& x) {
    constexpr std::size_t kRows = kStates == 4 ? 4 : 10;  // As many sums as fit in 16 registers.
    const RealTag d;
    States y;
    HWY_UNROLL(2)
    for (std::size_t first = 0; first < kStates; first += kRows, matrix += kRows * kRowStep) {
      Reals sums[kRows];
      HWY_UNROLL(10)
      for (std::size_t i = 0; i < kRows; ++i) sums[i] = hn::Mul(hn::Set(d, matrix[i * kRowStep]), x.at[0]);
      for (std::size_t j = 1; j < kStates; ++j) {
        HWY_UNROLL(10)
        for (std::size_t i = 0; i < kRows; ++i) {
          sums[i] = hn::MulAdd(hn::Set(d, matrix[i * kRowStep + j * kColumnStep]), x.at[j], sums[i]);
        }
      }
      HWY_UNROLL(10)
      for (std::size_t i = 0; i < kRows; ++i) y.at[first + i] = sums[i];
    }
    return y;
  }
};

}  // namespace treesel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
