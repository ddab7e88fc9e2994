#include "treesel/likelihood/likelihood.hpp"

#include <algorithm>
#include <numeric>

#include "likelihood/pruning.hpp"
#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

/// The patterns are cut into slices that depend on the data alone, so sums come out the same on any number of threads.
constexpr std::size_t kSliceBlocks = 8;
constexpr std::size_t kMaxSlices = 64;

template <class Real>
Evaluation evaluate_with(BranchTables<Real>& tables, const SitePatterns& patterns, const Model& model, const Tree& tree,
                         std::span<const double> lengths, bool threaded) {
  tables.fill(model, tree, lengths, threaded);
  const std::size_t blocks = patterns.blocks();
  const std::size_t slices = std::min((blocks + kSliceBlocks - 1) / kSliceBlocks, kMaxSlices);
  const std::size_t branches = BranchTables<Real>::kHasSlopes ? tree.root() : 0;
  Evaluation result{0, std::vector<double>(patterns.size()), std::vector<double>(branches),
                    std::vector<double>(branches)};
  std::vector<double> sums(slices * 2 * branches);
  const std::size_t grain = threaded ? grain_for(blocks / slices * tree.size() * model.states() * 16) : slices;
  parallel_for(slices, grain, [&](std::size_t slice) {
    prune(Pruning<Real>{patterns, model, tree, tables, slice * blocks / slices, (slice + 1) * blocks / slices,
                        result.pattern_lnl.data(), sums.data() + slice * 2 * branches});
  });

  result.lnl =
      std::inner_product(result.pattern_lnl.begin(), result.pattern_lnl.end(), patterns.weights().begin(), 0.0);
  for (std::size_t slice = 0; slice < slices; ++slice) {
    for (std::size_t v = 0; v < branches; ++v) {
      result.slopes[v] += sums[2 * (slice * branches + v)];
      result.information[v] += sums[2 * (slice * branches + v) + 1];
    }
  }
  return result;
}

}  // namespace

Likelihood::Likelihood(const SitePatterns& patterns, bool threaded)
    : patterns_(patterns),
      threaded_(threaded),
      exact_(std::make_unique<BranchTables<double>>(patterns.code_sets())),
      fast_(std::make_unique<BranchTables<float>>(patterns.code_sets())) {}

Likelihood::~Likelihood() = default;

Evaluation Likelihood::evaluate(const Model& model, const Tree& tree, std::span<const double> lengths) {
  return evaluate_with(*exact_, patterns_, model, tree, lengths, threaded_);
}

Evaluation Likelihood::differentiate(const Model& model, const Tree& tree, std::span<const double> lengths) {
  return evaluate_with(*fast_, patterns_, model, tree, lengths, threaded_);
}

// Rounding a branch's table moves all the sites alike, and branches of equal length are all rounded the same way.
double Likelihood::rounding_noise() const { return 1e-7 * static_cast<double>(patterns_.sites() * patterns_.taxa()); }

}  // namespace treesel
