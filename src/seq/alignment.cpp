#include "treesel/seq/alignment.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "treesel/core/parallel.hpp"

namespace treesel {

Alignment::Alignment(Taxa taxa, Coding coding, Buffer<Code> codes)
    : taxa_(std::move(taxa)), coding_(std::move(coding)), codes_(std::move(codes)), sites_(codes_.size() / rows()) {}

void Alignment::keep(std::span<const TaxonId> kept) {
  // Row i changes places with row partners[i], in turn.
  std::vector<TaxonId> taxon_at(rows());
  std::iota(taxon_at.begin(), taxon_at.end(), 0);
  if (std::ranges::equal(kept, taxon_at)) return;
  std::vector<TaxonId> place_of = taxon_at;
  std::vector<TaxonId> partners(kept.size());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    partners[i] = place_of[taxon_at[i]] = place_of[kept[i]];
    taxon_at[partners[i]] = taxon_at[i];
  }
  constexpr std::size_t kNarrowest = 4096;
  parallel_ranges(sites_, std::max(kNarrowest, grain_for(kept.size() / 16)), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = 0; i < kept.size(); ++i) {
      Code* own = &codes_[i * sites_];
      if (partners[i] != i) std::swap_ranges(own + begin, own + end, &codes_[partners[i] * sites_ + begin]);
    }
  });
  codes_.resize(kept.size() * sites_);
  taxa_ = taxa_.subset(kept);
}

}  // namespace treesel
