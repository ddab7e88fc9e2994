// Matching names across files, although the programs that wrote the files respell them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treesel/core/taxa.hpp"

namespace treesel {

struct NameMatch {
  std::vector<TaxonId> taxa;  ///< For each name its taxon, or `kNoTaxon`. No taxon appears twice.
  std::string note;           ///< A line that counts the names that were not spelled exactly; empty if none.
};

/// Matches distinct names exactly, then those left by each known respelling wherever it is one to one.
NameMatch match_names(std::span<const std::string> names, const Taxa& taxa);

/// The taxon that `name` means. If there is none, the `Error` starts with `what` and gives the nearest name.
TaxonId find_taxon(const Taxa& taxa, std::string_view name, std::string_view what);

/// The names that one side of a match has and the other lacks.
struct Unmatched {
  std::string_view side;  ///< Such as "the tree".
  std::vector<std::string> names;
};

/// The names that `matches` gives no taxon, and the taxa that it gives to no name.
std::pair<Unmatched, Unmatched> unmatched(std::span<const std::string> names, std::string_view names_side,
                                          const Taxa& taxa, std::string_view taxa_side,
                                          std::span<const TaxonId> matches);

/// Indented lines that list both sides and the near misses between them. Each starts with a newline.
std::string describe_mismatch(const Unmatched& first, const Unmatched& second);

}  // namespace treesel
