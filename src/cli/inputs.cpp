#include "cli/inputs.hpp"

#include <cmath>

#include "treesel/core/log.hpp"
#include "treesel/core/scan.hpp"
#include "treesel/core/text.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel::cli {
namespace {

constexpr const char* kInputGroup = "Input options";

double parse_burnin(const std::string& text) {
  const bool is_percent = text.ends_with('%');
  const double number = parse_real(std::string_view(text).substr(0, text.size() - is_percent)).value_or(-1);
  const double value = is_percent ? number / 100 : number;
  const bool is_count = !is_percent && value == std::floor(value) && value < 1e15;
  if (value >= 0 && (value < 1 || is_count)) return value;
  throw UsageError("--burnin '{}': expected a number of trees (500) or a share below one (0.25 or 25%)", text);
}

std::vector<Input> open_all(const std::vector<std::string>& paths) {
  return std::vector<Input>(paths.begin(), paths.end());
}

StreamOptions stream_options(const TreeOptions& options, Lengths lengths) {
  return {.lengths = lengths == Lengths::read, .prune = options.prune, .burnin = options.burnin};
}

/// An alignment with all its rows, and those of them that have no data.
std::pair<Alignment, std::vector<TaxonId>> read_rows(const AlignmentOptions& options) {
  Input input(options.path);
  const std::string source = input.name();
  Alignment alignment = read_alignment(std::move(input), options.reading);
  log::debug("{}: {} of {} {} sites", source, counted(alignment.rows(), "sequence"), alignment.sites(),
             alignment.coding().alphabet() == Alphabet::dna ? "DNA" : "protein");
  std::vector<TaxonId> empty = warn_of_empty_rows(alignment, source);
  return {std::move(alignment), std::move(empty)};
}

}  // namespace

std::vector<TaxonId> warn_of_empty_rows(const Alignment& alignment, std::string_view source) {
  const std::vector<TaxonId> with_data = rows_with_data(alignment);
  if (with_data.empty()) throw Error(Place{source}, "the sequences have no data, only gaps and unknown residues");
  std::vector<TaxonId> empty;
  for (TaxonId row = 0; with_data.size() + empty.size() < alignment.rows(); ++row) {
    if (!std::ranges::binary_search(with_data, row)) empty.push_back(row);
  }
  if (!empty.empty()) {
    log::warn("{}: leaving out {} with no data: {}", source, counted(empty.size(), "sequence"),
              some_of(alignment.taxa().subset(empty).names(), 20));
  }
  return empty;
}

void add_reading_options(CLI::App& command, ReadOptions& options) {
  const auto choose_alphabet = [&options](std::size_t i) {
    options.alphabet = i < 2 ? Alphabet::dna : Alphabet::protein;
  };
  add_word_option(command, "--alphabet", {"dna", "rna", "protein"},
                  "Kind of sequences [default: as the file says, or as its letters suggest]", choose_alphabet)
      ->group(kInputGroup);
  Choices<Dots>{{"gap", "match"}}
      .add_option(command, "--dots", options.dots, "Whether '.' is a gap or repeats the first row [default: by format]")
      ->group(kInputGroup);
}

CLI::Option* add_alignment_options(CLI::App& command, AlignmentOptions& options) {
  add_reading_options(command, options.reading);
  return command
      .add_option("ALN", options.path, "Alignment: FASTA, PHYLIP, NEXUS, Clustal, Stockholm or MEGA; gzip or '-' too")
      ->type_name("FILE")
      ->required();
}

CLI::Option* add_tree_options(CLI::App& command, TreeOptions& options) {
  command.add_flag("--prune", options.prune, "Keep only the taxa that all the inputs share")->group(kInputGroup);
  command
      .add_option_function<std::string>(
          "--burnin", [&options](const std::string& text) { options.burnin = parse_burnin(text); },
          "Skip the first trees of each file: a count (500) or a share (0.25 or 25%)")
      ->type_name("N")
      ->group(kInputGroup);
  return command.add_option("TREES", options.paths, "Tree files: Newick or NEXUS; gzip or '-' too")
      ->type_name("FILE")
      ->required();
}

std::vector<std::string> input_paths(const AlignmentOptions& alignment, const TreeOptions& trees) {
  std::vector<std::string> paths = trees.paths;
  paths.push_back(alignment.path);
  return paths;
}

Alignment load_alignment(const AlignmentOptions& options) {
  auto [alignment, empty] = read_rows(options);
  if (!empty.empty()) alignment.keep(rows_with_data(alignment));
  return std::move(alignment);
}

AlignmentAndTrees load_alignment_and_trees(const AlignmentOptions& alignment, const TreeOptions& trees,
                                           Lengths lengths) {
  std::vector<Input> inputs = open_all(trees.paths);
  auto [rows, empty] = read_rows(alignment);
  TreeStream stream(std::move(inputs), rows.taxa(), stream_options(trees, lengths), empty);
  rows.keep(stream.kept());
  return {std::move(rows), std::move(stream)};
}

TreeStream load_trees(const TreeOptions& options, Lengths lengths) {
  return TreeStream(open_all(options.paths), stream_options(options, lengths));
}

std::pair<Tree, Taxa> load_tree(const std::string& path) {
  TreeStream stream(open_all({path}));
  const std::span<const Tree> trees = stream.next_batch();
  const bool has_several = trees.size() > 1;
  Tree tree = trees.front();
  if (has_several || !stream.next_batch().empty()) {
    throw Error(Place{path}, "the file holds several trees, but just one is needed; put that one in a file of its own");
  }
  return {std::move(tree), stream.taxa()};
}

Tree load_tree(const std::string& path, const Taxa& taxa) {
  const auto [tree, tips] = load_tree(path);
  const NameMatch match = match_names(tips.names(), taxa);
  const auto [extra, absent] = unmatched(tips.names(), "the tree", taxa, "the alignment", match.taxa);
  if (!absent.names.empty()) {
    throw Error(Place{path}, "the tree's tips do not match the names in the alignment{}",
                describe_mismatch(extra, absent));
  }
  if (!match.note.empty()) log::info("{}: {}", path, match.note);
  if (!extra.names.empty()) log::warn("{}: cutting off the tips with no sequence: {}", path, some_of(extra.names));
  return pruned(tree, match.taxa);
}

std::vector<LabelColumn> load_labels(const std::string& path, const Taxa& taxa, bool prune) {
  return read_labels(Table(Input(path)), taxa, prune);
}

}  // namespace treesel::cli
