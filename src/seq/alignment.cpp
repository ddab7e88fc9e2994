#include "treesel/seq/alignment.hpp"

#include <algorithm>

namespace treesel {

Alignment::Alignment(Taxa taxa, Coding coding, Buffer<Code> codes)
    : taxa_(std::move(taxa)), coding_(std::move(coding)), codes_(std::move(codes)), sites_(codes_.size() / rows()) {}

Alignment Alignment::subset(std::span<const TaxonId> kept) const {
  Buffer<Code> codes(kept.size() * sites_);
  Code* next = codes.data();
  for (const TaxonId taxon : kept) next = std::copy_n(row(taxon).data(), sites_, next);
  return {taxa_.subset(kept), coding_, std::move(codes)};
}

void Alignment::keep(std::span<const TaxonId> kept) {
  if (kept.size() == rows()) return;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (kept[i] != i) std::copy_n(row(kept[i]).data(), sites_, codes_.data() + i * sites_);
  }
  codes_.resize(kept.size() * sites_);
  taxa_ = taxa_.subset(kept);
}

}  // namespace treesel
