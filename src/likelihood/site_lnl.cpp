#include "treesel/likelihood/site_lnl.hpp"

#include <limits>
#include <numeric>

#include "treesel/core/input.hpp"
#include "treesel/core/limits.hpp"
#include "treesel/core/output.hpp"
#include "treesel/core/scan.hpp"
#include "treesel/core/text.hpp"

namespace treesel {
namespace {

// A site with no data can round to just above 0.
constexpr double kHighestValue = 1e-3;
constexpr double kLowestValue = -1e9;

/// The blank-separated words of an input, read a piece at a time.
class Words {
 public:
  explicit Words(Input& input) : input_(input), rest_(input.window()) {}

  /// Empty at the end. Valid until the next call.
  std::string_view next() {
    for (bool more = true;; rest_ = input_.window()) {
      last_ = take_word(rest_);
      if (last_.size() > kMaxNameBytes) throw Error(place(), "a word is over {} bytes long", kMaxNameBytes);
      if (!rest_.empty() || !more) return last_;
      input_.consume(input_.window().size() - last_.size());
      more = input_.read_more(1 << 20);
    }
  }

  /// Of the last word.
  Place place() const { return input_.excerpt().place(last_.data()); }

 private:
  Input& input_;
  std::string_view rest_;
  std::string_view last_;
};

std::size_t read_count(Words& words, std::string_view what, std::size_t most) {
  const std::string_view word = words.next();
  const std::size_t count = parse_count(word).value_or(0);
  if (count == 0) {
    throw Error(words.place(), "expected the number of {}, but found '{}'; a .sitelh file starts like '15 3414'", what,
                snippet(word));
  }
  if (count > most) throw Error(words.place(), "{} {} are past the limit of {}", snippet(word), what, most);
  return count;
}

/// Memory grows with what the file holds, not with what its first line claims.
std::vector<double> read_row(Words& words, std::string_view name, std::size_t sites) {
  std::vector<double> row;
  while (row.size() < sites) {
    const std::string_view word = words.next();
    const std::optional<double> value = parse_real(word);
    if (!value) {
      throw Error(
          words.place(), "'{}' has {} of its {} site values, and then {}", snippet(name), row.size(), sites,
          word.empty() ? "the file ends; is it cut off?" : fmt::format("'{}', which is not a number", snippet(word)));
    }
    if (!(*value >= kLowestValue && *value <= kHighestValue)) {
      throw Error(words.place(), "'{}' is not a site's log-likelihood, which is finite and not above 0", snippet(word));
    }
    row.push_back(*value);
  }
  row.shrink_to_fit();
  return row;
}

}  // namespace

std::vector<double> SiteLnl::weights() const {
  std::vector<double> counts;
  for (const std::vector<double>& row : rows) counts.resize(std::max(counts.size(), row.size()));
  for (const std::uint32_t pattern : pattern_of_site) ++counts[pattern];
  return counts;
}

std::vector<double> SiteLnl::totals() const {
  const std::vector<double> counts = weights();
  std::vector<double> sums(rows.size(), std::numeric_limits<double>::quiet_NaN());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!rows[i].empty()) sums[i] = std::inner_product(counts.begin(), counts.end(), rows[i].begin(), 0.0);
  }
  return sums;
}

NamedSiteLnl read_site_lnl(Input& input) {
  Words words(input);
  const std::size_t trees = read_count(words, "trees", UINT32_MAX);
  const std::size_t sites = read_count(words, "sites", kMaxSites);
  require_memory(static_cast<double>(trees) * static_cast<double>(sites) * sizeof(double), "the site log-likelihoods");
  NamedSiteLnl file;
  while (file.names.size() < trees) {
    const std::string_view name = words.next();
    if (name.empty()) {
      throw Error(words.place(), "the file ends after {} of its {}; is it cut off?", file.names.size(),
                  counted(trees, "tree"));
    }
    if (parse_real(name).value_or(0) < 0) {
      throw Error(words.place(), "expected a tree's name, but found the value {}; each tree needs a name and then {}",
                  snippet(name), counted(sites, "value"));
    }
    file.values.rows.push_back(read_row(words, file.names.emplace_back(name), sites));
  }
  if (const std::string_view extra = words.next(); !extra.empty()) {
    throw Error(words.place(), "found '{}' after the {} of {} that the first line gives", snippet(extra),
                counted(trees, "tree"), counted(sites, "site"));
  }
  file.values.pattern_of_site.resize(sites);
  std::iota(file.values.pattern_of_site.begin(), file.values.pattern_of_site.end(), 0);
  return file;
}

void write_site_lnl(Output& output, const SiteLnl& values, std::span<const std::uint32_t> rows) {
  output.print("{} {}\n", rows.size(), values.pattern_of_site.size());
  for (std::size_t tree = 0; tree < rows.size(); ++tree) {
    output.print("Tree{:<5}", tree + 1);
    for (const std::uint32_t pattern : values.pattern_of_site)
      output.print(" {:.7f}", values.rows[rows[tree]][pattern]);
    output.write("\n");
  }
}

}  // namespace treesel
