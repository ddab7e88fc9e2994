#pragma once

#include <span>
#include <vector>

#include "treesel/tree/tree.hpp"

namespace treesel {

/// A tree in which every subtree that holds none of some chosen taxa has shrunk to one leaf. A character in which all
/// the other taxa share a state takes as many steps on it as on the whole tree.
struct Outline {
  Tree tree;                    ///< Chosen taxon i is renamed i; a shrunk subtree is the taxon after the last.
  std::vector<NodeId> sources;  ///< Per node, the node of the whole tree.
};

/// Makes outlines of one tree, each in time that follows its own size.
class Outliner {
 public:
  explicit Outliner(const Tree& tree);

  Outline operator()(std::span<const TaxonId> chosen);

 private:
  const Tree& tree_;
  std::vector<NodeId> leaf_of_;
  std::vector<TaxonId> marks_;  ///< `kNoTaxon` between calls.
};

}  // namespace treesel
