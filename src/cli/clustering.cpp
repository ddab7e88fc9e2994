#include "cli/clustering.hpp"

#include "treesel/core/log.hpp"

namespace treesel::cli {

std::vector<CLI::Option*> add_clustering_options(CLI::App& command, ClusteringOptions& options) {
  constexpr std::size_t kMostRestarts = 10'000;
  CLI::Option* k = add_counts_option(command, "-k,--k", options.ks, 2, "Numbers of clusters")->default_str("2..7");
  kMissing.add_option(command, "--missing", options.search.missing, "How gaps and ambiguity codes are left out");
  return {k,
          command.add_option("--restarts", options.search.restarts, "Starts of each search [default: by data size]")
              ->type_name("N")
              ->transform(whole_number(1, kMostRestarts)),
          command.add_flag("--exact", options.search.exact, "Compare all pairs, however many sequences there are")};
}

void note_approximation(Result& result, const std::string& how) {
  result.details["approximate"] = !how.empty();
  if (how.empty()) return;
  result.details["approximation"] = how;
  log::info("approximate: {}; --exact compares all pairs", how);
}

std::string approximation_of(const Clusterer& clusterer) {
  if (clusterer.searched() == clusterer.distinct()) return {};
  return fmt::format("{} of the {} distinct sequences were clustered, and the rest joined their nearest cluster",
                     clusterer.searched(), clusterer.distinct());
}

}  // namespace treesel::cli
