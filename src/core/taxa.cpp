#include "treesel/core/taxa.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "treesel/core/random.hpp"

namespace treesel {
namespace {

template <class Word>
std::uint64_t load(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// Every tip of every tree is hashed, so this takes whole words, overlapping at the end, and never single bytes.
std::uint32_t hash_of(std::string_view name) {
  const char* bytes = name.data();
  const std::size_t size = name.size();
  std::uint64_t hash = size * 0x9e3779b97f4a7c15;
  if (size >= 8) {
    for (std::size_t i = 0; i + 8 < size; i += 8) hash = scramble(hash ^ load<std::uint64_t>(bytes + i));
    hash ^= load<std::uint64_t>(bytes + size - 8);
  } else if (size >= 4) {
    hash ^= load<std::uint32_t>(bytes) << 32 | load<std::uint32_t>(bytes + size - 4);
  } else if (size > 0) {
    hash ^= load<std::uint8_t>(bytes) << 16 | load<std::uint8_t>(bytes + size / 2) << 8 |
            load<std::uint8_t>(bytes + size - 1);
  }
  return static_cast<std::uint32_t>(scramble(hash));
}

}  // namespace

std::size_t Taxa::slot_of(std::string_view name, std::uint32_t hash) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
    const Slot slot = slots_[i];
    if (slot.taxon == kNoTaxon || (slot.hash == hash && names_[slot.taxon] == name)) return i;
  }
}

void Taxa::grow() {
  const auto old = std::exchange(slots_, std::vector<Slot>(std::max<std::size_t>(64, 2 * slots_.size())));
  for (const Slot slot : old) {
    if (slot.taxon != kNoTaxon) slots_[slot_of(names_[slot.taxon], slot.hash)] = slot;
  }
}

std::optional<TaxonId> Taxa::add(std::string_view name) {
  if (4 * size() >= slots_.size()) grow();
  const std::uint32_t hash = hash_of(name);
  Slot& slot = slots_[slot_of(name, hash)];
  if (slot.taxon != kNoTaxon) return std::nullopt;
  names_.emplace_back(name);
  slot = {hash, static_cast<TaxonId>(size() - 1)};
  return slot.taxon;
}

TaxonId Taxa::id_of(std::string_view name) const {
  return slots_.empty() ? kNoTaxon : slots_[slot_of(name, hash_of(name))].taxon;
}

Taxa Taxa::subset(std::span<const TaxonId> kept) const {
  Taxa result;
  for (const TaxonId taxon : kept) result.add(name(taxon));
  return result;
}

}  // namespace treesel
