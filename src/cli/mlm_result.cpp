#include "cli/mlm_result.hpp"

#include "treesel/core/log.hpp"
#include "treesel/core/text.hpp"

namespace treesel::cli {
namespace {

constexpr std::size_t kNamedColumns = 20;

template <class Trait>
std::vector<std::string> names_of(const std::vector<Trait>& traits) {
  std::vector<std::string> names;
  names.reserve(traits.size());
  for (const Trait& trait : traits) names.push_back(trait.name);
  return names;
}

Column taxon_column(const TraitTable& table) {
  return {"taxon", [&table](std::size_t row) { return table.taxa[row]; }};
}

Column group_column(std::string name, const TraitGroups& groups) {
  return {std::move(name), [&groups](std::size_t row) { return groups.names[groups.labels[row]]; }};
}

/// Adds each column of `matrix`, named by `prefix` and its position.
void add_columns(ResultTable& table, std::string_view prefix, const Matrix& matrix) {
  for (std::size_t i = 0; i < matrix.columns(); ++i) {
    table.columns.push_back({fmt::format("{}{}", prefix, i + 1), [&matrix, i](std::size_t row) {
                               return Real{matrix(row, i), 4};
                             }});
  }
}

Json count_json(std::optional<std::size_t> count) { return count ? Json(*count) : Json(); }

Json matrix_json(const Matrix& matrix) {
  Json rows = Json::array();
  for (std::size_t i = 0; i < matrix.rows(); ++i)
    rows.push_back(std::vector(matrix.row(i).begin(), matrix.row(i).end()));
  return rows;
}

/// An object with a value for each of `names`, which are distinct.
Json named_values(std::span<const std::string> names, std::span<const double> values) {
  Json::object_t members;
  for (std::size_t i = 0; i < names.size(); ++i) members.emplace_back(names[i], values[i]);
  return members;
}

Json dropped_json(std::span<const Dropped> dropped) {
  Json list = Json::array();
  for (const Dropped& some : dropped) {
    for (const std::string& name : some.names) list.push_back({{"name", name}, {"reason", some.reason}});
  }
  return list;
}

Json profile_json(std::span<const ProfilePoint> profile) {
  Json list = Json::array();
  for (const ProfilePoint& point : profile) {
    list.push_back({{"g", point.groups},
                    {"loglik", point.log_likelihood},
                    {"parameters", point.parameters},
                    {"jump", point.jump},
                    {"bic", point.bic},
                    {"icl", point.icl},
                    {"iterations", point.iterations},
                    {"converged", point.converged}});
  }
  return list;
}

Json group_json(const TraitTable& table, const std::string& name, const GroupProfile& group) {
  Json means = Json::object();
  Json deviations = Json::object();
  Json frequencies = Json::object();
  for (std::size_t t = 0; t < table.continuous.size(); ++t) {
    means[table.continuous[t].name] = group.spreads[t].mean;
    deviations[table.continuous[t].name] = group.spreads[t].deviation;
  }
  for (std::size_t t = 0; t < table.categorical.size(); ++t) {
    frequencies[table.categorical[t].name] = named_values(table.categorical[t].levels, group.frequencies[t]);
  }
  return {{"group", name},     {"size", group.size},         {"means", means},
          {"sds", deviations}, {"frequencies", frequencies}, {"can_r", group.can_r}};
}

Json canonical_json(const TraitTable& table, std::span<const CanonicalVariable> variables) {
  const std::vector<std::string> traits = names_of(table.continuous);
  Json list = Json::array();
  for (const CanonicalVariable& variable : variables) {
    list.push_back({{"eigenvalue", variable.eigenvalue},
                    {"share", variable.share},
                    {"coefficients", named_values(traits, variable.coefficients)},
                    {"correlations", named_values(traits, variable.correlations)}});
  }
  return list;
}

}  // namespace

ResultTable label_table(const TraitTable& table, const TraitGroups& groups) {
  return {table.rows(), {taxon_column(table), group_column(fmt::format("g{}", groups.names.size()), groups)}};
}

ResultTable membership_table(const MlmFindings& findings) {
  const TraitTable& table = findings.data.table;
  ResultTable memberships{table.rows(), {taxon_column(table), group_column("group", findings.groups)}};
  add_columns(memberships, "p", findings.groups.memberships);
  add_columns(memberships, "can", findings.description.scores);
  return memberships;
}

Json mlm_details(const MlmFindings& findings) {
  const auto& [data, groups, description] = findings;
  Json described = Json::array();
  for (std::size_t i = 0; i < groups.names.size(); ++i) {
    described.push_back(group_json(data.table, groups.names[i], description.groups[i]));
  }
  const Wilks& wilks = description.wilks;
  return {{"g", groups.chosen.groups},
          {"loglik", groups.chosen.log_likelihood},
          {"parameters", groups.chosen.parameters},
          {"rows", data.table.rows()},
          {"searched_rows", groups.searched_rows},
          {"complete_rows", description.complete_rows},
          {"continuous", names_of(data.table.continuous)},
          {"categorical", names_of(data.table.categorical)},
          {"dropped_columns", dropped_json(data.dropped_columns)},
          {"dropped_rows", dropped_json(data.dropped_rows)},
          {"g_by",
           {{"bic", count_json(best_group_count(groups.profile, GroupCriterion::bic))},
            {"icl", count_json(best_group_count(groups.profile, GroupCriterion::icl))},
            {"jump", count_json(best_group_count(groups.profile, GroupCriterion::jump))},
            {"mojena", count_json(groups.mojena)}}},
          {"profile", profile_json(groups.profile)},
          {"ward_heights", groups.ward_heights},
          {"groups", described},
          {"distances",
           {{"mahalanobis", matrix_json(description.mahalanobis)},
            {"discrete", matrix_json(description.discrete)},
            {"mixed", matrix_json(description.mixed)}}},
          {"wilks", {{"lambda", wilks.lambda}, {"f", wilks.f}, {"df1", wilks.df1}, {"df2", wilks.df2}}},
          {"canonical", canonical_json(data.table, description.canonical)},
          {"can_r", {{"overall", description.can_r}, {"within", description.mean_can_r_within}}}};
}

void log_reading(const TraitData& data) {
  const std::vector<std::string> categorical = names_of(data.table.categorical);
  log::info("{}, {} and {}{}{}", counted(data.table.rows(), "row"),
            counted(data.table.continuous.size(), "continuous trait"), counted(categorical.size(), "categorical trait"),
            categorical.empty() ? "" : ": ", some_of(categorical, kNamedColumns));
  for (const Dropped& some : data.dropped_columns) {
    log::warn("left out {} {}: {}", counted(some.names.size(), "column"), some.reason,
              some_of(some.names, kNamedColumns));
  }
  for (const Dropped& some : data.dropped_rows) {
    log::warn("left out {} {}: {}", counted(some.names.size(), "row"), some.reason, some_of(some.names));
  }
}

}  // namespace treesel::cli
