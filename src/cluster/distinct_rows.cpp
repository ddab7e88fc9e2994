#include "treesel/cluster/distinct_rows.hpp"

#include <algorithm>
#include <numeric>

#include "treesel/core/error.hpp"
#include "treesel/core/log.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/text.hpp"

namespace treesel {

DistinctRows::DistinctRows(const Taxa& names, const std::function<std::strong_ordering(TaxonId, TaxonId)>& by_content)
    : sorted(names.size()), item_of(names.size()) {
  std::iota(sorted.begin(), sorted.end(), 0);
  parallel_sort(sorted, [&](TaxonId a, TaxonId b) {
    const auto order = by_content(a, b);
    return std::is_eq(order) ? names.name(a) < names.name(b) : std::is_lt(order);
  });
  Buffer<bool> is_new(sorted.size());
  parallel_for(sorted.size(), grain_for(20),
               [&](std::size_t i) { is_new[i] = i == 0 || std::is_neq(by_content(sorted[i - 1], sorted[i])); });
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const TaxonId taxon = sorted[i];
    if (is_new[i]) {
      taxa.push_back(taxon);
      copies.push_back(0);
    }
    ++copies.back();
    item_of[taxon] = static_cast<std::uint32_t>(taxa.size() - 1);
  }
}

std::vector<std::size_t> supported_ks(std::vector<std::size_t> ks, std::size_t distinct) {
  const std::size_t smallest = std::ranges::min(ks);
  const bool dropped = std::erase_if(ks, [&](std::size_t k) { return k > distinct; }) > 0;
  const std::string found = counted(distinct, "distinct sequence");
  if (ks.empty()) {
    throw Error("cannot make {} clusters of {}{}", smallest, found, distinct > 1 ? "; give a smaller --k" : "");
  }
  if (dropped) log::warn("left out k above {}: the alignment has {}", distinct, found);
  return ks;
}

}  // namespace treesel
