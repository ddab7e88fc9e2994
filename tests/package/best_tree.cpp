// best_tree ALN TREES prints the name of the tree with the least misclassification.

#include <iostream>

#include "treesel/score/misclassification.hpp"
#include "treesel/score/tournament.hpp"
#include "treesel/seq/read.hpp"

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  const treesel::Alignment alignment = treesel::read_alignment(treesel::Input(argv[1]));
  std::vector<treesel::Input> files;
  files.emplace_back(argv[2]);
  treesel::TreeStream trees(std::move(files), alignment.taxa());

  const treesel::NestedRule rule = treesel::resampled_clusters(alignment, treesel::default_ks(), 0, {}).rule();
  const treesel::Ranking ranking(treesel::Tournament(rule, trees).sheet);
  std::cout << trees.names()[ranking.order.front()] << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
