// Time-reversible substitution models, spelled as IQ-TREE spells them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treesel/seq/alphabet.hpp"

namespace treesel {

/// Numbers of one kind in a model. A term that the model lacks has none.
struct ModelTerm {
  std::vector<double> values = {};
  bool free = false;  ///< Not given in braces, so to be fitted; until then `values` holds ordinary ones.
};

struct ModelSpec {
  std::string matrix;  ///< Such as "GTR" or "LG".
  Alphabet alphabet = Alphabet::dna;
  ModelTerm rates = {};        ///< The transition/transversion ratio, or AC, AG, AT, CG and CT relative to GT.
  ModelTerm frequencies = {};  ///< One per state, in proportion; none for the matrix's own.
  ModelTerm invariant = {};    ///< The share of sites that never change.
  ModelTerm shape = {};        ///< Of the gamma distribution of site rates.
  std::size_t categories = 1;
  bool count_frequencies = false;  ///< +F: `frequencies` are to be counted in the alignment; until then they are equal.
};

/// Reads a model such as "GTR+F+G4" or "HKY{2.5}+F{0.3,0.2,0.2,0.3}+I{0.1}+G4{0.5}". Throws `UsageError`.
ModelSpec parse_model(std::string_view text);

/// GTR+F+G4 or LG+G4.
ModelSpec default_model(Alphabet alphabet);

/// The model with all its numbers in braces, as `parse_model` and IQ-TREE read it.
std::string to_string(const ModelSpec& spec);

/// A model ready for computing. A branch of length 1 has one expected substitution per site, over all sites.
/// Matrices are `states()` square and stored by rows; row i is for changes from state i.
class Model {
 public:
  explicit Model(ModelSpec spec);

  const ModelSpec& spec() const { return spec_; }
  Alphabet alphabet() const { return spec_.alphabet; }
  std::size_t states() const { return frequencies_.size(); }
  std::span<const double> frequencies() const { return frequencies_; }

  /// The share of sites with rate 0. The others are spread evenly over `category_rates()`.
  double invariant_share() const { return spec_.invariant.values.empty() ? 0 : spec_.invariant.values[0]; }
  std::span<const double> category_rates() const { return category_rates_; }

  std::span<const double> rate_matrix() const { return rate_matrix_; }

  /// The probabilities of change over `time`, which is a branch length times a category's rate.
  std::vector<double> transition_probabilities(double time) const;

  /// The rate matrix is the sum over k of `eigenvalues()[k]` times the k-th matrix in `projections()`. The zero
  /// eigenvalue is left out.
  std::span<const double> eigenvalues() const { return eigenvalues_; }
  std::span<const double> projections() const { return projections_; }

 private:
  void decompose();

  ModelSpec spec_;
  std::vector<double> frequencies_;
  std::vector<double> category_rates_;
  std::vector<double> rate_matrix_;
  std::vector<double> eigenvalues_;
  std::vector<double> projections_;
};

}  // namespace treesel
