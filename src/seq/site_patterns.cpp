#include "treesel/seq/site_patterns.hpp"

#include <algorithm>
#include <array>

#include "treesel/core/parallel.hpp"
#include "treesel/seq/columns.hpp"

namespace treesel {
namespace {

constexpr std::size_t kCodes = 256;

std::array<bool, kCodes> codes_in_use(const Alignment& alignment) {
  std::array<bool, kCodes> used{};
  std::fill_n(used.begin(), alignment.coding().states(), true);
  for (std::size_t taxon = 0; taxon < alignment.rows(); ++taxon) {
    for (const Code code : alignment.row(taxon)) used[code] = true;
  }
  return used;
}

}  // namespace

SitePatterns::SitePatterns(const Alignment& alignment) : taxa_(alignment.rows()) {
  Buffer<DistinctColumn> columns = distinct_columns(alignment, &pattern_of_site_);
  const std::size_t distinct = columns.size();
  columns.resize((distinct + kBlock - 1) / kBlock * kBlock);
  std::fill(columns.begin() + distinct, columns.end(), DistinctColumn{});
  for (const DistinctColumn& column : columns) weights_.push_back(column.count);

  const std::array<bool, kCodes> used = codes_in_use(alignment);
  std::array<Code, kCodes> renamed{};
  for (std::size_t code = 0; code < kCodes; ++code) {
    if (!used[code]) continue;
    renamed[code] = static_cast<Code>(code_sets_.size());
    code_sets_.push_back(alignment.coding().state_set(static_cast<Code>(code)));
  }

  codes_.resize(size() * taxa_);
  common_states_.assign(size(), ~StateSet{0});
  parallel_for(blocks(), grain_for(taxa_ * kBlock), [&](std::size_t index) {
    Code* next = codes_.data() + index * taxa_ * kBlock;
    for (std::size_t taxon = 0; taxon < taxa_; ++taxon) {
      const std::span<const Code> row = alignment.row(taxon);
      for (std::size_t pattern = index * kBlock; pattern < (index + 1) * kBlock; ++pattern) {
        const Code code = renamed[row[columns[pattern].site]];
        common_states_[pattern] &= code_sets_[code];
        *next++ = code;
      }
    }
  });
}

std::vector<double> SitePatterns::code_counts() const {
  std::vector<double> by_lane(code_sets_.size() * kBlock);  // Separate sums do not wait for one another.
  for (std::size_t index = 0; index < blocks(); ++index) {
    for (std::size_t i = 0; i < taxa_ * kBlock; ++i) {
      by_lane[block(index)[i] * kBlock + i % kBlock] += weights_[index * kBlock + i % kBlock];
    }
  }
  std::vector<double> counts(code_sets_.size());
  for (std::size_t i = 0; i < by_lane.size(); ++i) counts[i / kBlock] += by_lane[i];
  return counts;
}

}  // namespace treesel
