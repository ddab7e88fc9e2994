#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace treesel {

using TaxonId = std::uint32_t;
inline constexpr TaxonId kNoTaxon = std::numeric_limits<TaxonId>::max();

/// Distinct names in the user's spelling, numbered from 0 in the order in which they were added.
class Taxa {
 public:
  /// The new taxon's id, or nothing if the name is taken.
  std::optional<TaxonId> add(std::string_view name);
  std::optional<TaxonId> find(std::string_view name) const;

  std::size_t size() const { return names_.size(); }
  const std::string& name(TaxonId taxon) const { return names_[taxon]; }
  std::span<const std::string> names() const { return names_; }

  /// The taxa `kept`, numbered in that order.
  Taxa subset(std::span<const TaxonId> kept) const;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::vector<std::string> names_;
  std::unordered_map<std::string, TaxonId, Hash, std::equal_to<>> ids_;
};

}  // namespace treesel
