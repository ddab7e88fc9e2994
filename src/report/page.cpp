#include "treesel/report/page.hpp"

#include <algorithm>

#include "treesel/report/scores.hpp"

namespace treesel {
namespace {

/// The files of page/, put together by the build.
constexpr std::string_view kPage =
#include "page.inc"
    ;

constexpr std::string_view kDataSlot = "{{result}}";
constexpr std::size_t kMarkedClusters = 6;

/// Ids as numbers, with -1 for none.
template <class Id>
std::vector<int> ids_of(std::size_t count, const Id& id_of) {
  std::vector<int> ids(count);
  for (std::uint32_t i = 0; i < count; ++i) ids[i] = static_cast<int>(id_of(i));
  return ids;
}

}  // namespace

void write_page(Output& output, Result result) {
  result.details["headline"] = result.summary;
  result.details.emplace("rows", result.table.rows);
  result.details["charted"] = kChartedRows;
  result.table.rows = std::min(result.table.rows, kRowsOnPage);
  const std::size_t slot = kPage.find(kDataSlot);
  output.write(kPage.substr(0, slot));
  write_result(output, Format::json, result);
  output.write(kPage.substr(slot + kDataSlot.size()));
}

Json drawings_json(std::span<const DrawnTree> trees, const Taxa& taxa, std::span<const Grouping> groupings,
                   const NestedRule& rule) {
  Json json = {{"taxa", std::vector(taxa.names().begin(), taxa.names().end())},
               {"groupings", Json::array()},
               {"trees", Json::array()}};
  for (const Grouping& grouping : groupings) {
    json["groupings"].push_back({{"name", grouping.name},
                                 {"groups", grouping.group_names},
                                 {"labels", ids_of(taxa.size(), [&](TaxonId t) { return grouping.labels[t]; })}});
  }
  for (const DrawnTree& drawn : trees) {
    const Tree& tree = drawn.tree;
    json["trees"].push_back({{"index", drawn.index},
                             {"parents", ids_of(tree.size(), [&](NodeId v) { return tree.parent(v); })},
                             {"taxa", ids_of(tree.size(), [&](NodeId v) { return tree.taxon(v); })},
                             {"explanation", explanation_json(explain(rule, tree, taxa, kMarkedClusters), taxa)}});
  }
  return json;
}

}  // namespace treesel
