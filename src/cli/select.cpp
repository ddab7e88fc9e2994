#include <numeric>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "treesel/core/text.hpp"
#include "treesel/report/page.hpp"
#include "treesel/score/misclassification.hpp"
#include "treesel/score/ranking.hpp"
#include "treesel/select/selection.hpp"
#include "treesel/tree/newick.hpp"

namespace treesel::cli {
namespace {

constexpr const char* kExamples = R"(  # Which tree is best, and which others cannot be rejected?
  treesel select aln.fasta trees.nwk
  # Another model, and the winner saved with its fitted branch lengths
  treesel select aln.fasta trees.nwk --model HKY+I+G4 --write-best best.nwk
  # A posterior sample
  treesel select aln.nex run1.t run2.t --burnin 25%
  # Trees that IQ-TREE or RAxML-NG scored under any model
  treesel select --site-lnl run.sitelh)";

struct Options {
  CommonOptions common;
  AlignmentOptions alignment;
  TreeOptions trees;
  SelectOptions select;
  std::string site_lnl;
  std::string write_best;
  std::string write_site_lnl;
  std::string report;
};

/// A selection, and the input that it came from.
struct Outcome {
  Selection selection;
  std::vector<std::string> names;
  std::vector<std::size_t> indices;
  std::optional<Alignment> alignment = std::nullopt;
  Candidates candidates = {};
};

NamedSiteLnl load_site_lnl(const std::string& path) {
  Input input(path);
  return read_site_lnl(input);
}

Outcome select_from_site_lnl(const Options& options, const SelectOptions& settings) {
  auto [values, names] = load_site_lnl(options.site_lnl);
  std::vector<std::size_t> indices(names.size());
  std::iota(indices.begin(), indices.end(), 1);
  return {select_trees(std::move(values), settings), std::move(names), std::move(indices)};
}

Outcome select_from_trees(const Options& options, const SelectOptions& settings) {
  auto [alignment, stream] = load_alignment_and_trees(options.alignment, options.trees, Lengths::skip);
  Candidates candidates;
  for (auto batch = stream.next_batch(); !batch.empty(); batch = stream.next_batch()) candidates.add(batch);
  Selection selection = options.site_lnl.empty()
                            ? select_trees(alignment, candidates, settings)
                            : select_trees(load_site_lnl(options.site_lnl).values, alignment, candidates, settings);
  return {std::move(selection), stream.names(), stream.indices(), std::move(alignment), std::move(candidates)};
}

Cell count_or_missing(std::optional<std::size_t> count) { return count ? whole(*count) : Cell(); }

ResultTable table_of(const Outcome& outcome) {
  const Selection& selection = outcome.selection;
  ResultTable table{selection.order.size(), {}};
  const auto add = [&](const char* name, auto of_finding) {
    table.columns.push_back({name, [&, of_finding](std::size_t row) -> Cell {
                               return of_finding(selection.of_tree(selection.order[row]));
                             }});
  };
  add("rank", [](const Finding& f) { return whole(f.rank); });
  table.columns.push_back({"index", [&](std::size_t row) { return whole(outcome.indices[selection.order[row]]); }});
  table.columns.push_back({"tree", [&](std::size_t row) { return outcome.names[selection.order[row]]; }});
  add("lnl", [](const Finding& f) { return Real{f.lnl, 3}; });
  add("delta_lnl", [](const Finding& f) { return Real{f.delta_lnl, 3}; });
  add("p_au", [](const Finding& f) { return Real{f.support.au, 4}; });
  add("p_kh", [](const Finding& f) { return Real{f.support.kh, 4}; });
  add("p_sh", [](const Finding& f) { return Real{f.support.sh, 4}; });
  add("bp", [](const Finding& f) { return Real{f.support.bp, 4}; });
  add("elw", [](const Finding& f) { return Real{f.support.elw, 4}; });
  add("verdict", [](const Finding& f) { return std::string(name_of(f.verdict)); });
  add("rf_to_best", [](const Finding& f) { return count_or_missing(f.rf_to_best); });
  add("misclass", [](const Finding& f) { return Real{f.misclass, 2}; });
  add("parsimony", [](const Finding& f) { return count_or_missing(f.parsimony); });
  add("me_length", [](const Finding& f) { return Real{f.me_length, 6}; });
  return table;
}

/// Adds the scores per k and the drawings of the leading trees, unless there is nothing to cluster.
void add_clusters(Result& result, const Outcome& outcome, const Alignment& alignment, std::uint64_t seed) {
  Clusterer clusterer(alignment, {.seed = seed});
  const std::vector<std::size_t> ks = default_ks(clusterer.distinct());
  if (ks.empty()) return;
  const NestedRule rule = resampled_clusters(alignment, ks, 0, {.seed = seed}).rule();
  const Selection& selection = outcome.selection;
  ScoreSheet sheet(rule);
  std::vector<DrawnTree> drawn;
  for (const std::uint32_t position :
       std::span(selection.order).first(std::min(kChartedRows, selection.order.size()))) {
    const Tree& tree = outcome.candidates.topologies()[selection.topology_of_tree[position]];
    sheet.add({&tree, 1});
    const bool is_new = std::ranges::none_of(drawn, [&](const DrawnTree& other) { return &other.tree == &tree; });
    if (is_new && drawn.size() < kTreesOnPage) drawn.push_back({outcome.indices[position], tree});
  }
  result.details["drawings"] = drawings_json(drawn, alignment.taxa(), groupings_of(clusterer.search(ks)), rule);
  for (std::size_t column = 0; column < ks.size(); ++column) {
    std::vector<Cell> scores(sheet.trees());
    for (std::size_t row = 0; row < scores.size(); ++row) scores[row] = Real{sheet.score(row, column), 2};
    result.table.columns.push_back({fmt::format("score_{}", rule.columns()[column]),
                                    [scores](std::size_t row) { return row < scores.size() ? scores[row] : Cell(); }});
  }
}

void write_report(Output& page, Result result, const Outcome& outcome, std::uint64_t seed) {
  result.summary = verdict_sentence(outcome.selection, outcome.names);
  result.settings["model"] = result.details["model"];
  if (outcome.alignment) add_clusters(result, outcome, *outcome.alignment, seed);
  write_page(page, std::move(result));
}

std::string summary_of(const Outcome& outcome) {
  const Selection& selection = outcome.selection;
  std::string text = selection.model ? fmt::format("Model: {}\n", to_string(*selection.model)) : "";
  if (const std::size_t screened = selection.count(Verdict::screened); screened > 0) {
    text +=
        fmt::format("Screened: {} too far behind to finish; --all computes everything.\n", counted(screened, "tree"));
  }
  return text + verdict_sentence(selection, outcome.names);
}

void run(const Options& options) {
  const bool has_trees = !options.trees.paths.empty();
  if (!has_trees && (options.site_lnl.empty() || !options.alignment.path.empty())) {
    throw UsageError("select needs an alignment and trees, or --site-lnl FILE; see 'treesel select --help'");
  }
  std::vector<std::string> inputs = input_paths(options.alignment, options.trees);
  inputs.push_back(options.site_lnl);
  Job job(options.common, inputs);
  Output* best_file = job.open(options.write_best);
  Output* site_file = job.open(options.write_site_lnl);
  Output* page = job.open(options.report);
  SelectOptions settings = options.select;
  settings.seed = options.common.seed;
  settings.all |= site_file != nullptr;

  const Outcome outcome = has_trees ? select_from_trees(options, settings) : select_from_site_lnl(options, settings);
  const Selection& selection = outcome.selection;
  if (best_file != nullptr && selection.best_tree)
    best_file->print("{}\n", to_newick(*selection.best_tree, outcome.alignment->taxa()));
  if (site_file != nullptr) write_site_lnl(*site_file, selection.site_lnl, selection.topology_of_tree);

  Result result = job.result("select");
  result.settings = {{"alignment", options.alignment.path},
                     {"trees", options.trees.paths},
                     {"site_lnl", options.site_lnl},
                     {"prune", options.trees.prune},
                     {"burnin", options.trees.burnin},
                     {"replicates", settings.replicates},
                     {"all", settings.all}};
  result.details["model"] = selection.model ? Json(to_string(*selection.model)) : Json();
  result.details["sites"] = selection.site_lnl.pattern_of_site.size();
  result.details["verdict"] = verdict_sentence(selection, outcome.names);
  result.rows_name = "trees";
  result.table = table_of(outcome);
  if (page != nullptr) write_report(*page, result, outcome, settings.seed);
  result.summary = summary_of(outcome);
  job.finish(result);
}

}  // namespace

void add_select(CLI::App& parent) {
  auto [command, options] = add_command(
      parent, "select", "Find the best tree by likelihood, and the others that cannot be rejected", kExamples, run);
  add_alignment_options(command, options.alignment)->required(false);
  add_tree_options(command, options.trees)->required(false);
  CLI::Option* model = command.add_option_function<std::string>(
      "-m,--model", [&model = options.select.model](const std::string& text) { model = parse_model(text); },
      "JC, F81, K80, HKY, SYM, GTR, LG, WAG or JTT, with +F, +I and +G; numbers in braces are fixed, as in "
      "HKY{2}+G4{0.5} [default: GTR+F+G4 or LG+G4]");
  model->type_name("MODEL");
  command.add_option("--replicates", options.select.replicates, "Bootstrap replicates at each of ten sample sizes")
      ->type_name("N")
      ->transform(whole_number(1'000, 100'000'000))
      ->capture_default_str();
  command.add_flag("--all", options.select.all, "Compute everything for every tree, however large the set");
  CLI::Option* best =
      command.add_option("--write-best", options.write_best, "Save the best tree with its fitted branch lengths");
  best->type_name("FILE");
  command
      .add_option("--write-site-lnl", options.write_site_lnl, "Save the site log-likelihoods as .sitelh; implies --all")
      ->type_name("FILE");
  command
      .add_option("--site-lnl", options.site_lnl,
                  "Test the trees of this .sitelh file; ALN and TREES are then optional")
      ->type_name("FILE")
      ->excludes(model, best);
  add_report_option(command, options.report);
  add_format_option(command, options.common);
  add_common_options(command, options.common);
}

}  // namespace treesel::cli
