#include "treesel/core/file_format.hpp"

#include <array>

#include "treesel/core/scan.hpp"

namespace treesel {
namespace {

bool starts_with_word(std::string_view text, std::string_view lower) {
  return is_word(text.substr(0, lower.size()), lower);
}

/// One or two numbers, and perhaps PAML's option letters: the first line of PHYLIP, or of PAML's trees.
bool is_count_line(std::string_view line) {
  if (!is_digits(take_word(line))) return false;
  const std::string_view second = take_word(line);
  return second.empty() || is_digits(second);
}

/// Whether a parenthesis comes next, after any comments. A comment that does not end in `text` is taken for a tree's.
bool starts_like_tree(std::string_view text) {
  std::size_t depth = 0;
  for (const char c : text) {
    if (c == '[') {
      ++depth;
    } else if (depth > 0) {
      depth -= c == ']';
    } else if (!is_blank(c)) {
      return c == '(';
    }
  }
  return depth > 0;
}

bool is_clustal_title(std::string_view line) {
  return starts_with_word(line, "clustal") || line.find("multiple sequence alignment") != std::string_view::npos ||
         line.starts_with("MUSCLE (");
}

std::string_view contents(FileFormat format) {
  switch (format) {
    case FileFormat::newick:
      return "trees";
    case FileFormat::nexus:
      return "NEXUS blocks";
    case FileFormat::table:
      return "a table";
    default:
      return "an alignment";
  }
}

}  // namespace

std::string_view format_name(FileFormat format) {
  static constexpr std::array kNames = {"fasta", "phylip", "paml", "nexus", "clustal", "stockholm",
                                        "mega",  "newick", "nhx",  "table", "unknown"};
  return kNames.at(static_cast<std::size_t>(format));
}

FileFormat detect_format(Input& input) {
  const std::string_view text = trimmed_front(input.head());
  std::string_view rest = text;
  const std::string_view line = take_line(rest);
  if (line.starts_with('>')) return FileFormat::fasta;
  if (starts_with_word(line, "#nexus")) return FileFormat::nexus;
  if (starts_with_word(line, "#mega")) return FileFormat::mega;
  if (starts_with_word(line, "# stockholm")) return FileFormat::stockholm;
  if (starts_like_tree(text)) return FileFormat::newick;
  if (is_count_line(line)) return starts_like_tree(rest) ? FileFormat::newick : FileFormat::phylip;
  if (is_clustal_title(line)) return FileFormat::clustal;
  return text.find_first_of(",;\t") == std::string_view::npos ? FileFormat::unknown : FileFormat::table;
}

void refuse_format(Input& input, std::string_view wanted) {
  const FileFormat format = detect_format(input);
  const std::string_view start = trimmed_front(input.head());
  if (format == FileFormat::unknown || format == FileFormat::table) {
    throw Error(input.excerpt().place(start.data()),
                "expected {}, but the file starts with '{}'. Alignments may be FASTA, PHYLIP, NEXUS, Clustal, "
                "Stockholm or MEGA; trees Newick or NEXUS; tables CSV or TSV",
                wanted, snippet(start));
  }
  throw Error(Place{input.name()},
              "expected {}, but the file holds {} ({}); are the arguments swapped? The alignment comes first, then "
              "the trees",
              wanted, contents(format), format_name(format));
}

}  // namespace treesel
