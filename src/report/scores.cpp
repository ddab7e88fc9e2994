#include "treesel/report/scores.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "treesel/core/text.hpp"

namespace treesel {
namespace {

constexpr std::size_t kListedInText = 3;

std::vector<std::string> names_of(std::span<const TaxonId> ids, const Taxa& taxa) {
  std::vector<std::string> names;
  names.reserve(ids.size());
  for (const TaxonId taxon : ids) names.push_back(taxa.name(taxon));
  return names;
}

template <class Item>
std::span<const Item> first_few(const std::vector<Item>& items) {
  return std::span(items).first(std::min(items.size(), kListedInText));
}

std::string blamed_text(const Explanation& explanation, const Taxa& taxa) {
  std::vector<std::string> parts;
  for (const Blame& blame : first_few(explanation.taxa)) {
    parts.push_back(fmt::format("{} ({:.2f})", taxa.name(blame.taxon), blame.score));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string broken_text(const Explanation& explanation, const Taxa& taxa) {
  std::vector<std::string> parts;
  for (const BrokenCluster& cluster : first_few(explanation.clusters)) {
    parts.push_back(fmt::format("({})", fmt::join(names_of(cluster.members, taxa), ",")));
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

Cell text_or_missing(std::string text) { return text.empty() ? Cell() : Cell(std::move(text)); }

}  // namespace

ResultTable score_table(const ScoredTrees& scored, Format format) {
  const Ranking& ranking = scored.ranking;
  const bool narrow = format == Format::table;
  const int decimals = narrow ? 2 : 4;
  ResultTable table{ranking.order.size(), {}};
  const auto add = [&](std::string name, std::function<Cell(std::size_t)> of_tree) {
    table.columns.push_back({std::move(name), [&ranking, of_tree = std::move(of_tree)](std::size_t row) {
                               return of_tree(ranking.order[row]);
                             }});
  };
  add("rank", [&](std::size_t tree) { return whole(ranking.ranks[tree]); });
  add("index", [&](std::size_t tree) { return whole(scored.indices[tree]); });
  add("tree", [&](std::size_t tree) { return scored.names[tree]; });
  add("total", [&, decimals](std::size_t tree) { return Real{scored.sheet.total(tree), decimals}; });
  add("wins", [&](std::size_t tree) { return whole(ranking.wins[tree]); });
  const std::vector<std::string>& columns = scored.sheet.rule().columns();
  for (std::size_t c = 0; c < columns.size(); ++c) {
    add(fmt::format("{}{}", narrow ? "" : "score_", columns[c]), [&, c, decimals](std::size_t tree) {
      return Real{scored.sheet.score(tree, c), decimals};
    });
    add(narrow ? "" : fmt::format("rank_{}", columns[c]), [&, c, narrow](std::size_t tree) {
      const std::uint32_t rank = ranking.column_ranks[c][tree];
      return narrow ? Cell(fmt::format("({})", rank)) : whole(rank);
    });
  }
  if (!ranking.standings.empty()) {
    static constexpr std::array kWords = {"best", "too_close", "worse"};
    add("verdict", [&](std::size_t tree) { return kWords.at(static_cast<std::size_t>(ranking.standings[tree])); });
  }
  if (!scored.explanations.empty() && format == Format::tsv) {
    add("broken", [&](std::size_t tree) { return whole(scored.explanations[tree].broken); });
    add("blamed_taxa",
        [&](std::size_t t) { return text_or_missing(blamed_text(scored.explanations[t], scored.taxa)); });
    add("broken_clusters",
        [&](std::size_t t) { return text_or_missing(broken_text(scored.explanations[t], scored.taxa)); });
  }
  return table;
}

std::string score_verdict(const ScoredTrees& scored) {
  const Ranking& ranking = scored.ranking;
  const bool has_noise = !ranking.standings.empty();
  std::vector<std::string> leaders;
  for (const std::uint32_t tree : ranking.order) {
    if (has_noise ? ranking.standings[tree] != Standing::worse : ranking.ranks[tree] == 1)
      leaders.push_back(scored.names[tree]);
  }
  const std::string named = some_of(leaders, 4);
  if (ranking.order.size() == 1) return fmt::format("{} is the only tree.", named);
  if (has_noise && ranking.standings[ranking.order.front()] == Standing::close) {
    return fmt::format("Too close to call: {} trees are within the noise of the clustering ({}).", leaders.size(),
                       named);
  }
  if (leaders.size() > 1) return fmt::format("{} trees tie for first ({}).", leaders.size(), named);
  return fmt::format("{} ranks first{}.", named, has_noise ? ", by more than the noise of the clustering" : "");
}

std::string explanations_text(const ScoredTrees& scored) {
  std::string text;
  for (const std::uint32_t tree : scored.ranking.order) {
    const Explanation& explanation = scored.explanations[tree];
    text += fmt::format("{} (rank {}) breaks {}.\n", printable(scored.names[tree]), scored.ranking.ranks[tree],
                        counted(explanation.broken, "well-supported cluster"));
    if (explanation.broken > 0)
      text += fmt::format("  most to blame: {}\n", printable(blamed_text(explanation, scored.taxa)));
    for (const BrokenCluster& cluster : first_few(explanation.clusters)) {
      text += fmt::format("  {:3.0f}% support: {}\n                out of place: {}\n", 100 * cluster.support,
                          some_of(names_of(cluster.members, scored.taxa), 4),
                          some_of(names_of(cluster.misplaced, scored.taxa), 3));
    }
  }
  return text;
}

Json explanation_json(const Explanation& explanation, const Taxa& taxa) {
  Json json = {{"broken", explanation.broken}, {"taxa", Json::array()}, {"clusters", Json::array()}};
  for (const Blame& blame : explanation.taxa)
    json["taxa"].push_back({{"taxon", taxa.name(blame.taxon)}, {"blame", blame.score}});
  for (const BrokenCluster& cluster : explanation.clusters) {
    json["clusters"].push_back({{"support", cluster.support},
                                {"breaks", cluster.breaks},
                                {"members", names_of(cluster.members, taxa)},
                                {"misplaced", names_of(cluster.misplaced, taxa)}});
  }
  return json;
}

Json explanations_json(const ScoredTrees& scored) {
  Json list = Json::array();
  for (const std::uint32_t tree : scored.ranking.order) {
    Json entry = {{"index", scored.indices[tree]}, {"tree", scored.names[tree]}};
    entry.update(explanation_json(scored.explanations[tree], scored.taxa));
    list.push_back(std::move(entry));
  }
  return list;
}

}  // namespace treesel
