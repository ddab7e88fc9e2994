// The vector loops behind pair distances. Every instruction set gives the same bits.
#pragma once

#include <span>

#include "treesel/seq/comparer.hpp"

namespace treesel {

/// The kernels work on tiles of this many columns, stored row after row.
inline constexpr std::size_t kTileColumns = 64;

/// A tile has room for a multiple of this many rows.
inline constexpr std::size_t kTileRowStep = 4;

/// For each row and column taxon, adds to `tile` the weight of the sites that both have and at which they differ. If
/// the planes hold no states, it adds the weight of all the sites that both have. Unless `transversions` is null,
/// it gets the weight of the differences in the lowest bit, which tells purines from pyrimidines.
void add_pair_counts(const BitPlanes& planes, std::span<const TaxonId> rows, std::span<const TaxonId> columns,
                     float* tile, float* transversions = nullptr);

/// Past this share of its limit a term stops growing, which keeps saturated pairs finite.
inline constexpr float kSaturation = 0.999F;

/// Replaces the `count` mismatches by distances. A pair with no overlap gets `undefined`.
void finish_distances(const DistanceFormula& formula, float undefined, const float* transversions,
                      const float* overlaps, std::size_t count, float* mismatches);

}  // namespace treesel
