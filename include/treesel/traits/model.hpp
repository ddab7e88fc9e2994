// The mixture models of Franco & Crossa (2002). For a row in cell s with continuous traits y, group i has density
//
//     gm    a_i N(y; mu_i, S_i)
//     mlm   a_i p_is N(y; mu_i, S_i)
//     lm    a_i p_is N(y; mu_is, S_i)
//
// Everything here is in z-scores. A location is a set of rows that share each group's mean: a cell under `lm`, and
// otherwise the whole table.
#pragma once

#include <optional>
#include <vector>

#include "treesel/traits/factor.hpp"
#include "treesel/traits/matrix.hpp"
#include "treesel/traits/trait_table.hpp"

namespace treesel {

enum class ModelKind { mlm, lm, gm };
enum class Covariance { equal, separate };

/// Whether p_is has a value for each combination of levels, or is a product over the categorical traits.
enum class Cells { joint, product };

/// With the two priors and the ridge at zero, the fit is by plain maximum likelihood.
struct ModelSettings {
  ModelKind kind = ModelKind::mlm;
  Covariance covariance = Covariance::equal;
  std::optional<Cells> cells = {};  ///< By default joint, unless the table is too small for its combinations.
  double cell_prior = 1;            ///< A: rows added to each group, spread over the cells as in the whole table.
  double covariance_prior = 1;      ///< V: rows added to each group's own covariance, with the pooled one.
  double ridge = 1e-6;              ///< Added to each variance. If not zero, variances also have `TraitModel`'s floors.
  double tolerance = 1e-6;          ///< EM stops when its objective changes by less than this much per row.
  std::size_t max_iterations = 500;
};

/// A table as a model sees it. The table must outlive it.
struct TraitModel {
  /// Throws `Error` if this kind of model cannot be fitted to the table.
  TraitModel(const TraitTable& traits, const ModelSettings& chosen);

  const TraitTable& table;
  ModelSettings settings;  ///< With `cells` decided.
  std::vector<Spread> spreads;
  std::vector<Factor> factors;  ///< Independent within a group.

  /// The least variance of each trait. A trait that is recorded in steps cannot have a density above 1/step; without
  /// the floor, one group per step would beat any real structure.
  std::vector<double> variance_floors;

  std::size_t traits() const { return spreads.size(); }
  std::size_t covariances(std::size_t groups) const { return settings.covariance == Covariance::equal ? 1 : groups; }
};

struct Parameters {
  std::vector<double> weights;        ///< a_i
  Matrix means;                       ///< Row location * groups + i.
  std::vector<Matrix> covariances;    ///< One for all groups, or one each.
  std::vector<Matrix> probabilities;  ///< For each factor, cells by groups.

  std::size_t groups() const { return weights.size(); }
};

/// Sums over the rows, weighted by membership, with expected values in place of missing ones.
struct Statistics {
  std::size_t groups = 0;
  std::vector<double> sizes;     ///< At location * groups + i.
  Matrix sums;                   ///< Of y, in rows like those of `sizes`.
  std::vector<Matrix> products;  ///< Of y y', for each covariance.
  std::vector<Matrix> counts;    ///< For each factor, cells by groups.
};

/// The parameters under which every group is like the whole table, with uncorrelated traits.
Parameters neutral_parameters(const TraitModel& model, std::size_t groups);

/// The M-step. Returns nothing if a group has emptied.
std::optional<Parameters> maximise(const TraitModel& model, const Statistics& statistics);

/// The term that the cell prior adds to the log-likelihood in the objective of EM.
double log_prior(const TraitModel& model, const Parameters& parameters);

/// The number of free parameters, for BIC. Cells that are empty in a group count too, or BIC splits too much.
std::size_t parameter_count(const TraitModel& model, const Statistics& statistics);

/// The statistics with the two groups joined whose difference adds least to the likelihood. Not for `lm`.
Statistics merge_closest_groups(const TraitModel& model, const Statistics& statistics);

}  // namespace treesel
