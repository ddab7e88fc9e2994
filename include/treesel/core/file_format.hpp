#pragma once

#include <string_view>

#include "treesel/core/input.hpp"

namespace treesel {

/// `paml` is a dialect of PHYLIP, or Newick after a count line; `nhx` is Newick with NHX comments.
enum class FileFormat { fasta, phylip, paml, nexus, clustal, stockholm, mega, newick, nhx, table, unknown };

/// In lower case.
std::string_view format_name(FileFormat format);

/// Tells the format from how the text starts. A dialect is reported as its parent: only a reader can tell them apart.
FileFormat detect_format(Input& input);

/// Throws the error for an input that does not hold what is `wanted`, such as "an alignment".
[[noreturn]] void refuse_format(Input& input, std::string_view wanted);

}  // namespace treesel
