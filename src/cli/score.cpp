#include <memory>

#include "cli/clustering.hpp"
#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "treesel/core/error.hpp"
#include "treesel/core/log.hpp"
#include "treesel/report/page.hpp"
#include "treesel/report/scores.hpp"
#include "treesel/score/misclassification.hpp"
#include "treesel/score/published_rule.hpp"
#include "treesel/score/tournament.hpp"

namespace treesel::cli {
namespace {

enum class RuleName { nested, published };

struct Options {
  CommonOptions common;
  AlignmentOptions alignment;
  TreeOptions trees;
  ClusteringOptions clustering;
  RuleName rule = RuleName::nested;
  std::size_t resamples = 0;
  std::string labels;
  std::optional<Numbering> numbering;
  std::vector<std::string> outgroup;
  bool explain = false;
  std::string report;
};

const Choices<RuleName> kRules{{"nested", "published"}};
const Choices<Numbering> kNumberings{{"mean", "given"}};

constexpr const char* kHowToRead =
    "Lower is better: a score counts how badly the tree breaks up the clusters; ranks are in brackets.\n"
    "To test by likelihood whether the differences are real, run 'treesel select' on the alignment.";

/// What the trees are judged by.
struct Evidence {
  std::vector<Grouping> groupings;     ///< Flat groups, for the published rule and the report's colours.
  std::unique_ptr<NestedRule> nested;  ///< For the nested rule, and for explanations under either.
};

void check_call(const Options& options) {
  if (options.labels.empty() && options.trees.paths.empty()) {
    throw UsageError("give an alignment and trees, or --labels and trees; see 'treesel score --help'");
  }
  if (options.rule == RuleName::published) {
    if (options.resamples > 0) throw UsageError("--resamples goes with --rule nested");
  } else if (options.numbering || !options.outgroup.empty()) {
    throw UsageError("--numbering and --outgroup go with --rule published; the nested rule depends on neither");
  } else if (options.clustering.search.missing == Missing::sitewise) {
    throw UsageError("--missing sitewise goes with --rule published; the nested rule needs pair distances");
  }
}

Evidence from_labels(const Options& options, const Taxa& taxa, Result& result) {
  Evidence evidence;
  for (const LabelColumn& column : load_labels(options.labels, taxa, options.trees.prune)) {
    evidence.groupings.push_back(grouping_of(column));
    if (options.numbering == Numbering::given) evidence.groupings.back().numbers = column.numbers();
  }
  result.settings["labels"] = options.labels;
  return evidence;
}

Evidence from_alignment(const Options& options, const Alignment& alignment, Result& result) {
  const ClusterOptions search = options.clustering.seeded(options.common.seed);
  result.settings.update({{"alignment", options.alignment.path}, {"missing", kMissing.word(search.missing)}});
  Evidence evidence;
  if (options.rule == RuleName::published) {
    Clusterer clusterer(alignment, search);
    const std::vector<std::size_t> ks = supported_ks(options.clustering.ks, clusterer.distinct());
    evidence.groupings = groupings_of(clusterer.search(ks));
    result.settings.update({{"k", ks}, {"restarts", clusterer.restarts()}});
    note_approximation(result, approximation_of(clusterer));
    return evidence;
  }
  const NestedClusters clusters = resampled_clusters(alignment, options.clustering.ks, options.resamples, search);
  evidence.nested = std::make_unique<NestedRule>(column_names(clusters.ks), clusters.hierarchies);
  if (!options.report.empty()) evidence.groupings = groupings_of(Clusterer(alignment, search).search(clusters.ks));
  result.settings.update({{"k", clusters.ks}, {"resamples", clusters.resamples}, {"restarts", clusters.restarts}});
  note_approximation(result,
                     clusters.sampled ? "large sets of sequences were divided by a sample of their members" : "");
  return evidence;
}

std::unique_ptr<PublishedRule> published_rule(const Options& options, const Evidence& evidence, const Taxa& taxa,
                                              Result& result) {
  std::vector<TaxonId> outgroup;
  for (const std::string& name : options.outgroup) outgroup.push_back(find_taxon(taxa, name, "--outgroup"));
  const Numbering numbering = options.numbering.value_or(Numbering::mean);
  result.settings.update({{"numbering", kNumberings.word(numbering)}, {"outgroup", options.outgroup}});
  return std::make_unique<PublishedRule>(evidence.groupings, numbering, std::move(outgroup), options.common.seed);
}

void write_report(Output& page, Result result, const ScoredTrees& scored, const Tournament& tournament,
                  const Evidence& evidence) {
  std::vector<DrawnTree> drawn;
  for (const auto& [position, tree] : tournament.leaders) drawn.push_back({scored.indices[position], tree});
  result.details["drawings"] = drawings_json(drawn, scored.taxa, evidence.groupings, *evidence.nested);
  result.table = score_table(scored, Format::json);
  write_page(page, std::move(result));
}

void score_trees(const Options& options, const Alignment* alignment, TreeStream& trees, Job& job, Output* page) {
  const Taxa& taxa = trees.taxa();
  Result result = job.result("score");
  result.settings = {{"trees", options.trees.paths},
                     {"rule", kRules.word(options.rule)},
                     {"prune", options.trees.prune},
                     {"burnin", options.trees.burnin}};
  Evidence evidence =
      alignment != nullptr ? from_alignment(options, *alignment, result) : from_labels(options, taxa, result);
  const bool nested = options.rule == RuleName::nested;
  if (!evidence.nested && (nested || options.explain || page != nullptr)) {
    evidence.nested = std::make_unique<NestedRule>(evidence.groupings);
  }
  const auto published = nested ? nullptr : published_rule(options, evidence, taxa, result);
  log::debug("scoring trees on {} taxa", taxa.size());

  Tournament tournament(nested ? static_cast<const Rule&>(*evidence.nested) : *published, trees,
                        options.explain ? evidence.nested.get() : nullptr, page != nullptr ? kTreesOnPage : 0);
  const ScoredTrees scored{taxa,          tournament.sheet, Ranking(tournament.sheet),
                           trees.names(), trees.indices(),  std::move(tournament.explanations)};
  result.rows_name = "trees";
  result.summary = score_verdict(scored);
  if (page != nullptr) write_report(*page, result, scored, tournament, evidence);

  result.table = score_table(scored, job.format());
  result.details["verdict"] = result.summary;
  result.summary = fmt::format("{}\n{}", result.summary, kHowToRead);
  if (options.explain && job.format() == Format::json) result.details["explanations"] = explanations_json(scored);
  if (options.explain && job.format() == Format::table) result.summary.insert(0, explanations_text(scored) + '\n');
  job.finish(result);
}

void run(const Options& given) {
  check_call(given);
  Options options = given;
  // With --labels, what stands in the alignment's place is the first tree file.
  if (!options.labels.empty())
    options.trees.paths.insert(options.trees.paths.begin(), std::exchange(options.alignment.path, {}));
  std::vector<std::string> inputs = input_paths(options.alignment, options.trees);
  inputs.push_back(options.labels);
  Job job(options.common, inputs);
  Output* page = job.open(options.report);
  if (options.labels.empty()) {
    auto [alignment, trees] = load_alignment_and_trees(options.alignment, options.trees, Lengths::skip);
    score_trees(options, &alignment, trees, job, page);
  } else {
    TreeStream trees = load_trees(options.trees, Lengths::skip);
    score_trees(options, nullptr, trees, job, page);
  }
}

}  // namespace

void add_score(CLI::App& parent) {
  constexpr std::size_t kMostResamples = 1000;
  auto [command, options] = add_command(parent, "score", "Rank trees by misclassification, with no model to choose",
                                        "  treesel score aln.fasta trees.nwk --k 2..7\n"
                                        "  # where each tree goes wrong, and a page to look at\n"
                                        "  treesel score aln.fasta nj.nwk ml.nwk --explain --report score.html\n"
                                        "  # against groups that you already have\n"
                                        "  treesel score --labels families.csv trees.nwk\n"
                                        "  # the score of Wang & Hung's paper\n"
                                        "  treesel score aln.fasta trees.nwk --rule published --outgroup Lemur_catta",
                                        run);
  add_alignment_options(command, options.alignment);
  add_tree_options(command, options.trees)->required(false);
  std::vector<CLI::Option*> search = add_clustering_options(command, options.clustering);
  kRules.add_option(command, "--rule", options.rule, "Clusters within clusters, or the paper's score");
  search.push_back(command
                       .add_option("--resamples", options.resamples,
                                   "Site resamples per k; more settle closer calls [default: 3 to 8, by data size]")
                       ->type_name("N")
                       ->transform(whole_number(2, kMostResamples)));
  CLI::Option* labels =
      command.add_option("--labels", options.labels, "Score on the groups in this table; give no ALN");
  for (CLI::Option* option : search) labels->type_name("TABLE")->excludes(option);
  kNumberings.add_option(command, "--numbering", options.numbering,
                         "For --rule published: all numberings of the groups, or their own [default: mean]");
  command.add_option("--outgroup", options.outgroup, "For --rule published: root on these taxa (repeat for several)")
      ->type_name("TAXON")
      ->allow_extra_args(false);
  command.add_flag("--explain", options.explain, "List the clusters that each tree breaks and the taxa most to blame");
  add_report_option(command, options.report);
  add_format_option(command, options.common);
  add_common_options(command, options.common);
}

}  // namespace treesel::cli
