// Vector loops over the letters of an alignment. Both may load a vector past the end of each piece of text, which
// `Input::kPadding` allows.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace treesel {

/// A value for each byte. All bytes past ASCII must have the value of DEL (127).
using ByteMap = std::array<std::uint8_t, 256>;

/// What a byte may be, as the bits of a `ByteMap`.
enum Kind : std::uint8_t {
  kSite = 1,         ///< Takes up a site, unlike a blank.
  kInformative = 2,  ///< A letter other than N and X, which mean "unknown" too often to tell the alphabet.
  kBase = 4,         ///< A, C, G, T or U.
  kNotDna = 8,
  kNotProtein = 16,
  kMatch = 32,  ///< Stands for the first row's residue.
};

struct Survey {
  std::size_t sites = 0;
  std::size_t informative = 0;
  std::size_t bases = 0;
  std::uint8_t kinds = 0;  ///< All the kinds seen.
};

Survey survey(std::span<const std::string_view> pieces, const ByteMap& kinds);

inline constexpr std::uint8_t kSkip = 0xff;

/// Writes the value of each byte but those that map to `kSkip`. It may also write over a vector's width after them.
void translate(std::span<const std::string_view> pieces, const ByteMap& codes, std::uint8_t* out);

}  // namespace treesel
