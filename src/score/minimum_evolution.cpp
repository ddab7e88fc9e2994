#include "treesel/score/minimum_evolution.hpp"

#include <array>
#include <span>
#include <vector>

namespace treesel {
namespace {

struct Leaf {
  TaxonId taxon;
  double weight;  ///< The product of 1 / (degree - 1) over the nodes above it that have been passed.
};

double weighted_sum(std::span<const float> distances, std::span<const Leaf> leaves) {
  std::array<double, 4> sums{};  // Separate sums, so that each addition need not wait for the last.
  std::size_t i = 0;
  for (; i + sums.size() <= leaves.size(); i += sums.size()) {
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += leaves[i + k].weight * distances[leaves[i + k].taxon];
  }
  for (; i < leaves.size(); ++i) sums[0] += leaves[i].weight * distances[leaves[i].taxon];
  return sums[0] + sums[1] + sums[2] + sums[3];
}

double weighted_sum_between(const DistanceMatrix& distances, std::span<const Leaf> a, std::span<const Leaf> b) {
  if (a.size() > b.size()) std::swap(a, b);
  double sum = 0;
  for (const Leaf& leaf : a) sum += leaf.weight * weighted_sum(distances.row(leaf.taxon), b);
  return sum;
}

}  // namespace

double balanced_length(const Tree& tree, const DistanceMatrix& distances) {
  std::vector<Leaf> leaves;
  leaves.reserve(tree.leaf_count());
  std::vector<std::size_t> leaves_before(tree.size() + 1);
  const auto leaves_of = [&](NodeId first, NodeId end) {
    return std::span(leaves).subspan(leaves_before[first], leaves_before[end] - leaves_before[first]);
  };

  double length = 0;
  for (NodeId node = 0; node < tree.size(); ++node) {
    if (tree.is_leaf(node)) leaves.push_back({tree.taxon(node), 1});
    leaves_before[node + 1] = leaves.size();
    if (tree.is_leaf(node)) continue;

    const NodeId begin = tree.subtree_begin(node);
    double across = 0;
    double degree = node == tree.root() ? 0 : 1;
    for (const NodeId child : tree.children(node)) {
      const NodeId middle = tree.subtree_begin(child);
      across += weighted_sum_between(distances, leaves_of(begin, middle), leaves_of(middle, child + 1));
      ++degree;
    }
    const double share = 1 / (degree - 1);
    length += share * across;
    for (Leaf& leaf : leaves_of(begin, node)) leaf.weight *= share;
  }
  return length;
}

}  // namespace treesel
