#include "treesel/seq/write.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "treesel/core/parallel.hpp"
#include "treesel/core/text.hpp"

namespace treesel {

void write_fasta(Output& output, const Alignment& alignment) {
  std::array<char, 256> letters{};
  for (std::size_t code = 0; code < alignment.coding().codes(); ++code) {
    letters[code] = alignment.coding().letter(static_cast<Code>(code));
  }
  const std::size_t page_rows = grain_for(alignment.sites());
  const auto fill = [&](std::string& page, std::size_t first) {
    std::size_t size = 0;
    for (std::size_t taxon = first; taxon < std::min(first + page_rows, alignment.rows()); ++taxon) {
      const std::string header = ">" + printable(alignment.taxa().name(static_cast<TaxonId>(taxon))) + "\n";
      page.resize(std::max(page.size(), size + header.size() + alignment.sites() + 1));
      char* end = std::ranges::copy(header, &page[size]).out;
      end = std::ranges::transform(alignment.row(taxon), end, [&letters](Code code) { return letters[code]; }).out;
      *end++ = '\n';
      size = static_cast<std::size_t>(end - page.data());
    }
    page.resize(size);
  };

  // One batch of pages is written while the next is filled.
  std::vector<std::string> filling(std::clamp<std::size_t>(8'000'000 / alignment.sites(), 2, 16) * thread_count());
  std::vector<std::string> full(filling.size());
  const auto write_full = [&] {
    for (const std::string& page : full) output.write(page);
  };
  for (std::size_t first = 0; first < alignment.rows(); first += filling.size() * page_rows) {
    const auto fill_all = [&] {
      parallel_for(filling.size(), alignment.rows() > page_rows ? 1 : filling.size(),
                   [&](std::size_t i) { fill(filling[i], first + i * page_rows); });
    };
    side_by_side(write_full, fill_all, first * alignment.sites());
    filling.swap(full);
  }
  write_full();
}

}  // namespace treesel
