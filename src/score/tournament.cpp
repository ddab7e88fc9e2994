#include "treesel/score/tournament.hpp"

#include <algorithm>

#include "treesel/core/parallel.hpp"
#include "treesel/core/progress.hpp"
#include "treesel/tree/splits.hpp"

namespace treesel {
namespace {

constexpr std::size_t kMostExplained = 10;

void offer(std::vector<Tournament::Leader>& leaders, std::size_t kept, const ScoreSheet& sheet, std::size_t position,
           const Tree& tree) {
  const double total = sheet.total(position);
  const auto total_of = [&](const Tournament::Leader& leader) { return sheet.total(leader.position); };
  const auto place = std::ranges::upper_bound(leaders, total, {}, total_of);
  const auto repeats = [&](const auto& leader) {
    return total_of(leader) == total && robinson_foulds(leader.tree, tree) == 0;
  };
  if (static_cast<std::size_t>(place - leaders.begin()) == kept || std::ranges::any_of(leaders, repeats)) return;
  leaders.insert(place, {position, tree});
  if (leaders.size() > kept) leaders.pop_back();
}

}  // namespace

Tournament::Tournament(const Rule& rule, TreeStream& trees, const NestedRule* explainer, std::size_t kept)
    : sheet(rule) {
  Progress progress("trees scored", 0);
  const auto judge = [&](std::span<const Tree> batch) {
    const std::size_t first = sheet.trees();
    sheet.add(batch);
    for (std::size_t i = 0; i < batch.size(); ++i) offer(leaders, kept, sheet, first + i, batch[i]);
    if (explainer != nullptr) {
      explanations.resize(sheet.trees());
      parallel_for(batch.size(), grain_for(std::size_t{1000} * batch.front().size()), [&](std::size_t i) {
        explanations[first + i] = explain(*explainer, batch[i], trees.taxa(), kMostExplained);
      });
    }
    progress.advance(batch.size());
  };
  // Fetching the text is serial, so the next batch is read while this one is judged.
  for (auto next = trees.next_batch(); !next.empty();) {
    const std::span<const Tree> batch = next;
    side_by_side([&] { next = trees.next_batch(); }, [&] { judge(batch); }, 20 * batch.size() * batch.front().size());
  }
}

}  // namespace treesel
