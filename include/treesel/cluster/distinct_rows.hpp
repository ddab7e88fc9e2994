#pragma once

#include <functional>
#include <vector>

#include "treesel/seq/comparer.hpp"

namespace treesel {

/// The rows of an alignment with identical ones merged into items. Items are sorted by content, so nothing that is
/// computed from them depends on the order of the rows.
struct DistinctRows {
  DistinctRows(const Taxa& names, const std::function<std::strong_ordering(TaxonId, TaxonId)>& by_content);

  /// Rows are identical if the comparer's columns do not tell them apart.
  DistinctRows(const Comparer& comparer, const Taxa& names)
      : DistinctRows(names, [&](TaxonId a, TaxonId b) { return comparer.order(a, b); }) {}

  std::size_t size() const { return taxa.size(); }

  std::vector<TaxonId> sorted;         ///< All the taxa, by item and then by name.
  std::vector<TaxonId> taxa;           ///< Per item, the taxon whose name sorts first.
  std::vector<std::uint32_t> copies;   ///< Per item, how many taxa it stands for.
  std::vector<std::uint32_t> item_of;  ///< Per taxon.
};

/// Those of `ks` that are at most `distinct`, with a warning of the rest. It is an error if none is left.
std::vector<std::size_t> supported_ks(std::vector<std::size_t> ks, std::size_t distinct);

}  // namespace treesel
