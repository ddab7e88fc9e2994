#include <cmath>

#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "cli/mlm_result.hpp"
#include "treesel/core/error.hpp"
#include "treesel/core/log.hpp"
#include "treesel/core/text.hpp"
#include "treesel/report/page.hpp"
#include "treesel/traits/ward.hpp"

namespace treesel::cli {
namespace {

constexpr const char* kExamples =
    "  treesel mlm data/simulated-traits.csv\n"
    "  treesel mlm traits.csv --exclude species --g 3 --write-memberships memberships.tsv\n"
    "  # How well do the traits tell known species apart?\n"
    "  treesel mlm traits.csv --groups species\n"
    "  # Rank trees by the groups that the traits give\n"
    "  treesel mlm data/simulated-traits.csv | treesel score --labels - data/simulated-traits.nwk";

const Choices<ModelKind> kModels{{"mlm", "lm", "gm"}};
const Choices<Covariance> kCovariances{{"equal", "separate"}};
const Choices<Cells> kCells{{"joint", "product"}};
const Choices<GroupCriterion> kCriteria{{"bic", "icl", "jump"}};
const Choices<GroupCriterion> kCriterionNames{{"BIC", "ICL", "the largest jump in likelihood"}};

struct MlmOptions {
  CommonOptions common;
  std::string table;
  ColumnChoices columns;
  bool groups_are_fixed = false;
  ModelSettings model;
  SearchSettings search;
  std::string memberships_path;
  std::string distances_path;
  std::string report;
};

Json settings_json(const MlmOptions& options, const ModelSettings& model) {
  const auto column = [&](bool used) { return used ? Json(options.columns.groups) : Json(); };
  return {{"table", options.table},
          {"model", kModels.word(model.kind)},
          {"covariance", kCovariances.word(model.covariance)},
          {"cells", kCells.word(model.cells.value_or(Cells::joint))},
          {"criterion", kCriteria.word(options.search.criterion)},
          {"paper", options.search.gower_start_only},
          {"start", column(!options.columns.groups.empty() && !options.groups_are_fixed)},
          {"groups", column(options.groups_are_fixed)},
          {"exclude", options.columns.excluded},
          {"cell_prior", model.cell_prior},
          {"covariance_prior", model.covariance_prior},
          {"ridge", model.ridge},
          {"tolerance", model.tolerance},
          {"max_iterations", model.max_iterations}};
}

std::string basis_of(const MlmOptions& options) {
  const std::string given = printable(options.columns.groups);
  if (options.groups_are_fixed) return fmt::format("as given by '{}'", given);
  const std::string model = fmt::format("model {}, {} covariances", kModels.word(options.model.kind),
                                        kCovariances.word(options.model.covariance));
  if (!given.empty()) return fmt::format("fitted from '{}' ({})", given, model);
  if (options.search.group_counts.size() == 1) return fmt::format("as asked ({})", model);
  return fmt::format("chosen by {} ({})", kCriterionNames.word(options.search.criterion), model);
}

void write_distances(Output& output, const TraitTable& table) {
  const Triangle distances = gower_distances(table.continuous, table.categorical, all_rows(table.rows()));
  ResultTable square{table.rows(), {{"taxon", [&](std::size_t row) { return table.taxa[row]; }}}};
  for (std::size_t j = 0; j < table.rows(); ++j) {
    square.columns.push_back({table.taxa[j], [&, j](std::size_t i) { return Real{i == j ? 0 : distances(i, j), 7}; }});
  }
  write_result(output, Format::tsv, {.command = "mlm", .table = std::move(square)});
}

TraitGroups find_groups(const MlmOptions& options, const TraitData& data) {
  SearchSettings search = options.search;
  search.seed = options.common.seed;
  TraitGroups groups = data.given_groups
                           ? fit_given_groups(data.table, options.model, *data.given_groups, options.groups_are_fixed)
                           : ward_mlm(data.table, options.model, search);
  if (groups.settings.cells == Cells::product && !options.model.cells) {
    log::info(
        "too few rows for each combination of levels, so the categorical traits count as independent within "
        "a group; --cells joint overrides this");
  }
  if (groups.searched_rows < data.table.rows()) {
    log::info("the starts were compared on a sample of {} rows, and the best fitted to all", groups.searched_rows);
  }
  return groups;
}

void write_report(Output& page, Result result, const MlmFindings& findings, std::string_view basis) {
  result.summary = fmt::format("{}, {}.", counted(findings.groups.names.size(), "group"), basis);
  // A long table is thinned evenly, since its first rows may all be of one group.
  result.table = membership_table(findings);
  const std::size_t step = (result.table.rows + kRowsOnPage - 1) / kRowsOnPage;
  result.table.rows /= step;
  for (Column& column : result.table.columns)
    column.cell = [step, cell = column.cell](std::size_t row) { return cell(row * step); };
  write_page(page, std::move(result));
}

void run_mlm(const MlmOptions& options) {
  Job job(options.common, {options.table});
  Output* memberships_output = job.open(options.memberships_path);
  Output* distances_output = job.open(options.distances_path);
  Output* page = job.open(options.report);
  const TraitData data = read_traits(Table(Input(options.table)), options.columns);
  log_reading(data);
  if (distances_output != nullptr) write_distances(*distances_output, data.table);
  const TraitGroups groups = find_groups(options, data);

  Result result = job.result("mlm");
  const bool described = job.format() != Format::tsv || memberships_output != nullptr || page != nullptr;
  const Description description =
      described ? describe_groups(data.table, groups.labels, groups.names.size()) : Description();
  const MlmFindings findings{data, groups, description};
  if (memberships_output != nullptr) {
    write_result(*memberships_output, Format::tsv, {.command = result.command, .table = membership_table(findings)});
  }
  if (job.format() == Format::json || page != nullptr) {
    result.settings = settings_json(options, groups.settings);
    result.details.update(mlm_details(findings));
    result.rows_name = "memberships";
  }
  if (page != nullptr) write_report(*page, result, findings, basis_of(options));
  if (job.format() == Format::table) {
    job.output().write(mlm_summary(findings, basis_of(options)));
    return job.commit();
  }
  result.table = job.format() == Format::json ? membership_table(findings) : label_table(data.table, groups);
  job.finish(result);
}

void add_column_options(CLI::App& command, ColumnChoices& columns) {
  const auto add_list = [&](const std::string& name, std::vector<std::string>& list, const std::string& description) {
    command.add_option(name, list, description + "; repeat it, or separate names by commas")
        ->type_name("COLUMN")
        ->allow_extra_args(false)
        ->group("Columns");
  };
  add_list("--exclude", columns.excluded, "Leave out this column");
  add_list("--categorical", columns.categorical, "Take this column's values as levels");
  add_list("--continuous", columns.continuous, "Take this column's values as measurements, however few they are");
  CLI::Option* id = command.add_option("--id", columns.id, "The column of taxon names [default: the first]")
                        ->type_name("COLUMN")
                        ->group("Columns");
  command.add_flag("--no-id", columns.number_rows, "No column has names: number the rows")
      ->excludes(id)
      ->group("Columns");
  command.add_flag("--complete-rows", columns.complete_rows, "Leave out rows with a missing value")->group("Columns");
}

void add_model_options(CLI::App& command, ModelSettings& model) {
  kModels
      .add_option(command, "--model", model.kind,
                  "Modified location model; location model, with a mean for each combination of levels in a group; or "
                  "Gaussian mixture, which ignores the categorical traits")
      ->group("Model");
  kCovariances
      .add_option(command, "--covariance", model.covariance,
                  "One covariance for all groups, or one each. 'equal' splits groups that are more spread than others")
      ->group("Model");
  kCells
      .add_option(command, "--cells", model.cells,
                  "A frequency for each combination of levels, or independent categorical traits [default: joint if "
                  "there are 20 rows per combination]")
      ->group("Model");
  const auto add_real = [&](const std::string& name, double& value, const std::string& description) {
    const auto set = [name, &value](double given) {
      if (!std::isfinite(given) || given < 0) throw UsageError("{} '{}': expected a number of at least 0", name, given);
      value = given;
    };
    command.add_option_function<double>(name, set, description)
        ->type_name("X")
        ->default_str(fmt::format("{}", value))
        ->group("Model");
  };
  add_real("--cell-prior", model.cell_prior, "Rows' worth of the table's level frequencies added to each group");
  add_real("--covariance-prior", model.covariance_prior,
           "Rows' worth of the pooled covariance added to a separate one");
  add_real("--ridge", model.ridge, "Share of each trait's variance added to its variance within groups");
  add_real("--tolerance", model.tolerance, "Stop EM when the log-likelihood per row changes by less");
  command.add_option("--max-iterations", model.max_iterations, "Most EM iterations for one start")
      ->type_name("N")
      ->transform(whole_number(1))
      ->capture_default_str()
      ->group("Model");
}

/// CLI11 applies options in the order in which they were added, so the later ones override `--paper`.
void add_search_options(CLI::App& command, MlmOptions& options) {
  const auto as_published = [&options] {
    options.model.cells = Cells::joint;
    options.model.cell_prior = options.model.covariance_prior = 0;
    options.search.criterion = GroupCriterion::jump;
    options.search.gower_start_only = true;
    options.search.sample = SIZE_MAX;
  };
  command.add_flag_callback("--paper", as_published,
                            "The method as published: one start, from Ward's method on all rows; joint cells; no "
                            "priors; the largest jump in likelihood");
  CLI::Option* counts = add_counts_option(command, "--g", options.search.group_counts, 1,
                                          "Numbers of groups to try, by default fewer for a small table")
                            ->default_str("1..10");
  kCriteria.add_option(command, "--criterion", options.search.criterion, "How the number of groups is chosen");
  command.add_option("--sample", options.search.sample, "Compare the starts on at most this many rows")
      ->type_name("N")
      ->transform(whole_number(2))
      ->capture_default_str();
  CLI::Option* start = command.add_option("--start", options.columns.groups, "Start EM from the groups in this column")
                           ->type_name("COLUMN")
                           ->excludes(counts);
  const auto fix_groups = [&options](const std::string& column) {
    options.columns.groups = column;
    options.groups_are_fixed = true;
  };
  command.add_option_function<std::string>("--groups", fix_groups, "Describe the groups in this column as they are")
      ->type_name("COLUMN")
      ->excludes(counts)
      ->excludes(start);
}

}  // namespace

void add_mlm(CLI::App& parent) {
  auto [command, options] = add_command(
      parent, "mlm", "Group taxa by their continuous and categorical traits (Ward-MLM)", kExamples, run_mlm);
  command.add_option("TABLE", options.table, "CSV or TSV with a row per taxon, its name first")
      ->type_name("FILE")
      ->required();
  add_search_options(command, options);
  command
      .add_option("--write-memberships", options.memberships_path,
                  "Write each taxon's membership probabilities and canonical scores to this file")
      ->type_name("FILE");
  command.add_option("--write-distances", options.distances_path, "Write the matrix of Gower distances to this file")
      ->type_name("FILE");
  add_report_option(command, options.report);
  add_column_options(command, options.columns);
  add_model_options(command, options.model);
  add_format_option(command, options.common);
  add_common_options(command, options.common);
}

}  // namespace treesel::cli
