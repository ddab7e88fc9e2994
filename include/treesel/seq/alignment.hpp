#pragma once

#include <span>

#include "treesel/core/memory.hpp"
#include "treesel/core/taxa.hpp"
#include "treesel/seq/alphabet.hpp"

namespace treesel {

/// One row of codes per taxon, all of one length. There is at least one taxon and one site.
class Alignment {
 public:
  /// `codes` holds the rows one after another.
  Alignment(Taxa taxa, Coding coding, Buffer<Code> codes);

  const Taxa& taxa() const { return taxa_; }
  const Coding& coding() const { return coding_; }
  std::size_t rows() const { return taxa_.size(); }
  std::size_t sites() const { return sites_; }
  std::span<const Code> row(std::size_t taxon) const { return {codes_.data() + taxon * sites_, sites_}; }

  /// Asks the cache for part of a row. The CPU does not foresee a walk down the rows of a strip of sites.
  [[gnu::always_inline]] void prefetch(std::size_t taxon, std::size_t first, std::size_t count) const {
    for (std::size_t site = first; site < first + count; site += 64) __builtin_prefetch(&row(taxon)[site]);
  }

  /// Leaves only the rows `kept`, in that order, without a second copy in memory.
  void keep(std::span<const TaxonId> kept);

 private:
  Taxa taxa_;
  Coding coding_;
  Buffer<Code> codes_;
  std::size_t sites_;
};

}  // namespace treesel
