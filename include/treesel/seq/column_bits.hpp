#pragma once

#include <cstdint>
#include <span>

#include "treesel/seq/columns.hpp"

namespace treesel {

/// Columns of an alignment with 32 rows to a word, from which any choice of them is quickly packed into `BitPlanes`.
/// Plane p holds bit p of each row's state, or 0 if it has no definite one. If any column is gappy, a last plane tells
/// whether it has.
class ColumnBits {
 public:
  using Word = std::uint32_t;
  static constexpr std::size_t kGroupRows = 32;

  /// `columns` are in the order of their sites, and must outlive this.
  ColumnBits(const Alignment& alignment, std::span<const DistinctColumn> columns);

  std::span<const DistinctColumn> columns() const { return columns_; }
  std::size_t rows() const { return rows_; }
  std::size_t groups() const { return (rows_ + kGroupRows - 1) / kGroupRows; }
  std::size_t state_bits() const { return state_bits_; }

  /// One word per column, in which bit i is for row `kGroupRows * group + i`.
  const Word* words(std::size_t group, std::size_t plane) const { return words_.data() + offset(group, plane); }

  /// How many rows have a definite state in `column`.
  std::size_t present(std::size_t column) const;

 private:
  std::size_t offset(std::size_t group, std::size_t plane) const { return (group * planes_ + plane) * columns_.size(); }
  void pack(const Alignment& alignment, std::size_t group, std::size_t begin, std::size_t end);

  std::span<const DistinctColumn> columns_;
  std::size_t rows_;
  std::size_t state_bits_;
  std::size_t planes_;
  Buffer<Word> words_;
};

}  // namespace treesel
