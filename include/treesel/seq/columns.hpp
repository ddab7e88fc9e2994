#pragma once

#include <cstdint>

#include "treesel/seq/alignment.hpp"

namespace treesel {

/// A set of sites that are alike in every row.
struct DistinctColumn {
  std::uint32_t site;   ///< The first of them.
  std::uint32_t count;  ///< How many there are.
  bool varies;          ///< Two rows have different definite states.
  bool gappy;           ///< Some row has no definite state.
};

/// The distinct columns, in the order of their first sites, which does not depend on the order of the rows.
/// If `column_of_site` is given, it receives each site's position in the result.
Buffer<DistinctColumn> distinct_columns(const Alignment& alignment, Buffer<std::uint32_t>* column_of_site = nullptr);

}  // namespace treesel
