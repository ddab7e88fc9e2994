#include "treesel/seq/alphabet.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "treesel/core/error.hpp"

namespace treesel {
namespace {

/// Each entry is a letter followed by the states that it stands for.
std::span<const std::string_view> set_letters(Alphabet alphabet) {
  static constexpr std::array<std::string_view, 11> kDna = {"UT",  "RAG",  "YCT",  "SCG",  "WAT", "KGT",
                                                            "MAC", "BCGT", "DAGT", "HACT", "VACG"};
  static constexpr std::array<std::string_view, 3> kProtein = {"BND", "ZQE", "JIL"};
  if (alphabet == Alphabet::dna) return kDna;
  return kProtein;
}

/// Selenocysteine (U) and pyrrolysine (O) are in no rate matrix, so they count as unknown.
std::string_view missing_letters(Alphabet alphabet) { return alphabet == Alphabet::dna ? "-?*~NX" : "-?*~XUO"; }

StateSet set_of(std::string_view letters, Alphabet alphabet) {
  StateSet set = 0;
  for (const char letter : letters) set |= StateSet{1} << state_letters(alphabet).find(letter);
  return set;
}

}  // namespace

Coding::Coding(Alphabet alphabet) : alphabet_(alphabet) {
  for (std::size_t state = 0; state < states(); ++state) sets_.push_back(StateSet{1} << state);
  sets_.push_back(set_of(state_letters(alphabet), alphabet));
  for (const std::string_view entry : set_letters(alphabet)) code_of_set(set_of(entry.substr(1), alphabet));
}

std::optional<Code> Coding::code_of(char letter) const {
  const auto upper = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  if (const auto state = state_letters(alphabet_).find(upper); state != std::string_view::npos) {
    return static_cast<Code>(state);
  }
  if (missing_letters(alphabet_).find(upper) != std::string_view::npos) return missing();
  for (const std::string_view entry : set_letters(alphabet_)) {
    if (entry[0] != upper) continue;
    return static_cast<Code>(std::find(sets_.begin(), sets_.end(), set_of(entry.substr(1), alphabet_)) - sets_.begin());
  }
  return std::nullopt;
}

Code Coding::code_of_set(StateSet set) {
  constexpr std::size_t kMaxCodes = 128;
  const auto code = static_cast<std::size_t>(std::find(sets_.begin(), sets_.end(), set) - sets_.begin());
  if (code == kMaxCodes) throw Error("the alignment has more than {} different sets of states", kMaxCodes);
  if (code == sets_.size()) sets_.push_back(set);
  return static_cast<Code>(code);
}

char Coding::letter(Code code) const {
  if (code < states()) return state_letters(alphabet_)[code];
  for (const std::string_view entry : set_letters(alphabet_)) {
    if (sets_[code] == set_of(entry.substr(1), alphabet_)) return entry[0];
  }
  return '-';
}

}  // namespace treesel
