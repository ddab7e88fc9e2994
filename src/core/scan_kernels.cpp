#include <cstdint>

#include "treesel/core/scan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/scan_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treesel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::size_t count_newlines(const std::uint8_t* text, std::size_t size) {
  const hn::ScalableTag<std::uint8_t> d;
  std::size_t count = 0;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= size; i += hn::Lanes(d)) {
    count += hn::CountTrue(d, hn::Eq(hn::LoadU(d, text + i), hn::Set(d, '\n')));
  }
  for (; i < size; ++i) count += text[i] == '\n';
  return count;
}

std::size_t find_any(const std::uint8_t* text, std::size_t i, std::size_t size, const std::uint8_t* bytes) {
  const hn::ScalableTag<std::uint8_t> d;
  for (; i + hn::Lanes(d) <= size; i += hn::Lanes(d)) {
    const auto v = hn::LoadU(d, text + i);
    const auto found = hn::Or(hn::Or(hn::Eq(v, hn::Set(d, bytes[0])), hn::Eq(v, hn::Set(d, bytes[1]))),
                              hn::Or(hn::Eq(v, hn::Set(d, bytes[2])), hn::Eq(v, hn::Set(d, bytes[3]))));
    if (!hn::AllFalse(d, found)) return i + static_cast<std::size_t>(hn::FindFirstTrue(d, found));
  }
  return static_cast<std::size_t>(std::find_first_of(text + i, text + size, bytes, bytes + 4) - text);
}

}  // namespace treesel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treesel {

HWY_EXPORT(count_newlines);
HWY_EXPORT(find_any);

std::size_t count_newlines(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(count_newlines)(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
}

std::size_t find_any(std::string_view text, std::size_t from, std::array<char, 4> bytes) {
  return HWY_DYNAMIC_DISPATCH(find_any)(reinterpret_cast<const std::uint8_t*>(text.data()), from, text.size(),
                                        reinterpret_cast<const std::uint8_t*>(bytes.data()));
}

}  // namespace treesel
#endif
