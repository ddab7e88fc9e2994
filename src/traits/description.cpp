#include "treesel/traits/description.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "treesel/core/parallel.hpp"
#include "treesel/traits/factor.hpp"

namespace treesel {
namespace {

constexpr std::size_t kScoredVariables = 3;

/// A variance within the groups, in z-scores and given the earlier traits, that is only rounding error.
constexpr double kLeastPivot = 1e-10;

/// A one-way analysis of variance of the z-scores.
struct Manova {
  std::vector<double> sizes;
  Matrix means;
  Matrix between;    ///< The scatter of the means.
  Matrix pooled;     ///< The covariance within the classes.
  Matrix precision;  ///< Its inverse.
  double rows = 0;
  double classes = 0;  ///< Those that have rows.
};

/// Sums over rows that have every continuous trait, by class.
struct ClassSums {
  std::vector<double> sizes;
  Matrix sums;
  Matrix products;

  ClassSums(std::size_t classes, std::size_t traits)
      : sizes(classes), sums(classes, traits), products(traits, traits) {}

  void add_row(std::size_t k, std::span<const double> z) {
    ++sizes[k];
    add_to(sums.row(k), z);
    add_outer_product(products, z);
  }

  void add(const ClassSums& more) {
    add_to(sizes, more.sizes);
    add_to(sums.values(), more.sums.values());
    add_to(products.values(), more.products.values());
  }
};

/// Returns nothing unless there are two classes and a regular covariance within them.
std::optional<Manova> analyse(const ClassSums& sums) {
  const std::size_t p = sums.products.rows();
  Manova manova{sums.sizes, Matrix(sums.sizes.size(), p), Matrix(p, p), sums.products, {}};
  manova.rows = std::accumulate(sums.sizes.begin(), sums.sizes.end(), 0.0);
  std::vector<double> centre(p);
  for (std::size_t k = 0; k < sums.sizes.size(); ++k) {
    if (sums.sizes[k] == 0) continue;
    ++manova.classes;
    add_to(centre, sums.sums.row(k), 1 / manova.rows);
    add_to(manova.means.row(k), sums.sums.row(k), 1 / sums.sizes[k]);
    add_outer_product(manova.between, manova.means.row(k), sums.sizes[k]);
  }
  if (p == 0 || manova.classes < 2 || manova.rows - manova.classes < static_cast<double>(p)) return std::nullopt;
  add_to(manova.pooled.values(), manova.between.values(), -1);
  add_outer_product(manova.between, centre, -manova.rows);
  manova.pooled = scaled(std::move(manova.pooled), 1 / (manova.rows - manova.classes));
  manova.precision = manova.pooled;
  if (!invert(manova.precision, kLeastPivot)) return std::nullopt;
  return manova;
}

/// The eigenvalues are those of the scatter between the classes over that within them.
std::vector<Eigenpair> discriminants(const Manova& manova) {
  std::vector<Eigenpair> pairs = generalised_eigenpairs(manova.between, manova.pooled);
  pairs.resize(std::min(pairs.size(), static_cast<std::size_t>(manova.classes) - 1));
  for (Eigenpair& pair : pairs) pair.value = std::max(pair.value, 0.0) / (manova.rows - manova.classes);
  return pairs;
}

double canonical_correlation(const ClassSums& by_cell) {
  const std::optional<Manova> manova = analyse(by_cell);
  if (!manova) return kNoValue;
  const double lambda = discriminants(*manova).front().value;
  return std::sqrt(lambda / (1 + lambda));
}

std::vector<CanonicalVariable> canonical_variables(const Manova& manova, std::span<const Spread> spreads) {
  const std::vector<Eigenpair> pairs = discriminants(manova);
  double total = 0;
  for (const Eigenpair& pair : pairs) total += pair.value;
  std::vector<CanonicalVariable> variables;
  for (const Eigenpair& pair : pairs) {
    CanonicalVariable variable{pair.value, pair.value / total, {}, {}};
    for (std::size_t t = 0; t < spreads.size(); ++t) {
      variable.coefficients.push_back(pair.vector[t] / spreads[t].deviation);
      variable.correlations.push_back(dot(manova.pooled.row(t), pair.vector) / std::sqrt(manova.pooled(t, t)));
    }
    const auto [low, high] = std::minmax_element(variable.coefficients.begin(), variable.coefficients.end());
    if (-*low > *high) {
      for (double& value : variable.coefficients) value = -value;
      for (double& value : variable.correlations) value = -value;
    }
    variables.push_back(std::move(variable));
  }
  return variables;
}

Wilks wilks_lambda(const Manova& manova, std::span<const CanonicalVariable> variables) {
  Wilks wilks{.lambda = 1};
  for (const CanonicalVariable& variable : variables) wilks.lambda /= 1 + variable.eigenvalue;
  const auto p = static_cast<double>(manova.pooled.rows());
  const double h = manova.classes - 1;
  const double r = p * p + h * h > 5 ? std::sqrt((p * p * h * h - 4) / (p * p + h * h - 5)) : 1;
  wilks.df1 = p * h;
  wilks.df2 = r * (manova.rows - 1 - (p + manova.classes) / 2) - p * h / 2 + 1;
  wilks.f = (std::pow(wilks.lambda, -1 / r) - 1) * wilks.df2 / wilks.df1;
  return wilks;
}

Matrix canonical_scores(const TraitTable& table, std::span<const Level> labels, std::span<const Spread> spreads,
                        const Description& description) {
  Matrix scores(table.rows(), std::min(kScoredVariables, description.canonical.size()));
  parallel_for(table.rows(), grain_for(spreads.size() * scores.columns()), [&](std::size_t row) {
    for (std::size_t t = 0; t < spreads.size(); ++t) {
      double value = table.continuous[t].values[row];
      if (std::isnan(value)) value = description.groups[labels[row]].spreads[t].mean;
      if (std::isnan(value)) continue;
      for (std::size_t v = 0; v < scores.columns(); ++v) {
        scores(row, v) += description.canonical[v].coefficients[t] * (value - spreads[t].mean);
      }
    }
  });
  return scores;
}

/// `classes` at or past `count` are not counted.
std::vector<double> frequencies_of(std::span<const Level> classes, std::size_t count, std::span<const RowId> rows) {
  std::vector<double> frequencies(count);
  for (const RowId row : rows) {
    if (classes[row] < count) ++frequencies[classes[row]];
  }
  const double total = std::accumulate(frequencies.begin(), frequencies.end(), 0.0);
  for (double& frequency : frequencies) frequency /= total;
  return frequencies;
}

/// What is gathered from one group's rows.
struct GroupSurvey {
  GroupProfile profile;
  std::vector<double> cell_frequencies;
  ClassSums by_cell;  ///< Of the rows that have every trait.
  ClassSums others;   ///< Of those that have every continuous trait and no cell, in one class.
};

void survey_group(const TraitTable& table, std::span<const Spread> spreads, const Factor& joint,
                  const std::vector<RowId>& rows, GroupSurvey& survey) {
  survey.profile.size = rows.size();
  survey.profile.spreads = spreads_of(table.continuous, rows);
  for (const CategoricalTrait& trait : table.categorical) {
    survey.profile.frequencies.push_back(frequencies_of(trait.values, trait.levels.size(), rows));
  }
  survey.cell_frequencies = frequencies_of(joint.classes, joint.cell_count(), rows);
  std::vector<double> z(spreads.size());
  for (const RowId row : complete_rows(table.continuous, rows)) {
    for (std::size_t t = 0; t < z.size(); ++t) z[t] = spreads[t].z_score(table.continuous[t].values[row]);
    if (joint.classes[row] < joint.cell_count()) {
      survey.by_cell.add_row(joint.classes[row], z);
    } else {
      survey.others.add_row(0, z);
    }
  }
  survey.profile.can_r = canonical_correlation(survey.by_cell);
}

ClassSums sums_by_group(std::span<const GroupSurvey> surveys, std::size_t traits) {
  ClassSums by_group(surveys.size(), traits);
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    for (const ClassSums* part : {&surveys[i].by_cell, &surveys[i].others}) {
      add_to(by_group.products.values(), part->products.values());
      for (std::size_t k = 0; k < part->sizes.size(); ++k) {
        by_group.sizes[i] += part->sizes[k];
        add_to(by_group.sums.row(i), part->sums.row(k));
      }
    }
  }
  return by_group;
}

double bhattacharyya(std::span<const double> a, std::span<const double> b) {
  double sum = a.empty() ? kNoValue : 0;
  for (std::size_t s = 0; s < a.size(); ++s) sum += std::sqrt(a[s] * b[s]);
  return std::min(sum, 1.0);
}

/// A kind of trait that the table lacks adds nothing to the mixed distance.
void measure_distances(const TraitTable& table, std::span<const GroupSurvey> surveys,
                       const std::optional<Manova>& manova, Description& description) {
  description.mahalanobis = description.discrete = description.mixed = Matrix(surveys.size(), surveys.size());
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    for (std::size_t k = 0; k < surveys.size(); ++k) {
      if (i == k) continue;
      const bool measured = manova && manova->sizes[i] > 0 && manova->sizes[k] > 0;
      const double d2 =
          measured ? squared_distance(manova->precision, manova->means.row(i), manova->means.row(k)) : kNoValue;
      const double overlap = bhattacharyya(surveys[i].cell_frequencies, surveys[k].cell_frequencies);
      const double affinity =
          (table.categorical.empty() ? 1 : overlap) * (table.continuous.empty() ? 1 : std::exp(-d2 / 8));
      description.mahalanobis(i, k) = d2;
      description.discrete(i, k) = 1 - overlap;
      description.mixed(i, k) = std::sqrt(2 - 2 * affinity);
    }
  }
}

}  // namespace

Description describe_groups(const TraitTable& table, std::span<const Level> labels, std::size_t groups) {
  const std::size_t p = table.continuous.size();
  const std::vector<Spread> spreads = spreads_of(table.continuous, all_rows(table.rows()));
  const Factor joint = table.categorical.empty() ? Factor{{}, {}, std::vector(table.rows(), kNoLevel)}
                                                 : classify_rows(table.categorical);
  std::vector<std::vector<RowId>> members(groups);
  for (RowId row = 0; row < labels.size(); ++row) members[labels[row]].push_back(row);
  ClassSums by_cell(joint.cell_count(), p);
  std::vector<GroupSurvey> surveys(groups, {{}, {}, by_cell, ClassSums(1, p)});
  parallel_for(groups, 1, [&](std::size_t i) { survey_group(table, spreads, joint, members[i], surveys[i]); });

  Description description;
  ContinuousTrait can_r_within;
  for (const GroupSurvey& survey : surveys) {
    description.groups.push_back(survey.profile);
    can_r_within.values.push_back(survey.profile.can_r);
    by_cell.add(survey.by_cell);
  }
  description.can_r = canonical_correlation(by_cell);
  description.mean_can_r_within = spread_of(can_r_within, all_rows(groups)).mean;

  const ClassSums by_group = sums_by_group(surveys, p);
  description.complete_rows =
      static_cast<std::size_t>(std::accumulate(by_group.sizes.begin(), by_group.sizes.end(), 0.0));
  const std::optional<Manova> manova = analyse(by_group);
  measure_distances(table, surveys, manova, description);
  if (manova) {
    description.canonical = canonical_variables(*manova, spreads);
    description.wilks = wilks_lambda(*manova, description.canonical);
  }
  description.scores = canonical_scores(table, labels, spreads, description);
  return description;
}

}  // namespace treesel
