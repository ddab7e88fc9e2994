#pragma once

#include <array>
#include <string_view>

namespace treesel {

/// A published model of amino-acid replacement, with states in the order of `state_letters`.
struct ProteinMatrix {
  std::array<double, 190> exchangeabilities;  ///< The upper triangle, by rows.
  std::array<double, 20> frequencies;
};

/// `name` is "LG", "WAG" or "JTT".
const ProteinMatrix& protein_matrix(std::string_view name);

}  // namespace treesel
