#include <algorithm>
#include <cmath>

#include "treesel/core/error.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/text.hpp"
#include "treesel/traits/matrix.hpp"
#include "treesel/traits/read_traits.hpp"

namespace treesel {
namespace {

/// A trait is linear in the earlier ones if they leave less than this share of its variance.
constexpr double kLeastOwnVariance = 1e-8;

template <class T>
void keep_rows(std::vector<T>& values, std::span<const RowId> rows) {
  std::vector<T> kept;
  kept.reserve(rows.size());
  for (const RowId row : rows) kept.push_back(std::move(values[row]));
  values = std::move(kept);
}

void keep_rows(CategoricalTrait& trait, std::span<const RowId> rows) {
  keep_rows(trait.values, rows);
  std::vector<Level> renumbered(trait.levels.size(), kNoLevel);
  for (const Level level : trait.values) {
    if (level != kNoLevel) renumbered[level] = 0;
  }
  std::vector<std::string> used;
  for (std::size_t level = 0; level < renumbered.size(); ++level) {
    if (renumbered[level] == kNoLevel) continue;
    renumbered[level] = static_cast<Level>(used.size());
    used.push_back(trait.levels[level]);
  }
  trait.levels = std::move(used);
  for (Level& level : trait.values) {
    if (level != kNoLevel) level = renumbered[level];
  }
}

/// Why a row cannot be used, or nothing.
std::string_view row_fault(const TraitData& data, RowId row, bool complete_only) {
  std::size_t missing = 0;
  for (const ContinuousTrait& trait : data.table.continuous) missing += std::isnan(trait.values[row]) ? 1 : 0;
  for (const CategoricalTrait& trait : data.table.categorical) missing += trait.values[row] == kNoLevel ? 1 : 0;
  if (missing == data.table.continuous.size() + data.table.categorical.size()) return "with no trait values";
  if (missing > 0 && complete_only) return "with missing values";
  if (data.given_groups && data.given_groups->values[row] == kNoLevel) return "with no given group";
  return {};
}

/// Returns whether it dropped any.
bool drop_rows(TraitData& data, bool complete_only) {
  TraitTable& table = data.table;
  std::vector<RowId> kept = all_rows(table.rows());
  const auto dropped = std::erase_if(kept, [&](RowId row) {
    const std::string_view fault = row_fault(data, row, complete_only);
    if (!fault.empty()) note_dropped(data.dropped_rows, fault, table.taxa[row]);
    return !fault.empty();
  });
  if (dropped == 0) return false;
  keep_rows(table.taxa, kept);
  for (ContinuousTrait& trait : table.continuous) keep_rows(trait.values, kept);
  for (CategoricalTrait& trait : table.categorical) keep_rows(trait, kept);
  if (data.given_groups) keep_rows(*data.given_groups, kept);
  return true;
}

void drop_constant_traits(TraitData& data) {
  const auto drop_if_constant = [&](const std::string& name, std::size_t values) {
    if (values < 2) note_dropped(data.dropped_columns, values == 0 ? "with no values" : "with only one value", name);
    return values < 2;
  };
  std::erase_if(data.table.continuous, [&](const ContinuousTrait& trait) {
    const auto& values = trait.values;
    const auto first = std::find_if_not(values.begin(), values.end(), [](double value) { return std::isnan(value); });
    const bool varies =
        std::any_of(first, values.end(), [&](double value) { return std::islessgreater(value, *first); });
    return drop_if_constant(trait.name, varies ? 2 : first != values.end() ? 1 : 0);
  });
  std::erase_if(data.table.categorical,
                [&](const CategoricalTrait& trait) { return drop_if_constant(trait.name, trait.levels.size()); });
}

void check_size(const TraitTable& table, const Place& place) {
  const std::size_t p = table.continuous.size();
  if (table.rows() < 2) throw Error(place, "{} to cluster; at least 2 are needed", counted(table.rows(), "usable row"));
  if (p + table.categorical.size() == 0) throw Error(place, "no column holds a trait that varies between the rows");
  if (p > kMaxContinuousTraits) {
    throw Error(place, "{} continuous traits are past the limit of {}; cluster their principal components", p,
                kMaxContinuousTraits);
  }
  if (table.rows() <= p) {
    throw Error(place, "{} cannot give the covariance of {}; --exclude some, or check that each row is a taxon",
                counted(table.rows(), "row"), counted(p, "continuous trait"));
  }
}

/// A trait that is constant on these rows is uncorrelated with the rest.
Matrix correlations_of(std::span<const ContinuousTrait> traits, std::span<const RowId> rows) {
  const std::vector<Spread> spreads = spreads_of(traits, rows);
  Matrix correlations(traits.size(), traits.size());
  parallel_for(traits.size(), grain_for(traits.size() * rows.size()), [&](std::size_t a) {
    correlations(a, a) = 1;
    for (std::size_t b = 0; b < a; ++b) {
      double sum = 0;
      for (const RowId row : rows) {
        sum += (traits[a].values[row] - spreads[a].mean) * (traits[b].values[row] - spreads[b].mean);
      }
      const double r = sum / spreads[a].deviation / spreads[b].deviation / static_cast<double>(rows.size() - 1);
      if (std::isfinite(r)) correlations(a, b) = r;
    }
  });
  return correlations;
}

void drop_dependent_traits(TraitData& data) {
  std::vector<ContinuousTrait>& traits = data.table.continuous;
  const std::vector<RowId> rows = complete_rows(traits, all_rows(data.table.rows()));
  if (rows.size() <= traits.size()) return;  // So few rows make any traits dependent.
  const Matrix factor = cholesky(correlations_of(traits, rows), kLeastOwnVariance);
  std::vector<ContinuousTrait> kept;
  for (std::size_t t = 0; t < traits.size(); ++t) {
    if (factor(t, t) > 0) {
      kept.push_back(std::move(traits[t]));
    } else {
      note_dropped(data.dropped_columns, "that earlier columns determine linearly", traits[t].name);
    }
  }
  traits = std::move(kept);
}

}  // namespace

void note_dropped(std::vector<Dropped>& dropped, std::string_view reason, std::string name) {
  auto same = std::find_if(dropped.begin(), dropped.end(), [&](const Dropped& some) { return some.reason == reason; });
  if (same == dropped.end()) same = dropped.insert(same, {std::string(reason), {}});
  same->names.push_back(std::move(name));
}

void drop_unusable(TraitData& data, bool complete_rows, std::string_view source) {
  const TraitTable& table = data.table;
  // Dropping rows can leave a trait constant, and dropping that trait can leave a row empty.
  do {
    drop_constant_traits(data);
  } while (table.continuous.size() + table.categorical.size() > 0 && drop_rows(data, complete_rows));
  check_size(table, {source});
  drop_dependent_traits(data);
}

}  // namespace treesel
