#include "treesel/traits/ward_mlm.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "treesel/core/error.hpp"
#include "treesel/core/log.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/progress.hpp"
#include "treesel/core/text.hpp"
#include "treesel/traits/em.hpp"
#include "treesel/traits/ward.hpp"

namespace treesel {
namespace {

constexpr std::size_t kUsualMostGroups = 10;

/// The search for a fixed number of groups comes down from this many more.
constexpr std::size_t kHeadroom = 5;

/// Near g = n - p the covariance is almost singular and the likelihood soars whatever the data, so the default range
/// leaves each group this many of those degrees of freedom.
constexpr std::size_t kRowsPerDefaultGroup = 3;

constexpr std::size_t kShownHeights = 20;

/// The best fit for each number of groups, at that index.
using Fits = std::vector<std::optional<MixtureFit>>;

/// With more groups than n - p, the pooled covariance is singular.
std::size_t most_groups(const TraitModel& model, std::size_t rows) {
  return std::min(kMaxTraitGroups, rows - std::min(rows, model.traits()));
}

[[noreturn]] void refuse_group_count(const TraitModel& model, std::size_t rows, std::size_t groups) {
  if (groups > kMaxTraitGroups) throw Error("{} groups are past the limit of {}", groups, kMaxTraitGroups);
  throw Error("{} with {} can have at most {}, not {}; ask for fewer groups, or --exclude some traits",
              counted(rows, "row"), counted(model.traits(), "continuous trait"),
              counted(most_groups(model, rows), "group"), groups);
}

std::vector<std::size_t> usable_counts(const TraitModel& model, std::size_t rows, std::vector<std::size_t> counts) {
  const std::size_t most = most_groups(model, rows);
  if (counts.empty()) {
    counts.resize(most < 2 ? 1 : std::clamp<std::size_t>(most / kRowsPerDefaultGroup, 2, kUsualMostGroups));
    std::iota(counts.begin(), counts.end(), 1);
  }
  if (counts.front() > most) refuse_group_count(model, rows, counts.front());
  if (std::erase_if(counts, [&](std::size_t count) { return count > most; }) > 0) {
    log::warn("this table can have at most {}; larger values of --g are left out", counted(most, "group"));
  }
  return counts;
}

std::vector<RowId> sample_rows(std::size_t rows, const SearchSettings& search) {
  std::vector<RowId> sample = all_rows(rows);
  if (rows <= search.sample) return sample;
  Random(search.seed).shuffle(sample);
  sample.resize(search.sample);
  std::sort(sample.begin(), sample.end());
  return sample;
}

/// The first is on Gower's distances.
std::vector<std::vector<Merge>> build_hierarchies(const TraitModel& model, std::span<const RowId> sample,
                                                  bool gower_only) {
  const TraitTable& table = model.table;
  const auto categorical = std::span(table.categorical).first(model.factors.empty() ? 0 : table.categorical.size());
  std::vector<std::vector<Merge>> hierarchies(gower_only || table.continuous.empty() ? 1 : 2);
  parallel_for(hierarchies.size(), 1, [&](std::size_t h) {
    hierarchies[h] = ward_merges(h == 0 ? gower_distances(table.continuous, categorical, sample)
                                        : squared_z_distances(table.continuous, sample));
  });
  return hierarchies;
}

void keep_better(std::optional<MixtureFit>& best, std::optional<MixtureFit> rival) {
  if (rival && (!best || rival->objective > best->objective)) best = std::move(rival);
}

Fits fit_cuts(const ModelRows& rows, std::span<const RowId> sample, std::span<const std::vector<Merge>> hierarchies,
              std::size_t most) {
  Fits tried(most * hierarchies.size());
  Progress progress("fitting Ward's groups", tried.size());
  parallel_for(tried.size(), 1, [&](std::size_t task) {
    const std::size_t groups = 1 + task % most;
    const std::vector<Level> cut = cut_hierarchy(hierarchies[task / most], groups);
    std::vector<Level> labels(rows.model.table.rows());
    for (std::size_t i = 0; i < sample.size(); ++i) labels[sample[i]] = cut[i];
    tried[task] = run_em(rows, parameters_of_groups(rows, labels, groups));
    progress.advance();
  });
  Fits best(most + 1);
  for (std::size_t task = 0; task < tried.size(); ++task) keep_better(best[1 + task % most], std::move(tried[task]));
  return best;
}

/// Starts each fit again from the one above it, which has usually found every real group and split a few.
void descend(const ModelRows& rows, Fits& fits) {
  Progress progress("merging groups", fits.size() - 2);
  for (std::size_t groups = fits.size() - 2; groups > 1; --groups) {
    if (const std::optional<MixtureFit>& above = fits[groups + 1]) {
      const Statistics merged = merge_closest_groups(rows.model, above->expectation.statistics);
      keep_better(fits[groups], run_em(rows, maximise(rows.model, merged)));
    }
    progress.advance();
  }
}

/// Carries the fits with these numbers of groups on to `rows`.
void refit(const ModelRows& rows, std::span<const std::size_t> counts, Fits& fits) {
  Progress progress("fitting all rows", counts.size());
  parallel_for(counts.size(), 1, [&](std::size_t c) {
    std::optional<MixtureFit>& fit = fits[counts[c]];
    if (fit) fit = run_em(rows, std::move(fit->parameters));
    progress.advance();
  });
}

ProfilePoint profile_point(const TraitModel& model, const Fits& fits, std::size_t groups) {
  const std::optional<MixtureFit>& fit = fits[groups];
  if (!fit) return {.groups = groups};
  const std::size_t parameters = parameter_count(model, fit->expectation.statistics);
  const double log_likelihood = fit->expectation.log_likelihood;
  const double bic = static_cast<double>(parameters) * std::log(model.table.rows()) - 2 * log_likelihood;
  const std::optional<MixtureFit>& below = fits[groups - 1];
  return {.groups = groups,
          .parameters = parameters,
          .log_likelihood = log_likelihood,
          .jump = below ? log_likelihood - below->expectation.log_likelihood : kNoValue,
          .bic = bic,
          .icl = bic - 2 * fit->expectation.log_certainty,
          .iterations = fit->iterations,
          .converged = fit->converged};
}

/// Puts each row in its likeliest group, and numbers the groups in order of appearance.
void assign_rows(TraitGroups& result) {
  Matrix& memberships = result.memberships;
  std::vector<std::size_t> order;
  const auto number_of = [&](std::size_t group) {
    const auto number = static_cast<Level>(std::find(order.begin(), order.end(), group) - order.begin());
    if (number == order.size()) order.push_back(group);
    return number;
  };
  for (std::size_t row = 0; row < memberships.rows(); ++row) {
    const std::span<const double> t = memberships.row(row);
    result.labels.push_back(number_of(static_cast<std::size_t>(std::max_element(t.begin(), t.end()) - t.begin())));
  }
  for (std::size_t group = 0; group < memberships.columns(); ++group) {
    number_of(group);
    result.names.push_back(std::to_string(group + 1));
  }
  std::vector<double> old(order.size());
  for (std::size_t row = 0; row < memberships.rows(); ++row) {
    std::copy_n(memberships.row(row).begin(), old.size(), old.begin());
    for (std::size_t i = 0; i < order.size(); ++i) memberships(row, i) = old[order[i]];
  }
}

/// Chooses among the fits to all the rows.
TraitGroups choose_fit(const ModelRows& rows, const Fits& fits, std::span<const std::size_t> counts,
                       GroupCriterion criterion) {
  TraitGroups result;
  result.settings = rows.model.settings;
  for (const std::size_t groups : counts) result.profile.push_back(profile_point(rows.model, fits, groups));
  std::optional<std::size_t> best = best_group_count(result.profile, criterion);
  if (!best) best = best_group_count(result.profile, GroupCriterion::bic);
  if (!best) {
    throw Error(
        "no fit with g = {}: a group emptied or a covariance became singular; ask for fewer groups, use "
        "--covariance equal, or leave --ridge at its default",
        fmt::join(counts, ", "));
  }
  result.chosen = profile_point(rows.model, fits, *best);
  result.memberships = memberships_of(rows, fits[*best].value().parameters);
  if (!result.chosen.converged) {
    log::warn("EM had not converged for g = {} after {} iterations; raise --max-iterations", *best,
              result.chosen.iterations);
  }
  return result;
}

/// `counts`, and one less than each if their jumps in likelihood are to be compared.
std::vector<std::size_t> with_predecessors(std::span<const std::size_t> counts) {
  std::vector<std::size_t> all;
  for (const std::size_t count : counts) {
    if (counts.size() > 1 && count > 1 && (all.empty() || all.back() != count - 1)) all.push_back(count - 1);
    all.push_back(count);
  }
  return all;
}

}  // namespace

std::optional<std::size_t> best_group_count(std::span<const ProfilePoint> profile, GroupCriterion criterion) {
  std::optional<std::size_t> best;
  double least = std::numeric_limits<double>::infinity();
  for (const ProfilePoint& point : profile) {
    const double cost = criterion == GroupCriterion::bic   ? point.bic
                        : criterion == GroupCriterion::icl ? point.icl
                                                           : -point.jump;
    if (cost < least) {
      least = cost;
      best = point.groups;
    }
  }
  return best;
}

TraitGroups ward_mlm(const TraitTable& table, const ModelSettings& settings, const SearchSettings& search) {
  const TraitModel model(table, settings);
  const std::vector<RowId> sample = sample_rows(table.rows(), search);
  const std::vector<std::size_t> counts = usable_counts(model, sample.size(), search.group_counts);
  const std::size_t top = std::max(kUsualMostGroups, counts.back() + (counts.size() == 1 ? kHeadroom : 0));

  log::debug("Ward's method on {}", counted(sample.size(), "row"));
  const std::vector<std::vector<Merge>> hierarchies = build_hierarchies(model, sample, search.gower_start_only);
  const ModelRows searched(model, sample);
  Fits fits = fit_cuts(searched, sample, hierarchies,
                       search.gower_start_only ? counts.back() : std::min(top, most_groups(model, sample.size())));
  if (!search.gower_start_only) descend(searched, fits);

  const std::vector<std::size_t> needed = with_predecessors(counts);
  for (std::size_t groups = 0; groups < fits.size(); ++groups) {
    if (!std::binary_search(needed.begin(), needed.end(), groups)) fits[groups].reset();
  }
  log::debug("EM on {}", counted(table.rows(), "row"));
  const ModelRows rows(model, all_rows(table.rows()), settings.kind == ModelKind::lm);
  if (sample.size() < table.rows() || settings.kind == ModelKind::lm) refit(rows, needed, fits);

  TraitGroups result = choose_fit(rows, fits, counts, search.criterion);
  if (counts.size() > 1 && result.chosen.groups == counts.back()) {
    const bool has_room = (counts.back() + 1) * kRowsPerDefaultGroup + model.traits() <= table.rows();
    log::warn("the best number of groups is the largest tried, {}; {}", counts.back(),
              has_room ? "a wider --g may find more" : "the table is too small to choose it reliably");
  }
  assign_rows(result);
  result.searched_rows = sample.size();
  const std::vector<Merge>& merges = hierarchies.front();
  result.mojena = mojena_groups(merges);
  for (std::size_t i = 1; i <= std::min(kShownHeights, merges.size()); ++i) {
    result.ward_heights.push_back(merges[merges.size() - i].height);
  }
  return result;
}

TraitGroups fit_given_groups(const TraitTable& table, const ModelSettings& settings, const CategoricalTrait& given,
                             bool fixed) {
  const TraitModel model(table, settings);
  const std::size_t groups = given.levels.size();
  if (groups > most_groups(model, table.rows())) refuse_group_count(model, table.rows(), groups);
  const ModelRows rows(model, all_rows(table.rows()), settings.kind == ModelKind::lm);
  Fits fits(groups + 1);
  fits[groups] = run_em(rows, parameters_of_groups(rows, given.values, groups),
                        std::span(given.values).first(fixed ? table.rows() : 0));
  TraitGroups result = choose_fit(rows, fits, {&groups, 1}, GroupCriterion::bic);
  result.searched_rows = table.rows();
  if (fixed) {
    result.names = given.levels;
    result.labels = given.values;
  } else {
    assign_rows(result);
  }
  return result;
}

}  // namespace treesel
