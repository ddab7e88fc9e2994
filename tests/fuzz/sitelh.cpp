// Site log-likelihoods.
#include <cmath>

#include "fuzz.hpp"
#include "treesel/likelihood/site_lnl.hpp"

void treesel::fuzz::read(std::string_view text) {
  Input input = Input::from_text(text);
  const auto [values, names] = read_site_lnl(input);
  require(!names.empty() && names.size() == values.rows.size());
  for (const std::vector<double>& row : values.rows) require(row.size() == values.pattern_of_site.size());
  for (const double total : values.totals()) require(std::isfinite(total));
}
