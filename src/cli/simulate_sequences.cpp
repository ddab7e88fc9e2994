#include <algorithm>
#include <cmath>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "treesel/core/limits.hpp"
#include "treesel/core/log.hpp"
#include "treesel/core/memory.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/seq/write.hpp"
#include "treesel/simulate/sequences.hpp"
#include "treesel/simulate/trees.hpp"
#include "treesel/tree/newick.hpp"

namespace treesel::cli {
namespace {

enum class Shape { yule, ladder };

constexpr const char* kDefaultModel = "K80{4}+G4{0.5}";
constexpr double kDefaultDepth = 0.2;

struct SimulateOptions {
  CommonOptions common;
  std::size_t taxa = 20;
  Shape shape = Shape::yule;
  std::string tree;
  std::optional<double> paper_rate;
  std::optional<double> depth;
  double rate_spread = 0;
  std::optional<std::size_t> sites;
  std::optional<std::string> model;
  std::size_t loci = 1;
  double missing = 0;
  std::string tree_output;
  std::string candidates_output;
  std::size_t candidates = 10;
  std::size_t moves = 3;
};

std::pair<Tree, Taxa> given_tree(const std::string& path) {
  auto given = load_tree(path);
  for (NodeId node = 0; node < given.first.root(); ++node) {
    const double length = given.first.length(node).value_or(-1);
    if (length < 0 || !std::isfinite(length)) {
      throw Error(Place{path}, "a branch has no length or a negative one; to simulate, each needs 0 or more");
    }
  }
  return given;
}

std::pair<Tree, Taxa> made_tree(const SimulateOptions& options, Random& random) {
  const std::size_t leaves = options.paper_rate ? kPaperTaxa : options.taxa;
  Tree tree;
  Taxa taxa;
  const auto draw = [&] {
    tree = options.paper_rate             ? paper_tree(*options.paper_rate)
           : options.shape == Shape::yule ? yule_tree(leaves, random)
                                          : ladder_tree(leaves, random);
  };
  const auto name = [&] {
    for (std::size_t i = 1; i <= leaves; ++i) taxa.add(fmt::format("t{}", i));
  };
  side_by_side(draw, name, 100 * leaves);
  return {std::move(tree), std::move(taxa)};
}

std::pair<Tree, Taxa> true_tree(const SimulateOptions& options, Random random) {
  auto truth = options.tree.empty() ? made_tree(options, random) : given_tree(options.tree);
  const bool is_random = options.tree.empty() && !options.paper_rate;
  if (options.depth || is_random) scale_to_depth(truth.first, options.depth.value_or(kDefaultDepth));
  if (options.rate_spread > 0) spread_rates(truth.first, options.rate_spread, random);
  return truth;
}

void run_simulate(const SimulateOptions& options) {
  const Model model(parse_model(options.model.value_or(options.paper_rate ? "JC" : kDefaultModel)));
  const SequenceDesign design{options.sites.value_or(options.paper_rate ? 100 : 1000), options.loci, options.missing};
  if (design.loci > design.sites) throw UsageError("--loci {}: there are only {} sites", design.loci, design.sites);
  Job job(options.common, {options.tree});
  Output* tree_output = job.open(options.tree_output);
  Output* candidates_output = job.open(options.candidates_output);
  log::debug("the model is {}", to_string(model.spec()));

  // The nodes and the name of a taxon take a few hundred bytes.
  if (options.tree.empty()) require_memory(static_cast<double>(options.taxa * (design.sites + 400)), "the sequences");
  enum Stream : std::uint8_t { kTree, kSequences, kCandidates };
  const Random random(options.common.seed);
  auto [tree, taxa] = true_tree(options, random.stream(kTree));
  const Alignment alignment = simulate_sequences(tree, std::move(taxa), model, design, random.stream(kSequences));

  if (candidates_output != nullptr) {
    Random moving = random.stream(kCandidates);
    for (std::size_t i = 0; i < options.candidates; ++i) {
      const std::size_t moves = 1 + moving.below(options.moves);
      candidates_output->print("{}\n", to_newick(interchanged(tree, moves, moving), alignment.taxa()));
    }
  }
  if (tree_output != nullptr) tree_output->print("{}\n", to_newick(tree, alignment.taxa()));
  write_fasta(job.output(), alignment);
  job.commit();
}

/// Accepts a number from 0 to `most`. Unlike `CLI::Range`, it refuses NaN.
CLI::Validator up_to(double most) {
  const auto check = [most](const std::string& text) -> std::string {
    double value = 0;
    if (CLI::detail::lexical_cast(text, value) && value >= 0 && value <= most) return {};
    return fmt::format("expected a number from 0 to {}, not '{}'", most, text);
  };
  return {check, ""};
}

template <class Target>
CLI::Option* add_count(CLI::App& command, const std::string& name, Target& target, const std::string& description,
                       std::size_t least, std::size_t most) {
  return command.add_option(name, target, description)->type_name("N")->transform(whole_number(least, most));
}

void add_true_tree_options(CLI::App& command, SimulateOptions& options) {
  constexpr double kMaxLength = 1000;
  auto* taxa =
      add_count(command, "--taxa", options.taxa, "Leaves of a random tree", 2, kMaxTaxa)->capture_default_str();
  auto* shape = Choices<Shape>{{"yule", "ladder"}}.add_option(command, "--shape", options.shape, "Its shape");
  auto* tree = command.add_option("--tree", options.tree, "Use this tree and its branch lengths instead");
  tree->type_name("FILE")->excludes(taxa, shape);
  auto* depth = command.add_option("--depth", options.depth,
                                   "Mean substitutions per site from root to tip [default: 0.2, or the given tree's]");
  depth->type_name("D")->check(up_to(kMaxLength));
  command.add_option("--paper", options.paper_rate, "Use Wang & Hung's 12 taxa instead, every branch this long")
      ->type_name("RATE")
      ->check(up_to(kMaxLength))
      ->excludes(taxa, shape, tree, depth);
  command.add_option("--rate-spread", options.rate_spread, "Standard deviation of the log of a branch's rate")
      ->type_name("S")
      ->check(up_to(10))
      ->capture_default_str();
}

void add_sequence_options(CLI::App& command, SimulateOptions& options) {
  add_count(command, "--sites", options.sites, "Sites [default: 1000; 100 with --paper]", 1, kMaxSites);
  command
      .add_option("--model", options.model,
                  fmt::format("As for select, with numbers in braces [default: {}; JC with --paper]", kDefaultModel))
      ->type_name("MODEL");
  add_count(command, "--loci", options.loci, "Loci, each with its own rate", 1, 1'000'000)->capture_default_str();
  command.add_option("--missing", options.missing, "Share of cells lost as gaps: ends of sequences, or whole loci")
      ->type_name("SHARE")
      ->check(up_to(0.99))
      ->capture_default_str();
}

void add_tree_output_options(CLI::App& command, SimulateOptions& options) {
  command.add_option("--write-tree", options.tree_output, "Save the true tree")->type_name("FILE");
  auto* file =
      command.add_option("--write-candidates", options.candidates_output, "Save wrong trees near the true one");
  file->type_name("FILE");
  add_count(command, "--candidates", options.candidates, "How many wrong trees", 1, 100'000'000)
      ->capture_default_str()
      ->needs(file);
  add_count(command, "--moves", options.moves, "Each is 1 to N random interchanges away", 1, kMaxTaxa)
      ->capture_default_str()
      ->needs(file);
}

}  // namespace

void add_simulate_sequences(CLI::App& parent) {
  auto [command, options] = add_command(
      parent, "sequences", "Evolve an alignment along a known tree, as FASTA",
      "  # A random tree, its alignment and ten wrong trees\n"
      "  treesel simulate sequences --taxa 40 --write-tree true.nwk --write-candidates wrong.nwk -o aln.fasta\n"
      "  # A protein supermatrix along your own tree\n"
      "  treesel simulate sequences --tree tree.nwk --model 'LG+G4{0.8}' --sites 4000 --loci 10 --missing 0.4\n"
      "  # One data set of Wang & Hung's design\n"
      "  treesel simulate sequences --paper 0.05 --seed 7",
      run_simulate);
  add_true_tree_options(command, options);
  add_sequence_options(command, options);
  add_tree_output_options(command, options);
  add_common_options(command, options.common);
}

}  // namespace treesel::cli
