#pragma once

#include <optional>
#include <vector>

#include "treesel/core/file_format.hpp"
#include "treesel/core/input.hpp"
#include "treesel/seq/alignment.hpp"

namespace treesel {

/// What a '.' in a row stands for: a gap, or the first row's residue.
enum class Dots { gap, match };

/// Each of these overrides what the file says or suggests.
struct ReadOptions {
  std::optional<Alphabet> alphabet = std::nullopt;
  std::optional<Dots> dots = std::nullopt;
};

struct AlignmentFile {
  FileFormat format;
  Alignment alignment;
};

/// Reads FASTA, PHYLIP, PAML, NEXUS, Clustal, Stockholm or MEGA, told apart by content. Every row is kept.
AlignmentFile read_alignment_file(Input input, const ReadOptions& options = {});

inline Alignment read_alignment(Input input, const ReadOptions& options = {}) {
  return read_alignment_file(std::move(input), options).alignment;
}

/// The rows that hold anything but gaps and unknown residues.
std::vector<TaxonId> rows_with_data(const Alignment& alignment);

}  // namespace treesel
