#include "seq/residues.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "seq/residues.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treesel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<std::uint8_t, 64>;

/// The values of the vector of bytes at `text`.
HWY_INLINE hn::Vec<Bytes> look_up(const ByteMap& map, const char* text) {
  const Bytes d;
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(d, map[static_cast<std::uint8_t>(*text)]);
#else
  // A byte shuffle looks up 16 entries. The low four bits pick one in each of eight rows, and the next three the row.
  const auto bytes = hn::Min(hn::LoadU(d, reinterpret_cast<const std::uint8_t*>(text)), hn::Set(d, 127));
  const auto low = hn::And(bytes, hn::Set(d, 15));
  const auto bit4 = hn::TestBit(bytes, hn::Set(d, 16));
  const auto bit5 = hn::TestBit(bytes, hn::Set(d, 32));
  const auto two_rows = [&](std::size_t first) HWY_ATTR {
    return hn::IfThenElse(bit4, hn::TableLookupBytes(hn::LoadDup128(d, map.data() + first + 16), low),
                          hn::TableLookupBytes(hn::LoadDup128(d, map.data() + first), low));
  };
  return hn::IfThenElse(hn::TestBit(bytes, hn::Set(d, 64)), hn::IfThenElse(bit5, two_rows(96), two_rows(64)),
                        hn::IfThenElse(bit5, two_rows(32), two_rows(0)));
#endif
}

/// In an interleaved file a row's pieces lie too far apart for the CPU to foresee.
HWY_INLINE void fetch_ahead(std::span<const std::string_view> pieces, const std::string_view& present) {
  constexpr std::size_t kAhead = 12;
  const std::size_t later = static_cast<std::size_t>(&present - pieces.data()) + kAhead;
  if (later >= pieces.size()) return;
  __builtin_prefetch(pieces[later].data());
  __builtin_prefetch(pieces[later].data() + 64);
}

Survey survey(std::span<const std::string_view> pieces, const ByteMap& kinds) {
  const Bytes d;
  Survey total;
  auto seen = hn::Zero(d);
  const auto add = [&](hn::Vec<Bytes> found) HWY_ATTR {
    seen = hn::Or(seen, found);
    total.sites += hn::CountTrue(d, hn::TestBit(found, hn::Set(d, kSite)));
    total.informative += hn::CountTrue(d, hn::TestBit(found, hn::Set(d, kInformative)));
    total.bases += hn::CountTrue(d, hn::TestBit(found, hn::Set(d, kBase)));
  };
  for (const std::string_view& piece : pieces) {
    fetch_ahead(pieces, piece);
    std::size_t i = 0;
    for (; i + hn::Lanes(d) <= piece.size(); i += hn::Lanes(d)) add(look_up(kinds, piece.data() + i));
    add(hn::IfThenElseZero(hn::FirstN(d, piece.size() - i), look_up(kinds, piece.data() + i)));
  }
  for (int kind = kSite; kind <= kMatch; kind *= 2) {
    if (!hn::AllFalse(d, hn::TestBit(seen, hn::Set(d, static_cast<std::uint8_t>(kind))))) total.kinds |= kind;
  }
  return total;
}

void translate(std::span<const std::string_view> pieces, const ByteMap& codes, std::uint8_t* out) {
  const Bytes d;
  alignas(16) const ByteMap map = codes;  // A copy cannot alias `out`, so its rows stay in registers.
  for (const std::string_view& piece : pieces) {
    fetch_ahead(pieces, piece);
    for (std::size_t i = 0; i < piece.size(); i += hn::Lanes(d)) {
      const auto found = look_up(map, piece.data() + i);
      std::uint64_t kept = 0;
      hn::StoreMaskBits(
          d, hn::AndNot(hn::Eq(found, hn::Set(d, kSkip)), hn::FirstN(d, std::min(piece.size() - i, hn::Lanes(d)))),
          reinterpret_cast<std::uint8_t*>(&kept));
      // Each run of residues is stored with whatever follows it, which the next run overwrites.
      for (; kept != 0; kept &= kept + (kept & -kept)) {
        const int start = std::countr_zero(kept);
        hn::StoreU(start == 0 ? found : look_up(map, piece.data() + i + start), d, out);
        out += std::countr_one(kept >> start);
      }
    }
  }
}

}  // namespace treesel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treesel {

HWY_EXPORT(survey);
HWY_EXPORT(translate);

Survey survey(std::span<const std::string_view> pieces, const ByteMap& kinds) {
  return HWY_DYNAMIC_DISPATCH(survey)(pieces, kinds);
}

void translate(std::span<const std::string_view> pieces, const ByteMap& codes, std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(translate)(pieces, codes, out);
}

}  // namespace treesel
#endif
