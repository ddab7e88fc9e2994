#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cli/mlm_result.hpp"
#include "treesel/core/text.hpp"

namespace treesel::cli {
namespace {

/// The members of a group that are named, and the levels of a trait that get a line each.
constexpr std::size_t kNamedMembers = 6;
constexpr std::size_t kListedLevels = 6;

/// A table this small has all its taxa named.
constexpr std::size_t kSmallTable = 40;

/// A row is in doubt if its group has less than this probability.
constexpr double kSureMembership = 0.75;

using Row = std::vector<Cell>;

std::string aligned(const std::vector<std::string>& header, const std::vector<Row>& rows) {
  ResultTable table{rows.size(), {}};
  for (std::size_t i = 0; i < header.size(); ++i) {
    table.columns.push_back({header[i], [&rows, i](std::size_t row) { return rows[row][i]; }});
  }
  std::string text;
  append_aligned(text, table);
  return text;
}

/// A label, then `cell(i)` for each i below `count`.
template <class MakeCell>
Row labelled_row(std::string label, std::size_t count, const MakeCell& cell) {
  Row row{std::move(label)};
  for (std::size_t i = 0; i < count; ++i) row.emplace_back(cell(i));
  return row;
}

std::vector<std::string> group_header(const TraitGroups& groups) {
  std::vector<std::string> header{"group"};
  header.insert(header.end(), groups.names.begin(), groups.names.end());
  return header;
}

/// Enough places to show about three digits of the trait's standard deviation.
int decimals_for(const ContinuousTrait& trait) {
  const double deviation = spread_of(trait, all_rows(trait.values.size())).deviation;
  return std::clamp(2 - static_cast<int>(std::floor(std::log10(deviation))), 0, 12);
}

/// The levels of a trait that are most frequent in some group, at most `kListedLevels` of them or two per group.
std::vector<std::size_t> listed_levels(std::span<const GroupProfile> groups, std::size_t trait) {
  std::vector<double> peaks(groups.front().frequencies[trait].size());
  for (const GroupProfile& group : groups) {
    for (std::size_t k = 0; k < peaks.size(); ++k) peaks[k] = std::fmax(peaks[k], group.frequencies[trait][k]);
  }
  std::vector<RowId> levels = all_rows(peaks.size());
  std::stable_sort(levels.begin(), levels.end(), [&](RowId a, RowId b) { return peaks[a] > peaks[b]; });
  levels.resize(std::min(levels.size(), std::max(kListedLevels, 2 * groups.size())));
  std::sort(levels.begin(), levels.end());
  return {levels.begin(), levels.end()};
}

std::string trait_section(const MlmFindings& findings) {
  const TraitTable& table = findings.data.table;
  const std::vector<GroupProfile>& groups = findings.description.groups;
  std::vector<Row> rows{labelled_row("taxa", groups.size(), [&](std::size_t i) { return whole(groups[i].size); })};
  for (std::size_t t = 0; t < table.continuous.size(); ++t) {
    const int decimals = decimals_for(table.continuous[t]);
    rows.push_back(labelled_row("mean " + table.continuous[t].name, groups.size(), [&](std::size_t i) {
      return Real{groups[i].spreads[t].mean, decimals};
    }));
  }
  std::size_t unlisted = 0;
  for (std::size_t t = 0; t < table.categorical.size(); ++t) {
    const CategoricalTrait& trait = table.categorical[t];
    const std::vector<std::size_t> levels = listed_levels(groups, t);
    unlisted += trait.levels.size() - levels.size();
    for (const std::size_t k : levels) {
      rows.push_back(
          labelled_row(fmt::format("% {} = {}", trait.name, trait.levels[k]), groups.size(), [&](std::size_t i) {
            return Real{100 * groups[i].frequencies[t][k], 0};
          }));
    }
  }
  const std::string note = unlisted == 0 ? "" : fmt::format("({} not shown)\n", counted(unlisted, "rarer level"));
  return aligned(group_header(findings.groups), rows) + note;
}

std::string member_section(const MlmFindings& findings) {
  const TraitTable& table = findings.data.table;
  const TraitGroups& groups = findings.groups;
  std::vector<std::vector<std::string>> members(groups.names.size());
  std::vector<std::string> doubtful;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    members[groups.labels[row]].push_back(table.taxa[row]);
    if (groups.memberships(row, groups.labels[row]) < kSureMembership) doubtful.push_back(table.taxa[row]);
  }
  const std::size_t shown = table.rows() <= kSmallTable ? kSmallTable : kNamedMembers;
  std::string text;
  for (std::size_t i = 0; i < members.size(); ++i) {
    text += fmt::format("Group {}: {}\n", printable(groups.names[i]),
                        members[i].empty() ? "none" : some_of(members[i], shown));
  }
  if (doubtful.empty()) return text;
  return text + fmt::format("In doubt (membership below {}): {}\n", kSureMembership, some_of(doubtful, shown));
}

std::string distance_section(const MlmFindings& findings) {
  const Description& description = findings.description;
  const std::vector<std::string>& names = findings.groups.names;
  if (names.size() < 2) return {};
  std::vector<Row> rows;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto others = description.mixed.row(i);
    // The mixed distance saturates, so far groups are told apart by D2.
    const auto key = [&](std::size_t k) {
      return std::tuple(k == i || std::isnan(others[k]), others[k], description.mahalanobis(i, k));
    };
    std::size_t k = i;
    for (std::size_t other = 0; other < names.size(); ++other) {
      if (other != i && (k == i || key(other) < key(k))) k = other;
    }
    rows.push_back({names[i], names[k], Real{description.mahalanobis(i, k), 1}, Real{description.discrete(i, k), 2},
                    Real{others[k], 2}});
  }
  return aligned({"group", "nearest", "Mahalanobis D2", "discrete (0-1)", "mixed (0-1.41)"}, rows);
}

/// The traits that a canonical variable follows most closely.
std::string leading_traits(const TraitTable& table, const CanonicalVariable& variable) {
  const std::vector<double>& r = variable.correlations;
  std::vector<RowId> order = all_rows(r.size());
  std::stable_sort(order.begin(), order.end(), [&](RowId a, RowId b) { return std::abs(r[a]) > std::abs(r[b]); });
  std::vector<std::string> parts;
  for (const RowId t : std::span(order).first(std::min<std::size_t>(order.size(), 3))) {
    parts.push_back(fmt::format("{} {:+.2f}", table.continuous[t].name, r[t]));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string canonical_section(const MlmFindings& findings) {
  const Description& description = findings.description;
  std::vector<Row> rows;
  for (std::size_t v = 0; v < description.scores.columns(); ++v) {
    const CanonicalVariable& variable = description.canonical[v];
    rows.push_back(
        {fmt::format("can{}", v + 1), Real{100 * variable.share, 0}, leading_traits(findings.data.table, variable)});
  }
  std::string text;
  if (const Wilks& wilks = description.wilks; !rows.empty()) {
    text = aligned({"variable", "% of separation", "strongest correlations within groups"}, rows) +
           fmt::format(
               "Wilks' lambda {:.3g}, F({:.0f}, {:.0f}) = {:.1f}; no test if the groups were fitted to these data.\n",
               wilks.lambda, wilks.df1, wilks.df2, wilks.f);
  }
  if (std::isnan(description.can_r)) return text;
  text += fmt::format("Can-r between the continuous and the categorical traits: {:.2f} overall", description.can_r);
  if (!std::isnan(description.mean_can_r_within))
    text += fmt::format(", {:.2f} within groups", description.mean_can_r_within);
  return text + ".\n";
}

std::string profile_section(const TraitGroups& groups) {
  std::vector<Row> rows;
  for (const ProfilePoint& point : groups.profile) {
    rows.push_back({whole(point.groups), Real{point.log_likelihood, 1}, Real{point.jump, 1}, Real{point.bic, 1},
                    Real{point.icl, 1}, point.groups == groups.chosen.groups ? "<-" : ""});
  }
  std::vector<std::string> picks;
  const auto add_pick = [&](std::string_view rule, std::optional<std::size_t> count) {
    if (count) picks.push_back(fmt::format("{} by {}", *count, rule));
  };
  if (rows.size() > 1) {
    add_pick("BIC", best_group_count(groups.profile, GroupCriterion::bic));
    add_pick("ICL", best_group_count(groups.profile, GroupCriterion::icl));
    add_pick("the largest jump", best_group_count(groups.profile, GroupCriterion::jump));
  }
  add_pick("Mojena's rule", groups.mojena);
  return aligned({"g", "loglik", "jump", "BIC", "ICL", ""}, rows) +
         (picks.empty() ? "" : fmt::format("Number of groups: {}.\n", fmt::join(picks, ", ")));
}

}  // namespace

std::string mlm_summary(const MlmFindings& findings, std::string_view basis) {
  std::vector<std::string> sections{fmt::format("{} in {}, {}.\n", counted(findings.data.table.rows(), "taxon", "taxa"),
                                                counted(findings.groups.names.size(), "group"), basis),
                                    trait_section(findings),
                                    member_section(findings),
                                    distance_section(findings),
                                    canonical_section(findings),
                                    profile_section(findings.groups),
                                    "--format tsv lists each taxon's group; --format json has everything.\n"};
  std::erase(sections, "");
  return fmt::format("{}", fmt::join(sections, "\n"));
}

}  // namespace treesel::cli
