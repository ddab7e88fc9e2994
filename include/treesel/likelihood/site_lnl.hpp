// Site log-likelihoods of several trees, and the `.sitelh` files in which IQ-TREE and RAxML-NG keep them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace treesel {

class Input;
class Output;

/// Sites with one pattern have one value.
struct SiteLnl {
  std::vector<std::uint32_t> pattern_of_site;
  std::vector<std::vector<double>> rows;  ///< One per tree, with a value per pattern; empty if it was not computed.

  /// How many sites have each pattern.
  std::vector<double> weights() const;

  /// Each row's sum over the sites; NaN for an empty row.
  std::vector<double> totals() const;
};

struct NamedSiteLnl {
  SiteLnl values;
  std::vector<std::string> names;
};

/// Reads the numbers of trees and of sites, then for each tree a name and its values. Each site is its own pattern.
NamedSiteLnl read_site_lnl(Input& input);

/// Writes the `rows` of `values`, in that order, as Tree1, Tree2 and so on.
void write_site_lnl(Output& output, const SiteLnl& values, std::span<const std::uint32_t> rows);

}  // namespace treesel
