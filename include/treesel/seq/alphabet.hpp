#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace treesel {

/// RNA is read as DNA.
enum class Alphabet { dna, protein };

/// A residue in one byte. A code below the number of states is that state; the others stand for sets of states.
using Code = std::uint8_t;

/// Bit s is set if the residue may be state s.
using StateSet = std::uint32_t;

/// One letter per state, in the order of the published rate matrices.
constexpr std::string_view state_letters(Alphabet alphabet) {
  return alphabet == Alphabet::dna ? "ACGT" : "ARNDCQEGHILKMFPSTWYV";
}

/// What an alignment's codes mean: the states, then "any state", then the IUPAC sets, then any others that it uses.
class Coding {
 public:
  explicit Coding(Alphabet alphabet);

  Alphabet alphabet() const { return alphabet_; }
  std::size_t states() const { return state_letters(alphabet_).size(); }
  std::size_t codes() const { return sets_.size(); }

  /// The code of gaps and unknown residues.
  Code missing() const { return static_cast<Code>(states()); }
  StateSet state_set(Code code) const { return sets_[code]; }

  /// Nothing if the alphabet has no such letter. Case does not matter.
  std::optional<Code> code_of(char letter) const;

  /// The code of a set that is not empty, added if it is new.
  Code code_of_set(StateSet set);

  /// A set with no letter of its own is written as unknown.
  char letter(Code code) const;

 private:
  Alphabet alphabet_;
  std::vector<StateSet> sets_;
};

}  // namespace treesel
