#include "treesel/core/taxa.hpp"

namespace treesel {

std::optional<TaxonId> Taxa::add(std::string_view name) {
  const auto taxon = static_cast<TaxonId>(size());
  if (!ids_.emplace(name, taxon).second) return std::nullopt;
  names_.emplace_back(name);
  return taxon;
}

std::optional<TaxonId> Taxa::find(std::string_view name) const {
  const auto found = ids_.find(name);
  if (found == ids_.end()) return std::nullopt;
  return found->second;
}

Taxa Taxa::subset(std::span<const TaxonId> kept) const {
  Taxa result;
  for (const TaxonId taxon : kept) result.add(name(taxon));
  return result;
}

}  // namespace treesel
