#include "cli/clustering.hpp"
#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "treesel/core/error.hpp"
#include "treesel/core/log.hpp"
#include "treesel/core/text.hpp"
#include "treesel/report/distances.hpp"

namespace treesel::cli {
namespace {

struct Options {
  CommonOptions common;
  AlignmentOptions alignment;
  Correction correction = Correction::p;
  Missing missing = Missing::pairwise;
  DistanceLayout layout = DistanceLayout::square;
};

const Choices<DistanceLayout> kLayouts{{"square", "long", "phylip"}};

void run(const Options& options) {
  if (options.missing == Missing::sitewise) {
    throw UsageError("--missing sitewise compares a sequence with a cluster; pairs take pairwise or complete");
  }
  if (options.layout == DistanceLayout::phylip && options.common.format == Format::json) {
    throw UsageError("--layout phylip is a format of its own; leave out --format json");
  }
  Job job(options.common, {options.alignment.path});
  const Alignment alignment = load_alignment(options.alignment);
  const Buffer<DistinctColumn> columns = compared_columns(alignment, options.missing);
  const Comparer comparer(ColumnBits(alignment, columns),
                          formula_of(options.correction, alignment.coding().alphabet()));
  Result heading = job.result("dist");
  heading.settings = {{"alignment", options.alignment.path},
                      {"distance", kCorrections.word(options.correction)},
                      {"missing", kMissing.word(options.missing)}};
  const std::size_t undefined =
      write_distances(job.output(), job.format(), options.layout, heading, comparer, alignment);
  job.commit();
  if (undefined > 0) log::warn("no site in common for {} of sequences; the distance is NA", counted(undefined, "pair"));
}

}  // namespace

void add_dist(CLI::App& parent) {
  auto [command, options] = add_command(parent, "dist", "Write the distances between all pairs of sequences",
                                        "  treesel dist aln.fasta\n"
                                        "  # the ten closest pairs\n"
                                        "  treesel dist aln.fasta --layout long | tail -n +2 | sort -g -k3 | head\n"
                                        "  treesel dist aln.fasta --distance k2p --layout phylip -o aln.dist",
                                        run);
  add_alignment_options(command, options.alignment);
  kCorrections.add_option(command, "--distance", options.correction,
                          "Share of mismatches, Jukes-Cantor or Kimura; for protein the last two are Poisson");
  kMissing.add_option(command, "--missing", options.missing, "How gaps and ambiguity codes are left out")
      ->type_name("pairwise|complete");
  kLayouts.add_option(command, "--layout", options.layout, "A matrix, a row per pair, or PHYLIP's matrix");
  add_format_option(command, options.common);
  add_common_options(command, options.common);
}

}  // namespace treesel::cli
