#include "cli/commands.hpp"

#include "treesel/core/version.hpp"

namespace treesel::cli {

void define_program(CLI::App& app) {
  app.name("treesel");
  app.description("treesel: which of your candidate trees should you believe?");
  app.set_version_flag("--version", "treesel " + std::string(version()));
  app.require_subcommand(1);
  for (auto* add : {add_score, add_select, add_cluster, add_mlm, add_dist, add_build, add_check}) {
    if (add != nullptr) add(app);
  }
  CLI::App& simulate = *app.add_subcommand("simulate", "Make data with a known truth");
  simulate.require_subcommand(1);
  for (auto* add : {add_simulate_sequences, add_simulate_traits}) {
    if (add != nullptr) add(simulate);
  }
}

}  // namespace treesel::cli
