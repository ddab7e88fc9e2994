#include "cli/clustering.hpp"
#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "treesel/score/rule.hpp"

namespace treesel::cli {
namespace {

struct Options {
  CommonOptions common;
  AlignmentOptions alignment;
  ClusteringOptions clustering;
  std::string labels;
  std::string init_tree;
};

constexpr const char* kHowToRead =
    "wgm sums each sequence's dissimilarity to its own cluster, bgm to all the others, and m = bgm - wgm.";

ResultTable objective_table(std::span<const Grouping> groupings, std::span<const Objective> objectives) {
  return {groupings.size(),
          {{"name", [=](std::size_t i) { return groupings[i].name; }},
           {"k", [=](std::size_t i) { return whole(groupings[i].numbers.size()); }},
           {"wgm",
            [=](std::size_t i) {
              return Real{objectives[i].wgm, 6};
            }},
           {"bgm",
            [=](std::size_t i) {
              return Real{objectives[i].bgm, 6};
            }},
           {"m", [=](std::size_t i) {
              return Real{objectives[i].m(), 6};
            }}}};
}

ResultTable label_table(std::span<const Grouping> groupings, const Taxa& taxa) {
  ResultTable table{taxa.size(), {{"taxon", [&](std::size_t taxon) { return taxa.names()[taxon]; }}}};
  for (const Grouping& grouping : groupings) {
    table.columns.push_back({grouping.name, [&](std::size_t taxon) { return whole(grouping.labels[taxon] + 1); }});
  }
  return table;
}

/// Found clusters are known by their numbers, and given groups by their text.
Json clusterings_json(std::span<const Grouping> groupings, std::span<const Objective> objectives, bool given) {
  Json list = Json::array();
  for (std::size_t i = 0; i < groupings.size(); ++i) {
    Json labels = Json::array();
    for (const Label label : groupings[i].labels) {
      labels.push_back(label == kNoLabel ? Json() : given ? Json(groupings[i].group_names[label]) : Json(label + 1));
    }
    list.push_back({{"name", groupings[i].name},
                    {"k", groupings[i].numbers.size()},
                    {"wgm", objectives[i].wgm},
                    {"bgm", objectives[i].bgm},
                    {"m", objectives[i].m()},
                    {"labels", std::move(labels)}});
  }
  return list;
}

void run(const Options& options) {
  Job job(options.common, {options.alignment.path, options.labels, options.init_tree});
  const Alignment alignment = load_alignment(options.alignment);
  const Taxa& taxa = alignment.taxa();
  Clusterer clusterer(alignment, options.clustering.seeded(options.common.seed));
  Result result = job.result("cluster");
  result.settings = {{"alignment", options.alignment.path},
                     {"missing", kMissing.word(options.clustering.search.missing)}};

  const bool given = !options.labels.empty();
  std::vector<Grouping> groupings;
  std::vector<Objective> objectives;
  if (given) {
    std::vector<std::vector<Label>> labelings;
    for (const LabelColumn& column : load_labels(options.labels, taxa)) {
      groupings.push_back(grouping_of(column));
      labelings.push_back(column.groups);
    }
    objectives = clusterer.evaluate(labelings);
    result.settings["labels"] = options.labels;
    result.table = objective_table(groupings, objectives);
  } else {
    const std::vector<std::size_t> ks = supported_ks(options.clustering.ks, clusterer.distinct());
    const Tree start = options.init_tree.empty() ? Tree() : load_tree(options.init_tree, taxa);
    const std::vector<Partition> partitions = clusterer.search(ks, options.init_tree.empty() ? nullptr : &start);
    groupings = groupings_of(partitions);
    for (const Partition& partition : partitions) objectives.push_back(partition.objective);
    result.settings.update({{"k", ks}, {"restarts", clusterer.restarts()}, {"init_tree", options.init_tree}});
    note_approximation(result, approximation_of(clusterer));
    result.table = label_table(groupings, taxa);
    append_aligned(result.summary, objective_table(groupings, objectives));
    result.summary += '\n';
  }
  result.summary += kHowToRead;
  if (job.format() == Format::json) {
    result.details["taxa"] = std::vector(taxa.names().begin(), taxa.names().end());
    result.details["clusterings"] = clusterings_json(groupings, objectives, given);
  }
  job.finish(result);
}

}  // namespace

void add_cluster(CLI::App& parent) {
  auto [command, options] = add_command(parent, "cluster", "Cluster the sequences by adjusted k-means",
                                        "  treesel cluster aln.fasta --k 2..7\n"
                                        "  # WGM, BGM and M of groups that you already have\n"
                                        "  treesel cluster aln.fasta --labels families.csv\n"
                                        "  # the clusters are labels for score\n"
                                        "  treesel cluster aln.fasta --k 4 | treesel score --labels - trees.nwk",
                                        run);
  add_alignment_options(command, options.alignment);
  std::vector<CLI::Option*> search = add_clustering_options(command, options.clustering);
  search.push_back(command.add_option("--init-tree", options.init_tree, "Add one start made from this tree's clades")
                       ->type_name("FILE"));
  CLI::Option* labels = command.add_option("--labels", options.labels, "Evaluate the groups in this table instead");
  for (CLI::Option* option : search) labels->type_name("TABLE")->excludes(option);
  add_format_option(command, options.common);
  add_common_options(command, options.common);
}

}  // namespace treesel::cli
