#include "treesel/build/joining.hpp"

#include <numeric>

#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/samples.hpp"
#include "treesel/core/simd.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

/// Either method from its definition, with a full search at each step.
Tree slow_joining(const DistanceMatrix& distances, std::vector<double> sizes, bool by_neighbors) {
  const std::size_t leaves = distances.size();
  std::vector<std::vector<double>> d(2 * leaves, std::vector<double>(2 * leaves));
  std::vector<LinkedNode> nodes;
  std::vector<NodeId> active;
  for (NodeId i = 0; i < leaves; ++i) {
    std::ranges::copy(distances.row(i), d[i].begin());
    nodes.push_back({.taxon = i});
    active.push_back(i);
  }
  while (active.size() > 1) {
    std::vector<double> offsets(nodes.size());
    if (by_neighbors && active.size() > 2) {
      for (const NodeId i : active) {
        for (const NodeId j : active) offsets[i] += d[i][j] / static_cast<double>(active.size() - 2);
      }
    }
    const auto criterion = [&](NodeId i, NodeId j) { return d[i][j] - offsets[i] - offsets[j]; };
    NodeId a = active[0];
    NodeId b = active[1];
    for (const NodeId i : active) {
      for (const NodeId j : active) {
        if (i < j && criterion(i, j) < criterion(a, b)) std::tie(a, b) = std::pair(i, j);
      }
    }
    const auto parent = static_cast<NodeId>(nodes.size());
    nodes[a].parent = nodes[b].parent = parent;
    nodes.emplace_back();
    sizes.push_back(sizes[a] + sizes[b]);
    std::erase_if(active, [&](NodeId i) { return i == a || i == b; });
    for (const NodeId k : active) {
      d[k][parent] = d[parent][k] =
          by_neighbors ? (d[k][a] + d[k][b] - d[a][b]) / 2 : (sizes[a] * d[k][a] + sizes[b] * d[k][b]) / sizes[parent];
    }
    active.push_back(parent);
  }
  return tree_from_links(nodes);
}

void check_same_paths(const Tree& tree, const DistanceMatrix& expected) {
  const DistanceMatrix found = test::path_lengths(tree);
  double worst = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) worst = std::max<double>(worst, std::abs(found(i, j) - expected(i, j)));
  }
  CHECK(worst < 1e-5);
}

TEST_CASE("both methods join as their definitions say, on every instruction set") {
  Random random(1);
  for (std::size_t taxa = 1; taxa < 90; taxa += 1 + taxa / 8) {
    const DistanceMatrix distances =
        test::noisy_path_lengths(test::random_tree(random, taxa), random.uniform(), random);
    std::vector<std::uint32_t> copies(taxa);
    for (std::uint32_t& count : copies) count = static_cast<std::uint32_t>(1 + random.below(4));
    const std::vector<double> sizes(copies.begin(), copies.end());
    const auto by_neighbors = test::topology(slow_joining(distances, sizes, true));
    const auto by_averages = test::topology(slow_joining(distances, sizes, false));
    for (const std::string& target : simd_targets()) {
      CAPTURE(taxa, target);
      use_simd_target(target);
      CHECK(test::topology(neighbor_joining(distances)) == by_neighbors);
      CHECK(test::topology(upgma(distances, copies)) == by_averages);
    }
  }
  use_simd_target(simd_targets().front());
}

TEST_CASE("neighbor-joining recovers a tree from its path lengths") {
  Random random(2);
  for (std::size_t taxa = 2; taxa < 30; ++taxa) {
    const DistanceMatrix distances = test::path_lengths(test::random_tree(random, taxa));
    check_same_paths(neighbor_joining(distances), distances);
  }
}

TEST_CASE("UPGMA recovers a tree with a clock from its path lengths") {
  Random random(3);
  Tree tree = test::random_tree(random, 30);
  for (NodeId node = 0; node < tree.root(); ++node) {
    tree.set_length(node, 0.01 * (tree.parent(node) - (tree.is_leaf(node) ? 0 : node)));
  }
  const DistanceMatrix distances = test::path_lengths(tree);
  check_same_paths(upgma(distances, std::vector<std::uint32_t>(30, 1)), distances);
}

}  // namespace
}  // namespace treesel
