#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "treesel/seq/column_bits.hpp"

namespace treesel {

struct WeightedColumn {
  std::uint32_t column;
  std::uint64_t weight;
};

/// Chosen columns of every row, 32 to a word, with one word per plane: first whether the row has a definite state there
/// (if `presence` is kept), then each bit of the state. Sites of one weight share words.
class BitPlanes {
 public:
  using Word = ColumnBits::Word;
  static constexpr std::size_t kWordSites = 32;

  /// A run is short enough for its set bits to be counted in bytes.
  static constexpr std::size_t kMaxRunWords = 31;

  struct Layout {
    bool presence;
    std::size_t state_bits;  ///< 0, 2 or 5.

    std::size_t planes() const { return state_bits + (presence ? 1 : 0); }
  };

  /// The words `begin` .. `end` of each plane, whose sites all have one weight.
  struct Run {
    std::uint32_t begin;
    std::uint32_t end;
    float weight;
  };

  /// Those of the columns `begin` .. `end` that have a weight. It is called from several threads.
  using Chooser = std::function<Buffer<WeightedColumn>(std::size_t begin, std::size_t end)>;

  BitPlanes(const ColumnBits& source, const Chooser& choose, Layout layout);

  Layout layout() const { return layout_; }
  std::span<const Run> runs() const { return runs_; }

  /// Plane p of word w is at `w * layout().planes() + p`. Absent sites and padding are zero in every plane.
  std::span<const Word> row(TaxonId taxon) const { return {words_.data() + taxon * row_words_, row_words_}; }

 private:
  struct Stretch;
  void pack(const ColumnBits& source, std::size_t group, const Stretch& stretch);

  Layout layout_;
  std::vector<Run> runs_;
  std::size_t row_words_ = 0;
  Buffer<Word> words_;
};

}  // namespace treesel
