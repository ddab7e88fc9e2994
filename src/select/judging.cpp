#include "select/judging.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "treesel/core/text.hpp"
#include "treesel/score/ranking.hpp"

namespace treesel {
namespace {

/// Two fits of one tree can end this far apart in log-likelihood, and then their site values differ by squares that
/// sum to about twice as much.
constexpr double kFitError = 0.02;

/// Trees that the data cannot tell apart: copies of one topology, or topologies that differ only by branches of no
/// length. They are tested as one, since each would otherwise take support from the others.
struct Groups {
  std::vector<std::uint32_t> leaders;  ///< The best row of each, best first.
  std::vector<std::size_t> of_row;
};

bool are_alike(std::span<const double> a, std::span<const double> b, std::span<const double> weights) {
  double squares = 0;
  for (std::size_t p = 0; p < weights.size() && squares <= 2 * kFitError; ++p) {
    squares += weights[p] * (a[p] - b[p]) * (a[p] - b[p]);
  }
  return squares <= 2 * kFitError;
}

/// `rows` come best first.
Groups group_alike(const SiteLnl& site_lnl, std::span<const std::uint32_t> rows, std::span<const Finding> findings) {
  const std::vector<double> weights = site_lnl.weights();
  Groups groups{{}, std::vector<std::size_t>(findings.size())};
  std::size_t nearest = 0;
  for (const std::uint32_t row : rows) {
    const std::size_t count = groups.leaders.size();
    while (nearest < count && findings[groups.leaders[nearest]].lnl > findings[row].lnl + kFitError) ++nearest;
    std::size_t group = nearest;
    while (group < count && !are_alike(site_lnl.rows[groups.leaders[group]], site_lnl.rows[row], weights)) ++group;
    if (group == count) groups.leaders.push_back(row);
    groups.of_row[row] = group;
  }
  return groups;
}

/// Sets each `lnl`, and returns the rows that have one, best first.
std::vector<std::uint32_t> total_rows(const SiteLnl& site_lnl, std::span<Finding> findings) {
  const std::vector<double> totals = site_lnl.totals();
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < findings.size(); ++row) {
    findings[row].lnl = totals[row];
    if (!site_lnl.rows[row].empty()) rows.push_back(row);
  }
  std::sort(rows.begin(), rows.end(), [&](std::uint32_t a, std::uint32_t b) {
    return std::tie(findings[a].lnl, site_lnl.rows[a]) > std::tie(findings[b].lnl, site_lnl.rows[b]);
  });
  return rows;
}

/// Ranks the trees by how far each topology is `behind`, and puts them in order.
void rank_trees(Selection& selection, std::span<const double> behind) {
  std::vector<double> values;
  for (const std::uint32_t topology : selection.topology_of_tree) values.push_back(behind[topology]);
  const std::vector<std::uint32_t> ranks = ranks_of(values);
  for (std::uint32_t tree = 0; tree < ranks.size(); ++tree) {
    selection.findings[selection.topology_of_tree[tree]].rank = ranks[tree];
    selection.order.push_back(tree);
  }
  std::stable_sort(selection.order.begin(), selection.order.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return ranks[a] < ranks[b]; });
}

}  // namespace

Selection judge(SiteLnl site_lnl, std::span<const std::uint32_t> topology_of_tree, const SelectOptions& options) {
  Selection selection{std::vector<Finding>(site_lnl.rows.size()),
                      std::move(site_lnl),
                      {topology_of_tree.begin(), topology_of_tree.end()}};
  std::vector<Finding>& findings = selection.findings;
  const std::vector<std::uint32_t> rows = total_rows(selection.site_lnl, findings);
  const Groups groups = group_alike(selection.site_lnl, rows, findings);
  const std::vector<Support> supports =
      test_topologies(selection.site_lnl, groups.leaders, options.replicates, options.seed);

  const double best = findings[rows.front()].lnl;
  std::vector<double> behind(findings.size(), 2 * (best - findings[rows.back()].lnl) + 1);
  for (const std::uint32_t row : rows) behind[row] = best - findings[groups.leaders[groups.of_row[row]]].lnl;
  rank_trees(selection, behind);
  for (const std::uint32_t row : rows) {
    Finding& finding = findings[row];
    finding.delta_lnl = best - finding.lnl;
    finding.support = supports[groups.of_row[row]];
    finding.verdict = finding.support.au < kSignificance ? Verdict::rejected : Verdict::plausible;
    if (finding.rank == 1) finding.verdict = Verdict::best;
  }
  return selection;
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 4> kNames = {"best", "plausible", "rejected", "screened"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::size_t Selection::count(Verdict verdict) const {
  return std::count_if(order.begin(), order.end(), [&](std::size_t tree) { return of_tree(tree).verdict == verdict; });
}

std::string verdict_sentence(const Selection& selection, std::span<const std::string> names) {
  const std::size_t tied = selection.count(Verdict::best) - 1;
  const std::size_t others = selection.order.size() - 1 - tied;
  const std::size_t plausible = selection.count(Verdict::plausible);
  std::string sentence = fmt::format("The best tree is '{}'", printable(names[selection.order.front()]));
  if (tied > 0) sentence += fmt::format(", tied with {} more", tied);
  if (others == 0) return sentence + "; there is no other to test it against.";
  const std::string which = others == 1      ? "the other tree"
                            : plausible == 0 ? fmt::format("all {} other trees", others)
                                             : fmt::format("{} of the {} other trees", plausible, others);
  return fmt::format("{}; the data {} {} (AU test at {}).", sentence, plausible == 0 ? "reject" : "cannot reject",
                     which, kSignificance);
}

}  // namespace treesel
