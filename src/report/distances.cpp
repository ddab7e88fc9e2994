#include "treesel/report/distances.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "treesel/core/parallel.hpp"
#include "treesel/core/progress.hpp"
#include "treesel/core/text.hpp"

namespace treesel {
namespace {

constexpr std::size_t kBandCells = std::size_t{1} << 21;

/// Writes distances with a fixed number of decimals, several times as fast as a general formatter.
class DistanceDigits {
 public:
  /// Six decimals, or nine if the alignment is so long that one mismatch needs them.
  explicit DistanceDigits(std::size_t sites) : groups_(sites > 100'000 ? 3 : 2) {
    for (std::size_t i = 0; i < 1000; ++i) fmt::format_to(triples_[i].data(), "{:03}", i);
  }

  std::size_t width() const { return 2 + 3 * groups_; }

  /// Distances are below 10. Writes `width()` bytes and may touch one more.
  char* write(char* out, float distance) const {
    auto rest = static_cast<std::uint64_t>(static_cast<std::int64_t>(distance * (groups_ == 2 ? 1e6 : 1e9) + kHalf));
    std::array<std::uint64_t, 3> parts{};
    for (std::size_t group = groups_; group-- > 0; rest /= 1000) parts[group] = rest % 1000;
    out[0] = static_cast<char>('0' + rest);
    out[1] = '.';
    for (std::size_t group = 0; group < groups_; ++group)
      std::memcpy(out + 2 + 3 * group, triples_[parts[group]].data(), 4);
    return out + width();
  }

 private:
  static constexpr double kHalf = 0.5;

  std::size_t groups_;
  std::array<std::array<char, 4>, 1000> triples_{};
};

/// The text around the numbers, for one format and layout.
struct Style {
  std::string header;
  std::vector<std::string> before_row;   ///< Per taxon. In a list of pairs, before each pair that it starts.
  std::vector<std::string> before_cell;  ///< Per taxon.
  std::string after_cell;
  std::string after_row;
  std::string missing;
  std::string footer;
  bool commas = false;  ///< Whether rows start with a comma, which the first must lose.
};

Style json_style(DistanceLayout layout, const Result& heading, const Taxa& taxa) {
  Style style{};
  const bool pairs = layout == DistanceLayout::pairs;
  const Json names = std::vector(taxa.names().begin(), taxa.names().end());
  style.header = fmt::format("{},\n  \"taxa\": {},\n  \"{}\": [", json_opening(heading), json_text(names),
                             pairs ? "pairs" : "distances");
  for (const Json& name : names) {
    style.before_row.push_back(pairs ? fmt::format(",\n    {{\"taxon1\":{}", json_text(name)) : ",\n    [");
    const char* comma = style.before_cell.empty() ? "" : ",";
    style.before_cell.push_back(pairs ? fmt::format(",\"taxon2\":{},\"distance\":", json_text(name)) : comma);
  }
  (pairs ? style.after_cell : style.after_row) = pairs ? "}" : "]";
  style.missing = "null";
  style.footer = "\n  ]\n}\n";
  style.commas = true;
  return style;
}

Style text_style(bool aligned, DistanceLayout layout, const Taxa& taxa, std::size_t number_width) {
  std::size_t name_width = 6;
  for (const std::string& name : taxa.names()) name_width = std::max(name_width, printable(name).size());
  const auto field = [&](const std::string& name) {
    std::string text;
    if (!aligned) append_tsv_field(text, name);
    return aligned ? fmt::format("{:<{}}  ", printable(name), name_width) : text;
  };
  const auto unseparated = [&](std::string text) { return text.erase(text.size() - (aligned ? 2 : 1)); };

  Style style{};
  style.missing = aligned ? fmt::format("{:>{}}", "NA", number_width) : "NA";
  if (layout == DistanceLayout::pairs) {
    style.header = field("taxon1") + field("taxon2") + "distance\n";
    for (const std::string& name : taxa.names()) style.before_row.push_back(field(name));
    style.before_cell = style.before_row;
    style.after_cell = "\n";
    return style;
  }
  style.header = unseparated(field("taxon"));
  for (const std::string& name : taxa.names()) {
    const std::size_t width = std::max(printable(name).size(), number_width);
    style.header +=
        aligned ? fmt::format("  {:>{}}", printable(name), width) : fmt::format("\t{}", unseparated(field(name)));
    style.before_row.push_back(unseparated(field(name)));
    style.before_cell.push_back(aligned ? std::string(2 + width - number_width, ' ') : "\t");
  }
  style.header += '\n';
  style.after_row = "\n";
  return style;
}

/// Names are padded to PHYLIP's ten columns but never cut, and lose their blanks, at which readers of long names stop.
Style phylip_style(const Taxa& taxa) {
  Style style{};
  style.header = fmt::format("{}\n", taxa.size());
  for (const std::string& name : taxa.names()) {
    std::string word = printable(name);
    std::ranges::replace(word, ' ', '_');
    style.before_row.push_back(fmt::format("{:<10}", word));
  }
  style.before_cell.assign(taxa.size(), " ");
  style.after_row = "\n";
  style.missing = "NA";
  return style;
}

char* put(char* out, const std::string& text) {
  if (text.size() == 1) *out = text[0];
  return text.size() <= 1 ? out + text.size() : std::copy(text.begin(), text.end(), out);
}

}  // namespace

std::size_t write_distances(Output& output, Format format, DistanceLayout layout, const Result& heading,
                            const Comparer& comparer, const Alignment& alignment) {
  const Taxa& taxa = alignment.taxa();
  const DistanceDigits digits(alignment.sites());
  const Style style = layout == DistanceLayout::phylip ? phylip_style(taxa)
                      : format == Format::json         ? json_style(layout, heading, taxa)
                                               : text_style(format == Format::table, layout, taxa, digits.width());
  const bool pairs = layout == DistanceLayout::pairs;
  std::size_t cell_bytes = 0;
  for (const std::string& before : style.before_cell)
    cell_bytes += before.size() + digits.width() + style.after_cell.size();

  std::vector<TaxonId> all(taxa.size());
  std::iota(all.begin(), all.end(), 0);
  const std::size_t band = std::min(all.size(), std::max<std::size_t>(kBandCells / all.size() / (pairs ? 4 : 1), 32));
  Buffer<float> cells(band * all.size());
  std::vector<Buffer<char>> buffers(band);
  std::vector<std::string_view> texts(band);
  std::vector<std::size_t> undefined(band);
  Progress progress("distances", all.size());
  output.write(style.header);
  for (std::size_t first = 0; first < all.size(); first += band) {
    const auto rows = std::span(all).subspan(first, std::min(band, all.size() - first));
    const auto columns = std::span(all).subspan(pairs ? first : 0);
    comparer.compare(rows, columns, cells.data(), std::numeric_limits<float>::quiet_NaN());
    parallel_for(rows.size(), grain_for(10 * columns.size()), [&](std::size_t i) {
      const std::string& before_row = style.before_row[rows[i]];
      const std::size_t most =
          cell_bytes + before_row.size() * (pairs ? columns.size() : 1) + style.after_row.size() + 1;
      if (buffers[i].size() < most) buffers[i] = Buffer<char>(most);
      char* out = pairs ? buffers[i].data() : put(buffers[i].data(), before_row);
      for (std::size_t j = pairs ? i + 1 : 0; j < columns.size(); ++j) {
        const float distance = cells[i * columns.size() + j];
        out = put(pairs ? put(out, before_row) : out, style.before_cell[columns[j]]);
        out = put(std::isnan(distance) ? put(out, style.missing) : digits.write(out, distance), style.after_cell);
        if (std::isnan(distance) && columns[j] > rows[i]) ++undefined[i];
      }
      texts[i] = {buffers[i].data(), put(out, style.after_row)};
    });
    if (first == 0 && style.commas && !texts[0].empty()) texts[0].remove_prefix(1);
    for (std::size_t i = 0; i < rows.size(); ++i) output.write(texts[i]);
    progress.advance(rows.size());
  }
  output.write(style.footer);
  return std::accumulate(undefined.begin(), undefined.end(), std::size_t{0});
}

}  // namespace treesel
