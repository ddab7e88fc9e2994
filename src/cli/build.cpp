#include <algorithm>

#include "cli/clustering.hpp"
#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "treesel/build/methods.hpp"
#include "treesel/core/error.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/tree/newick.hpp"

namespace treesel::cli {
namespace {

const Choices<Method> kMethods{{"nj", "upgma", "me", "mp"}};

struct BuildOptions {
  CommonOptions common;
  AlignmentOptions alignment;
  std::string methods = "nj,upgma,me,mp";
  Correction distance = Correction::jc;
};

/// The distinct methods of a list, in its order.
std::vector<Method> parse_methods(const std::string& list) {
  std::vector<Method> methods;
  for (const std::string& word : CLI::detail::split(list, ',')) {
    const auto found = std::ranges::find(kMethods.words, CLI::detail::to_lower(CLI::detail::trim_copy(word)));
    if (found == kMethods.words.end()) {
      throw UsageError("--method '{}': expected some of nj, upgma, me and mp, with commas between", list);
    }
    const auto method = static_cast<Method>(found - kMethods.words.begin());
    if (std::ranges::count(methods, method) == 0) methods.push_back(method);
  }
  return methods;
}

void run_build(const BuildOptions& options) {
  const std::vector<Method> methods = parse_methods(options.methods);
  Job job(options.common, {options.alignment.path});
  Alignment alignment = load_alignment(options.alignment);
  if (alignment.rows() < 2) throw Error("a tree needs two or more sequences with data");
  const Taxa taxa = alignment.taxa();
  const std::vector<Tree> trees = build_trees(std::move(alignment), methods, options.distance, options.common.seed);
  std::vector<std::string> lines(trees.size());
  parallel_for(trees.size(), grain_for(100 * taxa.size()),
               [&](std::size_t i) { lines[i] = to_newick(trees[i], taxa, kMethods.word(methods[i])); });
  for (const std::string& line : lines) job.output().print("{}\n", line);
  job.commit();
}

}  // namespace

void add_build(CLI::App& parent) {
  auto [command, options] = add_command(parent, "build", "Make candidate trees, named after their methods",
                                        "  # Four candidates, and the verdict on them\n"
                                        "  treesel build aln.fasta | treesel select aln.fasta -\n"
                                        "  # One neighbor-joining tree on Kimura's distance\n"
                                        "  treesel build aln.fasta --method nj --distance k2p -o nj.nwk",
                                        run_build);
  add_alignment_options(command, options.alignment);
  command
      .add_option("--method", options.methods,
                  "Any of nj (neighbor-joining), upgma, me (balanced minimum evolution) and mp (maximum parsimony)")
      ->type_name("LIST")
      ->capture_default_str();
  kCorrections.add_option(
      command, "--distance", options.distance,
      "Share of mismatches, or Jukes-Cantor's or Kimura's correction (for protein, both are Poisson's)");
  add_common_options(command, options.common);
}

}  // namespace treesel::cli
