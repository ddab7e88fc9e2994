#include "cli/commands.hpp"

#include "treesel/core/version.hpp"

namespace treesel::cli {
namespace {

void add_simulate(CLI::App& parent) {
  CLI::App& simulate = *parent.add_subcommand("simulate", "Make sequences or traits with a known truth");
  simulate.require_subcommand(1);
  add_simulate_sequences(simulate);
  add_simulate_traits(simulate);
}

}  // namespace

void define_program(CLI::App& app) {
  app.name("treesel");
  app.description("treesel: which of your candidate trees should you believe?");
  app.set_version_flag("--version", "treesel " + std::string(version()));
  app.require_subcommand(1);
  // The help lists the commands by task.
  const auto add_group = [&](const char* task, std::initializer_list<void (*)(CLI::App&)> commands) {
    for (const auto add : commands) {
      add(app);
      app.get_subcommands({}).back()->group(task);
    }
  };
  add_group("Judge trees", {add_score, add_select});
  add_group("Group taxa", {add_cluster, add_mlm, add_dist});
  add_group("Make and check data", {add_build, add_simulate, add_check});
  app.footer(
      "Examples:\n"
      "  treesel select aln.fasta trees.nwk --report select.html\n"
      "  treesel build aln.fasta | treesel score aln.fasta - --explain\n"
      "  treesel score --help");
}

}  // namespace treesel::cli
