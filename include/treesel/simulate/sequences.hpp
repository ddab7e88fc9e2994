#pragma once

#include <cstddef>

#include "treesel/core/random.hpp"
#include "treesel/likelihood/model.hpp"
#include "treesel/seq/alignment.hpp"
#include "treesel/tree/tree.hpp"

namespace treesel {

struct SequenceDesign {
  std::size_t sites = 1;

  /// The sites are cut into this many loci of equal length, at most one per site, with lognormal rates of mean 1.
  std::size_t loci = 1;

  /// The share of the cells that become gaps. Taxa lose from nothing to twice this share, but never everything: both
  /// ends of the sequence if there is one locus, else whole loci.
  double missing = 0;
};

/// Evolves a sequence for each of `taxa` along `tree`, none of whose branch lengths may be negative. The residues
/// that are not gaps do not depend on `design.missing`.
Alignment simulate_sequences(const Tree& tree, Taxa taxa, const Model& model, const SequenceDesign& design,
                             const Random& random);

}  // namespace treesel
