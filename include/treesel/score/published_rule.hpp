#pragma once

#include "treesel/core/random.hpp"
#include "treesel/score/rule.hpp"

namespace treesel {

enum class Numbering {
  mean,   ///< The mean over all numberings 1 .. k of the groups; over a seeded sample of them above k = 8.
  given,  ///< The groups' own numbers, as in the paper.
};

/// Wang & Hung's misclassification error score. A leaf's value is its group's number, and every node but the root
/// scores the differences among its leaves and the mean of its other children.
class PublishedRule final : public Rule {
 public:
  /// Trees are rooted as written, or on the branch to `outgroup` if that is not empty.
  PublishedRule(std::span<const Grouping> groupings, Numbering numbering, std::vector<TaxonId> outgroup,
                std::uint64_t seed);

  void score(const Tree& tree, std::span<double> scores) const override;

  /// The groups of one column, with the numberings that are averaged over.
  struct Column {
    std::vector<Label> labels;  ///< Per labelled taxon.
    std::vector<TaxonId> new_ids;
    std::size_t numberings;
    std::vector<double> numbers;  ///< Groups by numberings.
    double mean_gap;              ///< Between two groups' numbers over all numberings; 0 for given numbers.
  };

 private:
  std::vector<Column> columns_;
  std::vector<TaxonId> outgroup_;
};

}  // namespace treesel
