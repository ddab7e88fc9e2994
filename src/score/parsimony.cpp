#include "treesel/score/parsimony.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "treesel/core/parallel.hpp"

namespace treesel {
namespace {

using fitch::Plane;

constexpr std::uint8_t kInformative = 0xff;

/// Sorts out a stretch of sites. Where at most one state occurs in two or more residues, missing ones aside, the
/// residues fall into groups that share no state, and every tree needs one step for each group but the first.
class SiteCensus {
 public:
  SiteCensus(const Coding& coding, std::size_t sites)
      : coding_(coding),
        shape_(fitch::Shape::of(coding.states(), sites)),
        row_(shape_.planes()),
        once_(shape_.planes()),
        twice_(shape_.planes()),
        groups_(shape_.blocks * Plane::kBits) {}

  void add(std::span<const Code> codes) {
    fitch::pack(codes, coding_, row_.data());
    for (std::size_t block = 0; block < shape_.blocks; ++block) {
      const std::size_t begin = block * shape_.states;
      const std::size_t end = begin + shape_.states;
      Plane known{};
      for (std::size_t s = begin; s < end; ++s) known = known | ~row_[s];
      Plane new_group = known;
      for (std::size_t s = begin; s < end; ++s) {
        const Plane present = row_[s] & known;
        const Plane again = present & once_[s];
        new_group = new_group & ~again;
        twice_[s] = twice_[s] | again;
        once_[s] = once_[s] | present;
      }
      new_group.for_each_bit([&](std::size_t bit) { ++groups_[block * Plane::kBits + bit]; });
    }
  }

  /// Writes each site's steps, or `kInformative`.
  void write(std::span<std::uint8_t> steps) {
    for (std::uint8_t& count : groups_) count -= count > 0 ? 1 : 0;
    for (std::size_t block = 0; block < shape_.blocks; ++block) {
      Plane one_state{};
      Plane two_states{};
      for (std::size_t s = 0; s < shape_.states; ++s) {
        two_states = two_states | (one_state & twice_[block * shape_.states + s]);
        one_state = one_state | twice_[block * shape_.states + s];
      }
      two_states.for_each_bit([&](std::size_t bit) { groups_[block * Plane::kBits + bit] = kInformative; });
    }
    std::copy_n(groups_.begin(), steps.size(), steps.begin());
  }

 private:
  const Coding& coding_;
  fitch::Shape shape_;
  std::vector<Plane> row_;
  std::vector<Plane> once_;
  std::vector<Plane> twice_;
  std::vector<std::uint8_t> groups_;
};

/// Long rows are handled in stretches of this many sites, whose tables fit in the cache.
constexpr std::size_t kStretch = 16 * Plane::kBits;

/// Calls `work(begin, size)` on the stretches of 0 .. sites.
template <class Work>
void for_each_stretch(std::size_t sites, std::size_t rows, const Work& work) {
  parallel_for((sites + kStretch - 1) / kStretch, grain_for(rows * kStretch / 8),
               [&](std::size_t i) { work(i * kStretch, std::min(kStretch, sites - i * kStretch)); });
}

fitch::Sets sets_of(const Alignment& alignment, std::span<const std::size_t> sites) {
  const auto shape = fitch::Shape::of(alignment.coding().states(), sites.size());
  require_memory(static_cast<double>(alignment.rows() * shape.planes() * sizeof(Plane)), "the parsimony state sets");
  fitch::Sets sets(alignment.rows(), shape);
  for_each_stretch(sites.size(), alignment.rows(), [&](std::size_t begin, std::size_t size) {
    parallel_for(alignment.rows(), 8 * grain_for(size), [&](std::size_t taxon) {
      std::array<Code, kStretch> codes;
      const Code* row = alignment.row(taxon).data();
      std::ranges::transform(sites.subspan(begin, size), codes.begin(), [row](std::size_t site) { return row[site]; });
      fitch::pack({codes.data(), size}, alignment.coding(), sets.row(taxon) + begin / Plane::kBits * shape.states);
    });
  });
  return sets;
}

}  // namespace

Parsimony::Parsimony(const Alignment& alignment) : fixed_steps_(alignment.sites()) {
  for_each_stretch(alignment.sites(), alignment.rows(), [&](std::size_t begin, std::size_t size) {
    SiteCensus census(alignment.coding(), size);
    for (std::size_t taxon = 0; taxon < alignment.rows(); ++taxon)
      census.add(alignment.row(taxon).subspan(begin, size));
    census.write(std::span(fixed_steps_).subspan(begin, size));
  });
  std::vector<std::size_t> sites;
  for (std::size_t site = 0; site < alignment.sites(); ++site) {
    if (fixed_steps_[site] == kInformative) {
      sites.push_back(site);
    } else {
      fixed_length_ += fixed_steps_[site];
    }
  }
  informative_count_ = sites.size();
  informative_ = sets_of(alignment, sites);
}

std::vector<std::uint32_t> Parsimony::site_steps(const Tree& tree) const {
  const std::vector<std::uint32_t> walked = fitch::character_steps(informative_, tree);
  std::vector<std::uint32_t> steps(fixed_steps_.begin(), fixed_steps_.end());
  auto next = walked.begin();
  for (std::uint32_t& count : steps) {
    if (count == kInformative) count = *next++;
  }
  return steps;
}

fitch::Weights Parsimony::slow_site_weights(const Tree& guide) const {
  std::vector<std::uint32_t> steps = fitch::character_steps(informative_, guide);
  steps.resize(informative_count_);
  const double mean = std::accumulate(steps.begin(), steps.end(), 1.0) / static_cast<double>(steps.size() + 1);
  // The weight is inverse to the site's rate, estimated by its steps and shrunk towards the mean.
  std::vector<std::uint8_t> weights(steps.size());
  std::ranges::transform(steps, weights.begin(), [mean](std::uint32_t count) {
    const double weight = (1 + mean) / (std::max(count, 1U) + mean);
    return static_cast<std::uint8_t>(std::max(std::lround(fitch::Weights::kMax * weight), 1L));
  });
  return fitch::Weights(weights);
}

}  // namespace treesel
