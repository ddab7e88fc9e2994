#include "treesel/score/rule.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace treesel {

std::vector<TaxonId> Grouping::labelled_taxa() const {
  std::vector<TaxonId> ids;
  if (std::ranges::count(labels, kNoLabel) == 0) return ids;
  TaxonId next = 0;
  for (const Label label : labels) ids.push_back(label == kNoLabel ? kNoTaxon : next++);
  return ids;
}

std::vector<std::string> names_of(std::span<const Grouping> groupings) {
  std::vector<std::string> names(groupings.size());
  std::ranges::transform(groupings, names.begin(), &Grouping::name);
  return names;
}

std::string column_name(std::size_t k) { return fmt::format("k{}", k); }

}  // namespace treesel
