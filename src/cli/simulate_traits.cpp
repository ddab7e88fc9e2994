#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "treesel/simulate/traits.hpp"

namespace treesel::cli {
namespace {

constexpr const char* kExamples =
    "  treesel simulate traits --scenario 5 | treesel mlm - --exclude true_group\n"
    "  treesel simulate traits --scenario 8 --write-groups truth.tsv -o traits.tsv";

constexpr std::size_t kMaxGroupSize = 100'000'000;
constexpr int kDecimals = 4;

struct SimulateTraitsOptions {
  CommonOptions common;
  std::size_t scenario = 1;
  std::size_t group_size = 0;
  std::string groups_path;
};

void run_simulate_traits(const SimulateTraitsOptions& options) {
  Job job(options.common, {});
  Output* groups_output = job.open(options.groups_path);
  const std::size_t size = options.group_size > 0 ? options.group_size : published_group_size(options.scenario);
  const SimulatedTraits simulated = simulate_traits(options.scenario, size, Random(options.common.seed));
  const TraitTable& table = simulated.table;

  Result result = job.result("simulate traits");
  result.settings = {{"scenario", options.scenario}, {"group_size", size}};
  result.rows_name = "rows";
  const Column taxon{"taxon", [&](std::size_t row) -> Cell { return table.taxa[row]; }};
  const Column group{"true_group", [&](std::size_t row) { return whole(simulated.groups[row] + 1); }};
  result.table = {table.rows(), {taxon}};
  for (const ContinuousTrait& trait : table.continuous) {
    result.table.columns.push_back({trait.name, [&](std::size_t row) { return Real{trait.values[row], kDecimals}; }});
  }
  for (const CategoricalTrait& trait : table.categorical) {
    result.table.columns.push_back({trait.name, [&](std::size_t row) { return trait.levels[trait.values[row]]; }});
  }
  if (groups_output != nullptr) {
    write_result(*groups_output, Format::tsv, {.command = result.command, .table = {table.rows(), {taxon, group}}});
  } else {
    result.table.columns.push_back(group);
  }
  job.finish(result);
}

}  // namespace

void add_simulate_traits(CLI::App& parent) {
  auto [command, options] = add_command(
      parent, "traits", "Simulate a table of continuous and categorical traits in five groups (Franco & Crossa 2002)",
      kExamples, run_simulate_traits);
  command
      .add_option("--scenario", options.scenario,
                  "1-4: the continuous traits all separate the groups; 5-7: only the first does; 3, 4 and 7: groups "
                  "share levels; 8: levels are cut from continuous traits")
      ->type_name("1..8")
      ->transform(whole_number(1, kTraitScenarios))
      ->capture_default_str();
  command.add_option("--group-size", options.group_size, "Rows per group [default: the paper's 50, 25 or 150]")
      ->type_name("N")
      ->transform(whole_number(2, kMaxGroupSize));
  command
      .add_option("--write-groups", options.groups_path,
                  "Write the true groups to this file, in place of the table's last column, true_group")
      ->type_name("FILE");
  add_format_option(command, options.common);
  add_common_options(command, options.common);
}

}  // namespace treesel::cli
