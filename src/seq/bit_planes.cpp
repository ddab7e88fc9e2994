#include "treesel/seq/bit_planes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

using Word = BitPlanes::Word;
constexpr std::size_t kWordSites = BitPlanes::kWordSites;

/// Columns are sorted by weight in stretches of this many, which threads share and the cache holds.
constexpr std::size_t kStretchColumns = 32768;

/// The columns of each weight. A weight too rare to fill much of a word is split into its powers of two.
std::map<std::uint64_t, std::vector<std::uint32_t>> by_weight(std::span<const WeightedColumn> columns) {
  std::map<std::uint64_t, std::vector<std::uint32_t>> classes;
  std::array<std::vector<std::uint32_t>*, 64> light{};  // Most weights are small; this spares them the search.
  for (const auto& [column, weight] : columns) {
    if (weight < light.size() && light[weight] == nullptr) light[weight] = &classes[weight];
    (weight < light.size() ? *light[weight] : classes[weight]).push_back(column);
  }
  for (auto entry = classes.begin(); entry != classes.end();) {
    const auto& [weight, members] = *entry;
    if (std::has_single_bit(weight) || members.size() * std::popcount(weight) >= kWordSites) {
      ++entry;
      continue;
    }
    for (std::uint64_t rest = weight; rest != 0; rest &= rest - 1) {
      auto& power = classes[rest & -rest];
      power.insert(power.end(), members.begin(), members.end());
    }
    entry = classes.erase(entry);
  }
  return classes;
}

/// Squares of 32 by 32 bits, side by side, so that the compiler can give each a lane of a vector.
constexpr std::size_t kSquares = 8;
using Squares = std::array<std::array<Word, kSquares>, kWordSites>;

/// Mirrors each square, by swapping ever smaller blocks across the diagonal (Warren, Hacker's Delight, 7-3).
template <std::size_t kBlock = kWordSites / 2>
void transpose(Squares& squares) {
  constexpr Word kLowHalves = ~Word{0} / ((Word{1} << kBlock) + 1);
  for (std::size_t top = 0; top < kWordSites; top += 2 * kBlock) {
    for (std::size_t i = top; i < top + kBlock; ++i) {
      for (std::size_t lane = 0; lane < kSquares; ++lane) {
        const Word swapped = (squares[i][lane] >> kBlock ^ squares[i + kBlock][lane]) & kLowHalves;
        squares[i][lane] ^= swapped << kBlock;
        squares[i + kBlock][lane] ^= swapped;
      }
    }
  }
  if constexpr (kBlock > 1) transpose<kBlock / 2>(squares);
}

}  // namespace

/// Where the columns of one stretch go.
struct BitPlanes::Stretch {
  Stretch() = default;
  Stretch(const Chooser& choose, std::size_t from, std::size_t to) : first_column(from), end_column(to) {
    for (const auto& [weight, members] : by_weight(choose(from, to))) {
      const auto first = static_cast<std::uint32_t>(used.size());
      slots.insert(slots.end(), members.begin(), members.end());
      used.resize(first + members.size() / kWordSites, ~Word{0});
      if (const std::size_t rest = members.size() % kWordSites; rest > 0) used.push_back((Word{1} << rest) - 1);
      slots.resize(used.size() * kWordSites, members.back());
      for (std::uint32_t begin = first; begin < used.size(); begin += kMaxRunWords) {
        const auto end = static_cast<std::uint32_t>(std::min(begin + kMaxRunWords, used.size()));
        runs.push_back({begin, end, static_cast<float>(weight)});
      }
    }
  }

  std::size_t first_column = 0;
  std::size_t end_column = 0;
  std::vector<std::uint32_t> slots;  ///< The column of each bit.
  std::vector<Word> used;            ///< The bits of each word that are not padding.
  std::vector<Run> runs;             ///< With words counted from `first_word`.
  std::uint32_t first_word = 0;
};

BitPlanes::BitPlanes(const ColumnBits& source, const Chooser& choose, Layout layout) : layout_(layout) {
  const std::size_t columns = source.columns().size();
  std::vector<Stretch> stretches((columns + kStretchColumns - 1) / kStretchColumns);
  parallel_for(stretches.size(), 1, [&](std::size_t i) {
    stretches[i] = Stretch(choose, i * kStretchColumns, std::min(columns, (i + 1) * kStretchColumns));
  });
  std::uint32_t words = 0;
  for (Stretch& stretch : stretches) {
    for (const Run& run : stretch.runs) runs_.push_back({words + run.begin, words + run.end, run.weight});
    stretch.first_word = std::exchange(words, words + stretch.used.size());
  }
  if (words == 0) return;

  row_words_ = words * layout.planes();
  words_.resize(source.rows() * row_words_);
  parallel_for(source.groups() * stretches.size(), grain_for(row_words_ / stretches.size() * kWordSites),
               [&](std::size_t task) { pack(source, task / stretches.size(), stretches[task % stretches.size()]); });
}

void BitPlanes::pack(const ColumnBits& source, std::size_t group, const Stretch& stretch) {
  constexpr std::size_t kLineWords = 16;
  const std::size_t planes = layout_.planes();
  const std::size_t top = group * ColumnBits::kGroupRows;
  const std::size_t rows = std::min(ColumnBits::kGroupRows, source.rows() - top);
  Squares squares{};
  for (std::size_t plane = 0; plane < planes && !stretch.used.empty(); ++plane) {
    const Word* columns = source.words(group, !layout_.presence ? plane : plane > 0 ? plane - 1 : source.state_bits());
    for (std::size_t i = stretch.first_column; i < stretch.end_column; i += kLineWords) __builtin_prefetch(columns + i);
    for (std::size_t first = 0; first < stretch.used.size(); first += kSquares) {
      const std::size_t count = std::min(kSquares, stretch.used.size() - first);
      for (std::size_t lane = 0; lane < count; ++lane) {
        const std::uint32_t* slots = &stretch.slots[(first + lane) * kWordSites];
#pragma GCC unroll 32
        for (std::size_t i = 0; i < kWordSites; ++i) squares[i][lane] = columns[slots[i]];
      }
      transpose(squares);
      for (std::size_t i = 0; i < rows; ++i) {
        Word* packed = &words_[(top + i) * row_words_ + (stretch.first_word + first) * planes + plane];
        for (std::size_t lane = 0; lane < count; ++lane)
          packed[lane * planes] = squares[i][lane] & stretch.used[first + lane];
      }
    }
  }
}

}  // namespace treesel
