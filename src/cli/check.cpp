#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "treesel/core/log.hpp"

namespace treesel::cli {
namespace {

constexpr const char* kNamesMatch = "The names match.";

struct CheckOptions {
  CommonOptions common;
  std::vector<std::string> paths;
  ReadOptions reading;
};

/// What one file holds. A NEXUS file may hold both sequences and trees.
struct Contents {
  FileFormat format = FileFormat::unknown;
  std::size_t sites = 0;
  Taxa sequences;
  std::vector<TaxonId> empty_rows;
  std::size_t trees = 0;
  Taxa first_tips;
  std::optional<Input> tree_input;  ///< Rewound, to be read again for its names.
  std::optional<Table> table;
};

void add_alignment(Contents& contents, Input input, const ReadOptions& reading) {
  const std::string source = input.name();
  const AlignmentFile file = read_alignment_file(std::move(input), reading);
  contents.format = file.format;
  contents.sites = file.alignment.sites();
  contents.sequences = file.alignment.taxa();
  contents.empty_rows = warn_of_empty_rows(file.alignment, source);
}

Contents examine(const std::string& path, const ReadOptions& reading, bool keep_trees) {
  Input input(path);
  Contents contents;
  contents.format = detect_format(input);
  if (contents.format == FileFormat::unknown) refuse_format(input, "an alignment, trees or a table");
  if (contents.format == FileFormat::table) {
    contents.table.emplace(std::move(input));
  } else if (contents.format == FileFormat::newick || contents.format == FileFormat::nexus) {
    const bool reads_again = keep_trees || contents.format == FileFormat::nexus;
    if (reads_again) input.allow_rewind();
    TreeCensus census = take_census(input);
    contents.format = census.format;
    contents.trees = census.trees;
    contents.first_tips = std::move(census.first_tips);
    if (reads_again) input.rewind();
    if (census.has_matrix && census.trees == 0) {
      add_alignment(contents, std::move(input), reading);
      return contents;
    }
    if (census.has_matrix) {
      input.read_all();
      add_alignment(contents, Input::from_text(input.window(), input.name()), reading);
    }
    if (reads_again) contents.tree_input = std::move(input);
  } else {
    add_alignment(contents, std::move(input), reading);
  }
  return contents;
}

/// Matches the names as the other commands would, and throws their error. Returns a sentence about the outcome.
std::string compare_names(std::vector<Contents>& files) {
  const Contents* alignment = nullptr;
  std::vector<Input> trees;
  std::vector<const Table*> tables;
  for (Contents& file : files) {
    if (file.sites > 0 && std::exchange(alignment, &file) != nullptr) {
      return "Names were not compared, as there are several alignments.";
    }
    if (file.tree_input) trees.push_back(std::move(*file.tree_input));
    if (file.table) tables.push_back(&*file.table);
  }
  if ((alignment != nullptr) + !trees.empty() + !tables.empty() < 2) return {};
  Taxa taxa = alignment != nullptr ? alignment->sequences : Taxa();
  if (!trees.empty()) {
    const StreamOptions options{.lengths = false};
    TreeStream stream = alignment != nullptr ? TreeStream(std::move(trees), taxa, options, alignment->empty_rows)
                                             : TreeStream(std::move(trees), options);
    while (!stream.next_batch().empty()) continue;
    if (alignment == nullptr) taxa = stream.taxa();
  }
  for (const Table* table : tables) read_labels(*table, taxa);
  return kNamesMatch;
}

ResultTable contents_table(const std::vector<std::string>& paths, const std::vector<Contents>& files) {
  const auto count = [&files](const std::string& name, std::size_t (*of)(const Contents&)) {
    return Column{name, [&files, of](std::size_t i) { return of(files[i]) == 0 ? Cell() : whole(of(files[i])); }};
  };
  return {files.size(),
          {{"file", [&paths](std::size_t i) { return Cell(paths[i]); }},
           {"format", [&files](std::size_t i) { return Cell(std::string(format_name(files[i].format))); }},
           count("sequences", [](const Contents& file) { return file.sequences.size(); }),
           count("sites", [](const Contents& file) { return file.sites; }),
           count("trees", [](const Contents& file) { return file.trees; }),
           count("leaves", [](const Contents& file) { return file.first_tips.size(); })}};
}

void run(const CheckOptions& options) {
  Job job(options.common, options.paths);
  std::vector<Contents> files;
  files.reserve(options.paths.size());
  for (const std::string& path : options.paths)
    files.push_back(examine(path, options.reading, options.paths.size() > 1));

  Result result = job.result("check");
  result.rows_name = "files";
  result.table = contents_table(options.paths, files);
  try {
    result.summary = compare_names(files);
  } catch (const Error&) {
    result.details["names_match"] = false;
    job.finish(result);  // The counts help in mending the names.
    throw;
  }
  result.details["names_match"] = result.summary == kNamesMatch ? Json(true) : Json();
  if (job.format() != Format::table && !result.summary.empty()) log::info("{}", result.summary);
  job.finish(result);
}

}  // namespace

void add_check(CLI::App& parent) {
  auto [command, options] = add_command(parent, "check", "Say what each file holds, and whether the names match",
                                        "  treesel check aln.fasta trees.nwk groups.csv\n"
                                        "  # Count the trees of two MrBayes runs\n"
                                        "  treesel check run1.t run2.t",
                                        run);
  command.add_option("FILE", options.paths, "Alignments, tree files and tables; gzip or '-' too")
      ->required()
      ->type_name("");
  add_reading_options(command, options.reading);
  add_format_option(command, options.common);
  add_common_options(command, options.common);
}

}  // namespace treesel::cli
