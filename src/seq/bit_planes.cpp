#include "treesel/seq/bit_planes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <numeric>

#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

using Word = BitPlanes::Word;
constexpr std::size_t kWordSites = BitPlanes::kWordSites;

/// The sites of each weight. A weight too rare to fill much of a word is split into its powers of two.
std::map<std::uint64_t, std::vector<std::uint32_t>> by_weight(std::span<const WeightedSite> sites) {
  std::map<std::uint64_t, std::vector<std::uint32_t>> classes;
  std::array<std::vector<std::uint32_t>*, 64> light{};  // Most weights are small; this spares them the search.
  for (const auto& [site, weight] : sites) {
    if (weight < light.size() && light[weight] == nullptr) light[weight] = &classes[weight];
    (weight < light.size() ? *light[weight] : classes[weight]).push_back(site);
  }
  std::erase_if(classes, [](const auto& entry) { return entry.first == 0; });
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

/// For each code, its bit of plane p in the lowest place of byte p.
using Spreads = std::array<std::uint64_t, 256>;

Spreads spreads_of(const Coding& coding, BitPlanes::Layout layout) {
  Spreads spreads{};
  for (std::size_t state = 0; state < coding.states(); ++state) {
    const std::size_t bits = layout.presence ? 2 * state + 1 : state;
    for (std::size_t plane = 0; plane < layout.planes(); ++plane) {
      spreads[state] |= std::uint64_t{(bits >> plane) & 1} << (8 * plane);
    }
  }
  return spreads;
}

/// Writes one word of each plane. Slot 8q + i lands on bit 8q + i.
void pack_word(const Code* row, const std::uint32_t* slots, const Spreads& spreads, Word used, std::span<Word> planes) {
  std::array<std::uint64_t, 4> bytes{};
  for (std::size_t i = 8; i-- > 0;) {
    for (std::size_t q = 0; q < 4; ++q) bytes[q] = 2 * bytes[q] + spreads[row[slots[8 * q + i]]];
  }
  for (Word& plane : planes) {
    Word word = 0;
    for (std::size_t q = 0; q < 4; ++q) {
      word |= static_cast<Word>(bytes[q] & 0xff) << (8 * q);
      bytes[q] >>= 8;
    }
    plane = word & used;
  }
}

}  // namespace

BitPlanes::BitPlanes(const Alignment& alignment, std::span<const WeightedSite> sites, Layout layout) : layout_(layout) {
  std::vector<std::uint32_t> slots;  // The site of each bit.
  std::vector<Word> used;            // The bits of each word that are not padding.
  for (const auto& [weight, members] : by_weight(sites)) {
    const auto first = static_cast<std::uint32_t>(used.size());
    slots.insert(slots.end(), members.begin(), members.end());
    used.resize(first + members.size() / kWordSites, ~Word{0});
    if (const std::size_t rest = members.size() % kWordSites; rest > 0) used.push_back((Word{1} << rest) - 1);
    slots.resize(used.size() * kWordSites, members.back());
    for (std::uint32_t begin = first; begin < used.size(); begin += kMaxRunWords) {
      const auto end = static_cast<std::uint32_t>(std::min(begin + kMaxRunWords, used.size()));
      runs_.push_back({begin, end, static_cast<float>(weight)});
    }
  }

  const std::size_t planes = layout.planes();
  row_words_ = used.size() * planes;
  words_.resize(alignment.rows() * row_words_);
  const Spreads spreads = spreads_of(alignment.coding(), layout);

  // Words are packed in the order of their sites and a stretch at a time, so that each row is read once and the
  // slots stay in the cache.
  constexpr std::size_t kStretch = 512;
  std::vector<std::uint32_t> order(used.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t w) { return slots[w * kWordSites]; });
  const std::size_t rows = alignment.rows();
  const std::size_t stretches = (order.size() + kStretch - 1) / kStretch;
  parallel_for(stretches * rows, grain_for(std::min(order.size(), kStretch) * kWordSites), [&](std::size_t task) {
    const std::size_t first = task / rows * kStretch;
    const Code* codes = alignment.row(task % rows).data();
    Word* packed = words_.data() + task % rows * row_words_;
    for (const std::size_t w : std::span(order).subspan(first, std::min(kStretch, order.size() - first))) {
      pack_word(codes, &slots[w * kWordSites], spreads, used[w], {packed + w * planes, planes});
    }
  });
}

}  // namespace treesel
