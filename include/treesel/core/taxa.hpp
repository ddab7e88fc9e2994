#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace treesel {

using TaxonId = std::uint32_t;
inline constexpr TaxonId kNoTaxon = std::numeric_limits<TaxonId>::max();

/// Distinct names in the user's spelling, numbered from 0 in the order in which they were added.
class Taxa {
 public:
  /// The new taxon's id, or nothing if the name is taken.
  std::optional<TaxonId> add(std::string_view name);
  std::optional<TaxonId> find(std::string_view name) const {
    const TaxonId taxon = id_of(name);
    return taxon == kNoTaxon ? std::nullopt : std::optional(taxon);
  }

  std::size_t size() const { return names_.size(); }
  const std::string& name(TaxonId taxon) const { return names_[taxon]; }
  std::span<const std::string> names() const { return names_; }

  /// The taxa `kept`, numbered in that order.
  Taxa subset(std::span<const TaxonId> kept) const;

 private:
  struct Slot {
    std::uint32_t hash = 0;
    TaxonId taxon = kNoTaxon;
  };

  /// The slot that holds `name`, or the free one where it belongs.
  std::size_t slot_of(std::string_view name, std::uint32_t hash) const;
  TaxonId id_of(std::string_view name) const;
  void grow();

  std::vector<std::string> names_;
  std::vector<Slot> slots_;  ///< Open addressing: a power of two of them, at most a quarter in use.
};

}  // namespace treesel
