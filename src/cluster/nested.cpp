#include "treesel/cluster/nested.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "cluster/division.hpp"
#include "cluster/row_kernel.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

/// When sampling, a set larger than `kMostUnsampled` is divided by its first `kPilot` members.
constexpr std::size_t kMostUnsampled = 256;
constexpr std::size_t kPilot = 96;

/// On a ladder k-means peels off one sequence at a time, which is cubic. So a set of more than `kSmallSet` members
/// that has not shrunk by half in `kPatience` divisions is halved around its centre instead.
constexpr std::size_t kSmallSet = 48;
constexpr std::size_t kPatience = 5;

/// How a chain of sets, each inside the last, is shrinking.
struct Pace {
  std::size_t from = SIZE_MAX;
  std::size_t divisions = 0;

  Pace after(std::size_t size) const { return size <= from / 2 ? Pace{size, 0} : Pace{from, divisions + 1}; }
};

/// Gives a pair with no site in common the distance that a third sequence suggests: under a clock, two sequences are
/// no farther apart than the farther of them is from any other. The mean distance would tear close relatives apart.
void bridge_undefined(DistanceMatrix& distances) {
  constexpr std::size_t kMostBridges = 128;
  const std::size_t bridges = std::min(kMostBridges, distances.size());
  std::vector<float> measured;
  for (std::size_t i = 0; i < distances.size(); ++i)
    std::ranges::copy(distances.row(i).first(bridges), std::back_inserter(measured));
  bool unbridged = false;
  for (std::size_t i = 0; i < distances.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!std::isnan(distances(i, j))) continue;
      const float bridged = least_of_greater({&measured[i * bridges], bridges}, &measured[j * bridges]);
      distances.row(i)[j] = distances.row(j)[i] = bridged;
      unbridged |= std::isnan(bridged);
    }
  }
  if (unbridged) fill_undefined(distances);
}

class Nester {
 public:
  Nester(const Comparer& comparer, const DistinctRows& rows, const NestingOptions& options, Random random)
      : options_(options), random_(random), on_demand_{&comparer}, subtree_of_(rows.item_of.size()) {
    // Identical sequences start out as one cluster.
    nodes_.resize(rows.size());
    for (NodeId item = 0; item < rows.size(); ++item) subtree_of_[rows.taxa[item]] = item;
    for (TaxonId taxon = 0; taxon < rows.item_of.size(); ++taxon) nodes_.push_back({rows.item_of[taxon], taxon});
  }

  /// One random sequence serves as the outside of all the others. The shuffle also makes the first members of every
  /// set a random sample, and keeps ties from always falling the same way.
  Tree nest(std::vector<TaxonId> taxa) && {
    random_.shuffle(taxa);
    if (on_demand_.comparer->may_be_undefined() && options_.sampled) {
      DistanceMatrix some = on_demand_.comparer->matrix(std::span(taxa).first(std::min(kPilot, taxa.size())));
      on_demand_.undefined = fill_undefined(some).distance;
    }
    const TaxonId outside = taxa.back();
    taxa.pop_back();
    if (!taxa.empty()) join(resolve({on_demand_, subtree_of_}, {std::move(taxa), {outside}}, {}), subtree_of_[outside]);
    return tree_from_links(nodes_);
  }

 private:
  /// Where sequences get their distances, and the subtree for which each stands.
  struct Frame {
    const DistanceSource& source;
    std::span<NodeId> subtree_of;
  };

  NodeId join(NodeId a, NodeId b) {
    nodes_[a].parent = nodes_[b].parent = static_cast<NodeId>(nodes_.size());
    nodes_.emplace_back();
    return nodes_[a].parent;
  }

  NodeId leave_whole(Frame frame, const NestedSet& set) {
    const auto parent = static_cast<NodeId>(nodes_.size());
    if (set.members.size() == 1) return frame.subtree_of[set.members.front()];
    for (const TaxonId member : set.members) nodes_[frame.subtree_of[member]].parent = parent;
    nodes_.emplace_back();
    return parent;
  }

  /// Joins the nearest two subtrees until one is left; a union is as far from the rest as the mean of its two parts.
  NodeId join_nearest(std::vector<NodeId> subtrees, std::vector<double> distances) {
    const std::size_t stride = subtrees.size();
    const auto at = [&](std::size_t a, std::size_t b) -> double& {
      return distances[std::max(a, b) * stride + std::min(a, b)];
    };
    for (std::size_t last = stride - 1; last > 0; --last) {
      std::size_t kept = 0;
      std::size_t merged = 1;
      for (std::size_t b = 2; b <= last; ++b) {
        for (std::size_t a = 0; a < b; ++a) {
          if (at(a, b) < at(kept, merged)) std::tie(kept, merged) = std::pair(a, b);
        }
      }
      subtrees[kept] = join(subtrees[kept], subtrees[merged]);
      for (std::size_t c = 0; c <= last; ++c) at(kept, c) = (at(kept, c) + at(merged, c)) / 2;
      subtrees[merged] = subtrees[last];
      for (std::size_t c = 0; c < last; ++c) at(merged, c) = at(last, c);
    }
    return subtrees.front();
  }

  /// Computes all the distances within the set and to its neighbours, and goes on from those.
  NodeId resolve_on_matrix(const NestedSet& set) {
    std::vector<TaxonId> taxa = set.members;
    taxa.insert(taxa.end(), set.neighbours.begin(), set.neighbours.end());
    DistanceMatrix matrix = on_demand_.comparer->matrix(taxa);
    if (on_demand_.comparer->may_be_undefined()) bridge_undefined(matrix);
    NestedSet rows;
    std::vector<NodeId> subtree_of;
    for (TaxonId row = 0; row < taxa.size(); ++row) {
      (row < set.members.size() ? rows.members : rows.neighbours).push_back(row);
      subtree_of.push_back(subtree_of_[taxa[row]]);
    }
    return resolve({{.matrix = &matrix}, subtree_of}, rows, {});
  }

  /// The inner half is resolved first, and its centre then stands for it among the rest.
  NodeId resolve_by_halves(Frame frame, const NestedSet& set) {
    const TaxonId centre = divider_.halve();
    std::vector<NestedSet> halves = divider_.clusters();
    frame.subtree_of[centre] = resolve_half(frame, halves[0]);
    halves[1].members.push_back(centre);
    halves[1].neighbours = set.neighbours;
    return resolve_half(frame, halves[1]);
  }

  /// What was a ladder is likely to go on as one, so k-means gets a single chance to show otherwise.
  NodeId resolve_half(Frame frame, const NestedSet& half) {
    return resolve(frame, half, {half.members.size(), kPatience - 2});
  }

  /// The subtree of the set's nested clusters. `Pace` keeps the depth of this recursion logarithmic.
  NodeId resolve(Frame frame, const NestedSet& set, Pace pace) {
    const std::size_t size = set.members.size();
    if (size < 3) return leave_whole(frame, set);
    const bool on_demand = frame.source.matrix == nullptr;
    if (on_demand && (!options_.sampled || size <= kMostUnsampled)) return resolve_on_matrix(set);

    const std::size_t pilot = on_demand ? kPilot : size;
    const bool separates = divider_.load(frame.source, set, pilot);
    if (!separates && pilot == size) return leave_whole(frame, set);
    pace = pace.after(size);
    if (!separates || (size > kSmallSet && pace.divisions >= kPatience)) return resolve_by_halves(frame, set);

    divider_.cluster(std::min(options_.k, pilot - 1), options_.restarts, random_);
    std::vector<double> distances = divider_.cluster_distances();
    std::vector<NodeId> subtrees;
    for (const NestedSet& cluster : divider_.clusters()) subtrees.push_back(resolve(frame, cluster, pace));
    return join_nearest(std::move(subtrees), std::move(distances));
  }

  NestingOptions options_;
  Random random_;
  DistanceSource on_demand_;
  Divider divider_;
  std::vector<LinkedNode> nodes_;
  std::vector<NodeId> subtree_of_;  ///< Per taxon that represents a distinct row.
};

}  // namespace

Tree nested_clusters(const Comparer& comparer, const DistinctRows& rows, const NestingOptions& options, Random random) {
  return Nester(comparer, rows, options, random).nest(rows.taxa);
}

}  // namespace treesel
