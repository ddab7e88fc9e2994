#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "treesel/seq/alignment.hpp"

namespace treesel {

/// The distinct columns of an alignment, in blocks that keep all taxa's residues for a few patterns together.
class SitePatterns {
 public:
  static constexpr std::size_t kBlock = 32;

  explicit SitePatterns(const Alignment& alignment);

  std::size_t taxa() const { return taxa_; }
  std::size_t sites() const { return pattern_of_site_.size(); }
  std::size_t blocks() const { return size() / kBlock; }

  /// The number of patterns, with those of weight 0 that fill the last block.
  std::size_t size() const { return weights_.size(); }

  /// How many sites show each pattern.
  std::span<const double> weights() const { return weights_; }
  std::span<const std::uint32_t> pattern_of_site() const { return pattern_of_site_; }

  /// What the codes in a block mean: the states, then only those sets that the alignment uses.
  std::span<const StateSet> code_sets() const { return code_sets_; }

  /// `kBlock` codes for each taxon in turn.
  const Code* block(std::size_t index) const { return codes_.data() + index * taxa_ * kBlock; }

  /// For each pattern, the states that every taxon may have.
  std::span<const StateSet> common_states() const { return common_states_; }

  /// How many residues of the alignment have each code.
  std::vector<double> code_counts() const;

 private:
  std::size_t taxa_;
  Buffer<std::uint32_t> pattern_of_site_;
  std::vector<double> weights_;
  std::vector<StateSet> code_sets_;
  std::vector<StateSet> common_states_;
  Buffer<Code> codes_;
};

}  // namespace treesel
