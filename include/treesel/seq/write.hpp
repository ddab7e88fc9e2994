#pragma once

#include "treesel/core/output.hpp"
#include "treesel/seq/alignment.hpp"

namespace treesel {

/// Writes each sequence on one line.
void write_fasta(Output& output, const Alignment& alignment);

}  // namespace treesel
