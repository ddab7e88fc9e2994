#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "treesel/tree/tree.hpp"

namespace treesel {

/// The distinct unrooted topologies among the trees given. Their roots, child orders and lengths play no part.
class Candidates {
 public:
  void add(std::span<const Tree> trees);

  /// In canonical form, in the order in which they first came.
  std::span<const Tree> topologies() const { return topologies_; }

  /// For each tree given, its position in `topologies()`.
  std::span<const std::uint32_t> topology_of_tree() const { return topology_of_tree_; }

  /// A hash of a topology, which breaks ties without regard to the order of the input.
  std::uint64_t fingerprint(std::size_t topology) const { return fingerprints_[topology]; }

 private:
  std::vector<Tree> topologies_;
  std::vector<std::uint64_t> fingerprints_;
  std::vector<std::uint32_t> topology_of_tree_;
  std::unordered_map<std::uint64_t, std::uint32_t> topology_of_fingerprint_;
};

}  // namespace treesel
