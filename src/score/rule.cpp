#include "treesel/score/rule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace treesel {
namespace {

std::string column_name(std::size_t k) { return fmt::format("k{}", k); }

std::vector<double> one_to(std::size_t count) {
  std::vector<double> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1);
  return numbers;
}

}  // namespace

std::vector<TaxonId> Grouping::labelled_taxa() const {
  std::vector<TaxonId> ids;
  if (std::ranges::count(labels, kNoLabel) == 0) return ids;
  TaxonId next = 0;
  for (const Label label : labels) ids.push_back(label == kNoLabel ? kNoTaxon : next++);
  return ids;
}

std::vector<std::string> names_of(std::span<const Grouping> groupings) {
  std::vector<std::string> names(groupings.size());
  std::ranges::transform(groupings, names.begin(), &Grouping::name);
  return names;
}

std::vector<std::string> column_names(std::span<const std::size_t> ks) {
  std::vector<std::string> names(ks.size());
  std::ranges::transform(ks, names.begin(), column_name);
  return names;
}

Grouping grouping_of(const LabelColumn& column) {
  return {column.name, column.groups, one_to(column.texts.size()), column.texts};
}

std::vector<Grouping> groupings_of(std::span<const Partition> partitions) {
  std::vector<Grouping> groupings;
  for (const Partition& partition : partitions) {
    const std::size_t k = std::ranges::max(partition.labels) + 1;
    groupings.push_back({column_name(k), partition.labels, one_to(k)});
  }
  return groupings;
}

}  // namespace treesel
