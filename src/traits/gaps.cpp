#include "traits/gaps.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace treesel {
namespace {

/// The part of a block's row that lies in the gap.
template <class Row>
Row within(const Gap& gap, Row row) {
  return row.subspan(gap.begin, gap.end - gap.begin);
}

/// Hands out consecutive pieces of an array.
template <class T>
std::span<T> take(std::span<T>& rest, std::size_t count) {
  const std::span<T> piece = rest.first(count);
  rest = rest.subspan(count);
  return piece;
}

}  // namespace

void GapFiller::correct_scores(const RowBlock& block, Matrix& scores) {
  conditionals_.clear();
  for (const Gap& gap : block.gaps) {
    for (std::size_t c = 0; c < precisions_.size(); ++c) correct_gap_scores(block, gap, c, scores);
  }
}

void GapFiller::correct_gap_scores(const RowBlock& block, const Gap& gap, std::size_t covariance, Matrix& scores) {
  const Matrix& precision = precisions_[covariance];
  const std::size_t m = gap.traits.size();
  const std::size_t rows = gap.end - gap.begin;
  inverse_.reset(m, m);
  pulls_.reset(m, rows);  // K_m y
  for (std::size_t a = 0; a < m; ++a) {
    for (std::size_t b = 0; b < m; ++b) inverse_(a, b) = precision(gap.traits[a], gap.traits[b]);
    for (std::size_t t = 0; t < precision.rows(); ++t) {
      add_to(pulls_.row(a), within(gap, block.features.row(1 + t)), precision(gap.traits[a], t));
    }
  }
  const double log_volume =
      static_cast<double>(m) * std::log(2 * std::numbers::pi) - invert(inverse_).value_or(kNoValue);
  conditionals_.insert(conditionals_.end(), inverse_.values().begin(), inverse_.values().end());

  const std::size_t size = scores.rows() / precisions_.size() * m * rows;
  conditionals_.resize(conditionals_.size() + size);
  std::span<double> rest = std::span(conditionals_).last(size);
  for (std::size_t i = covariance; i < scores.rows(); i += precisions_.size()) {
    const std::span<const double> h = weights_.row(block.location * scores.rows() + i).subspan(1);
    const std::span<double> score = within(gap, scores.row(i));
    for (double& value : score) value += log_volume / 2;
    for (std::size_t a = 0; a < m; ++a) {
      const std::span<double> means = take(rest, rows);
      for (std::size_t j = 0; j < rows; ++j) {
        for (std::size_t b = 0; b < m; ++b) means[j] += inverse_(a, b) * (h[gap.traits[b]] - pulls_(b, j));
        score[j] += means[j] * (h[gap.traits[a]] - pulls_(a, j)) / 2;
      }
    }
  }
}

void GapFiller::correct_sums(const RowBlock& block, const Matrix& memberships, Matrix& sums,
                             std::span<Matrix> products) {
  std::span<const double> rest = conditionals_;
  for (const Gap& gap : block.gaps) {
    const std::size_t m = gap.traits.size();
    const std::size_t rows = gap.end - gap.begin;
    weighted_.resize(rows);
    for (std::size_t c = 0; c < products.size(); ++c) {
      const std::span<const double> covariance = take(rest, m * m);
      pulls_.reset(m, rows);  // The conditional means, weighted by membership.
      for (std::size_t i = c; i < memberships.rows(); i += products.size()) {
        const std::span<const double> t = within(gap, memberships.row(i));
        const std::span<const double> means = take(rest, m * rows);
        const double size = std::accumulate(t.begin(), t.end(), 0.0);
        for (std::size_t a = 0; a < m; ++a) {
          double sum = 0;
          for (std::size_t j = 0; j < rows; ++j) {
            weighted_[j] = t[j] * means[a * rows + j];
            pulls_(a, j) += weighted_[j];
            sum += weighted_[j];
          }
          sums(block.location * memberships.rows() + i, 1 + gap.traits[a]) += sum;
          for (std::size_t b = 0; b <= a; ++b) {
            const double product = dot(weighted_, means.subspan(b * rows)) + size * covariance[a * m + b];
            products[c](gap.traits[a], gap.traits[b]) += a == b ? product : 2 * product;
          }
        }
      }
      for (std::size_t a = 0; a < m; ++a) {
        for (std::size_t t = 0; t < products[c].rows(); ++t) {
          products[c](gap.traits[a], t) += 2 * dot(pulls_.row(a), within(gap, block.features.row(1 + t)));
        }
      }
    }
  }
}

}  // namespace treesel
