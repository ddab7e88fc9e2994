#include "likelihood/pruning.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "likelihood/pruning.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "likelihood/state_vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace treesel::HWY_NAMESPACE {
namespace {

/// Going up, each branch gets a *message*: the likelihood of the taxa below, for each state at the branch's top.
/// Coming down, the message gives way to its *adjoint*: the derivative of the pattern's log-likelihood by it.
/// A branch's slope is then adjoint . Q message. Every node rescales each category on its own, by a power of two.
template <class Real, std::size_t kStates>
class Pruner : StateVectors<Real, kStates> {
  using Ops = StateVectors<Real, kStates>;
  using typename Ops::Int;
  using typename Ops::Ints;
  using typename Ops::Reals;
  using typename Ops::States;
  static constexpr typename Ops::RealTag kD{};
  static constexpr typename Ops::IntTag kDi{};
  static constexpr std::size_t kLanes = Ops::kLanes;
  static constexpr std::size_t kBlock = SitePatterns::kBlock;
  static constexpr std::size_t kCell = (kStates + 1) * kLanes;  ///< A message or an adjoint, then the node's factor.

 public:
  explicit Pruner(const Pruning<Real>& pass)
      : pass_(pass),
        tree_(pass.tree),
        categories_(pass.model.category_rates().size()),
        code_count_(pass.patterns.code_sets().size()),
        leaf_size_(pass.tables.leaf_size()),
        exponents_(categories_ * kBlock),
        codes_(pass.patterns.taxa() * kBlock),
        sums_(BranchTables<Real>::kHasSlopes ? 2 * kLanes * tree_.size() : 0),
        slots_(tree_.size()) {
    place_cells();
    std::copy_n(pass.model.rate_matrix().data(), kStates * kStates, rate_matrix_);
    rates_.assign(pass.model.category_rates().begin(), pass.model.category_rates().end());
    std::fill(sums_.begin(), sums_.end(), 0);
  }

  void run() {
    for (std::size_t block = pass_.begin; block < pass_.end; ++block) {
      load_block(block);
      for (const NodeId v : inner_) go_up(v);
      for (std::size_t at = 0; at < kBlock; at += kLanes) mix_categories(at, pass_.pattern_lnl + block * kBlock + at);
      if constexpr (BranchTables<Real>::kHasSlopes) go_down();
    }
    if constexpr (BranchTables<Real>::kHasSlopes) {
      for (std::size_t i = 0; i < 2 * std::size_t{tree_.root()}; ++i) {
        pass_.branch_sums[i] = hn::GetLane(hn::SumOfLanes(kD, hn::Load(kD, &sums_[i * kLanes])));
      }
    }
  }

 private:
  /// Where a branch keeps its numbers for one vector of patterns.
  struct Branch {
    const Real* table;
    Real* cell;  ///< Null for a leaf.
    Ints codes;
  };

  /// With no way down, a message is needed only until its parent's is made, so the cells form a short stack.
  void place_cells_on_stack() {
    std::size_t top = 0;
    for (const NodeId v : inner_) {
      for (const NodeId child : tree_.children(v)) top -= tree_.is_leaf(child) ? 0 : node_size();
      slots_[v] = std::exchange(top, top + node_size());
    }
  }

  /// The messages of a large tree would not stay in the cache, and making them twice is faster than fetching them.
  /// So its nodes go in legs that share their cells, and only the messages that leave a leg have cells of their own.
  void place_cells_in_legs() {
    constexpr std::size_t kMostBytes = 8 << 20;
    constexpr std::size_t kLegBytes = 256 << 10;
    const std::size_t node_bytes = node_size() * sizeof(Real);
    leg_ = inner_.size() * node_bytes <= kMostBytes ? inner_.size() : std::max<std::size_t>(kLegBytes / node_bytes, 32);
    std::size_t kept = leg_;
    for (std::size_t i = 0; i < inner_.size(); ++i) {
      const NodeId last = inner_[std::min(i - i % leg_ + leg_, inner_.size()) - 1];
      slots_[inner_[i]] = node_size() * (tree_.parent(inner_[i]) <= last ? i % leg_ : kept++);
    }
  }

  void place_cells() {
    for (NodeId v = 0; v < tree_.size(); ++v) {
      if (!tree_.is_leaf(v)) inner_.push_back(v);
    }
    BranchTables<Real>::kHasSlopes ? place_cells_in_legs() : place_cells_on_stack();
    const std::size_t size = std::ranges::max(slots_) + node_size();
    thread_local Buffer<Real> cells;
    if (cells.size() < size) cells.resize(size);
    cells_ = cells.data();
  }

  HWY_INLINE void go_up(NodeId v) {
    for (std::size_t at = 0; at < kBlock; at += kLanes) is_fork(v) ? fork_up(v, at) : polytomy_up(v, at);
  }

  void go_down() {
    for (std::size_t i = inner_.size(); i-- > 0;) {
      if ((i + 1) % leg_ == 0 && i + 1 < inner_.size()) {
        for (const NodeId v : std::span(inner_).subspan(i + 1 - leg_, leg_)) {
          if (slots_[v] < leg_ * node_size()) go_up(v);
        }
      }
      const NodeId v = inner_[i];
      for (std::size_t at = 0; at < kBlock; at += kLanes) is_fork(v) ? fork_down(v, at) : polytomy_down(v, at);
    }
  }

  std::size_t node_size() const { return categories_ * (kStates + 1) * kBlock; }
  bool is_fork(NodeId v) const { return tree_.next_sibling(tree_.first_child(v)) == v - 1; }
  Real* cell(NodeId v, std::size_t at) const { return cells_ + slots_[v] + at * categories_ * (kStates + 1); }

  HWY_INLINE Branch branch(NodeId v, std::size_t at) const {
    if (!tree_.is_leaf(v)) return {pass_.tables.of(v), cell(v, at), hn::Zero(kDi)};
    return {pass_.tables.of(v), nullptr, hn::Load(kDi, &codes_[tree_.taxon(v) * kBlock + at])};
  }

  HWY_INLINE States message(const Branch& from, std::size_t category) const {
    if (from.cell != nullptr) return Ops::load(from.cell + category * kCell);
    return Ops::look_up(from.table + category * leaf_size_, code_count_, from.codes);
  }

  void load_block(std::size_t block) {
    std::copy_n(pass_.patterns.block(block), codes_.size(), codes_.data());
    std::copy_n(&pass_.patterns.weights()[block * kBlock], kBlock, weights_);
    std::fill(exponents_.begin(), exponents_.end(), 0);
    const double share = pass_.model.invariant_share();
    for (std::size_t i = 0; i < kBlock && share > 0; ++i) {
      double sum = 0;
      for (StateSet left = pass_.patterns.common_states()[block * kBlock + i]; left != 0; left &= left - 1) {
        sum += pass_.model.frequencies()[std::countr_zero(left)];
      }
      invariant_[i] = static_cast<Real>(share * sum);
    }
  }

  HWY_INLINE void add_exponent(std::size_t category, std::size_t at, Ints exponent) {
    Int* total = &exponents_[category * kBlock + at];
    hn::Store(hn::Add(hn::Load(kDi, total), exponent), kDi, total);
  }

  HWY_INLINE void fork_up(NodeId v, std::size_t at) {
    const Branch left = branch(tree_.first_child(v), at);
    const Branch right = branch(v - 1, at);
    const Real* matrix = pass_.tables.of(v);
    Real* own = cell(v, at);
    for (std::size_t c = 0; c < categories_; ++c, matrix += kStates * kStates, own += kCell) {
      const States partial = Ops::product(message(left, c), message(right, c));
      const Ints exponent = Ops::exponent_of(Ops::largest(partial));
      const Reals factor = Ops::inverse_power(exponent);
      Ops::store(Ops::times(matrix, Ops::scaled(partial, factor)), own);
      hn::Store(factor, kD, own + kStates * kLanes);
      add_exponent(c, at, exponent);
    }
  }

  /// The product of the children's messages, over 2^`exponent`. Among many children a state may fall far behind and
  /// catch up, so each has its own exponent until the end.
  HWY_NOINLINE States polytomy_partial(NodeId v, std::size_t at, std::size_t category, Ints& exponent) const {
    States partial = Ops::filled(hn::Set(kD, 1));
    Ints exponents[kStates];
    for (Ints& each : exponents) each = hn::Zero(kDi);
    for (const NodeId child : tree_.children(v)) {
      partial = Ops::product(partial, message(branch(child, at), category));
      for (std::size_t s = 0; s < kStates; ++s) {
        const Ints fall = Ops::exponent_of(partial.at[s]);
        partial.at[s] = hn::Mul(partial.at[s], Ops::inverse_power(fall));
        exponents[s] = hn::Add(exponents[s], fall);
      }
    }
    exponent = exponents[0];
    for (const Ints& each : exponents) exponent = hn::Max(exponent, each);
    for (std::size_t s = 0; s < kStates; ++s) {
      partial.at[s] = hn::Mul(partial.at[s], Ops::shrinkage(hn::Sub(exponent, exponents[s])));
    }
    return partial;
  }

  HWY_NOINLINE void polytomy_up(NodeId v, std::size_t at) {
    for (std::size_t c = 0; c < categories_; ++c) {
      Ints exponent;
      const States partial = polytomy_partial(v, at, c, exponent);
      Ops::store(Ops::times(pass_.tables.of(v) + c * kStates * kStates, partial), cell(v, at) + c * kCell);
      add_exponent(c, at, exponent);
    }
  }

  /// Sums the root's categories and the invariant sites, and leaves the root's adjoints.
  void mix_categories(std::size_t at, double* lnl) {
    const Reals invariant = hn::Load(kD, invariant_ + at);
    const auto can_be_invariant = hn::RebindMask(kDi, hn::Gt(invariant, hn::Zero(kD)));
    Ints top = hn::IfThenZeroElse(can_be_invariant, hn::Load(kDi, &exponents_[at]));
    for (std::size_t c = 0; c < categories_; ++c) top = hn::Max(top, hn::Load(kDi, &exponents_[c * kBlock + at]));

    Real* root = cell(tree_.root(), at);
    const Reals share =
        hn::Set(kD, static_cast<Real>((1 - pass_.model.invariant_share()) / static_cast<double>(categories_)));
    Reals total = hn::Mul(invariant, Ops::shrinkage(hn::Max(top, hn::Zero(kDi))));
    for (std::size_t c = 0; c < categories_; ++c) {
      const Reals weight = hn::Mul(share, Ops::shrinkage(hn::Sub(top, hn::Load(kDi, &exponents_[c * kBlock + at]))));
      total = hn::MulAdd(weight, hn::Load(kD, root + c * kCell), total);
      Ops::store(Ops::filled(hn::Zero(kD)), root + c * kCell);
      hn::Store(weight, kD, root + c * kCell);
    }
    for (std::size_t c = 0; c < categories_; ++c) {
      hn::Store(hn::Div(hn::Load(kD, root + c * kCell), total), kD, root + c * kCell);
    }

    HWY_ALIGN Real totals[kLanes];
    HWY_ALIGN Int tops[kLanes];
    hn::Store(total, kD, totals);
    hn::Store(top, kDi, tops);
    for (std::size_t i = 0; i < kLanes; ++i)
      lnl[i] = std::log(totals[i]) + static_cast<double>(tops[i]) * std::numbers::ln2;
  }

  /// Hands a branch its adjoint, and returns `slope` plus this category's part of the branch's.
  HWY_INLINE Reals hand_down(const Branch& to, std::size_t category, const States& sent, const States& adjoint,
                             Reals slope) {
    if (to.cell == nullptr) {
      const Real* slopes = to.table + category * leaf_size_ + kStates * code_count_;
      return hn::Add(slope, Ops::dot(adjoint, Ops::look_up(slopes, code_count_, to.codes)));
    }
    Ops::store(adjoint, to.cell + category * kCell);
    return hn::MulAdd(hn::Set(kD, rates_[category]), Ops::dot(adjoint, Ops::times(rate_matrix_, sent)), slope);
  }

  HWY_INLINE void add_slope(NodeId v, std::size_t at, Reals slope) {
    Real* sums = &sums_[2 * kLanes * v];
    const Reals weighted = hn::Mul(hn::Load(kD, weights_ + at), slope);
    hn::Store(hn::Add(hn::Load(kD, sums), weighted), kD, sums);
    hn::Store(hn::MulAdd(weighted, slope, hn::Load(kD, sums + kLanes)), kD, sums + kLanes);
  }

  HWY_INLINE void fork_down(NodeId v, std::size_t at) {
    const Branch left = branch(tree_.first_child(v), at);
    const Branch right = branch(v - 1, at);
    const Real* matrix = pass_.tables.of(v);
    const Real* own = cell(v, at);
    Reals left_slope = hn::Zero(kD);
    Reals right_slope = hn::Zero(kD);
    for (std::size_t c = 0; c < categories_; ++c, matrix += kStates * kStates, own += kCell) {
      const States above =
          Ops::scaled(Ops::transposed_times(matrix, Ops::load(own)), hn::Load(kD, own + kStates * kLanes));
      const States from_left = message(left, c);
      const States from_right = message(right, c);
      left_slope = hand_down(left, c, from_left, Ops::product(above, from_right), left_slope);
      right_slope = hand_down(right, c, from_right, Ops::product(above, from_left), right_slope);
    }
    add_slope(tree_.first_child(v), at, left_slope);
    add_slope(v - 1, at, right_slope);
  }

  /// A child's adjoint is the posterior probability of each state at the node, over the child's message.
  HWY_NOINLINE void polytomy_down(NodeId v, std::size_t at) {
    Real* own = cell(v, at);
    for (std::size_t c = 0; c < categories_; ++c) {
      Ints exponent;
      const States above =
          Ops::transposed_times(pass_.tables.of(v) + c * kStates * kStates, Ops::load(own + c * kCell));
      Ops::store(Ops::product(above, polytomy_partial(v, at, c, exponent)), own + c * kCell);
    }
    for (const NodeId child : tree_.children(v)) {
      const Branch below = branch(child, at);
      Reals slope = hn::Zero(kD);
      for (std::size_t c = 0; c < categories_; ++c) {
        const States sent = message(below, c);
        slope = hand_down(below, c, sent, Ops::quotient(Ops::load(own + c * kCell), sent), slope);
      }
      add_slope(child, at, slope);
    }
  }

  HWY_ALIGN Real weights_[kBlock] = {};
  HWY_ALIGN Real invariant_[kBlock] = {};  ///< Each pattern's likelihood as an invariant site, times their share.
  Real rate_matrix_[kStates * kStates] = {};
  const Pruning<Real>& pass_;
  const Tree& tree_;
  std::size_t categories_;
  std::size_t code_count_;
  std::size_t leaf_size_;
  Buffer<Int> exponents_;  ///< Per category and pattern: the power of two that scaling has taken out.
  Buffer<Int> codes_;
  Buffer<Real> sums_;
  std::vector<std::size_t> slots_;
  std::vector<NodeId> inner_;
  std::size_t leg_ = 0;  ///< How many of `inner_` make a leg.
  std::vector<Real> rates_;
  Real* cells_;
};

void prune_exact(const Pruning<double>& pass) {
  pass.model.states() == 4 ? Pruner<double, 4>(pass).run() : Pruner<double, 20>(pass).run();
}

void prune_fast(const Pruning<float>& pass) {
  pass.model.states() == 4 ? Pruner<float, 4>(pass).run() : Pruner<float, 20>(pass).run();
}

}  // namespace
}  // namespace treesel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treesel {

HWY_EXPORT(prune_exact);
HWY_EXPORT(prune_fast);

void prune(const Pruning<double>& pass) { HWY_DYNAMIC_DISPATCH(prune_exact)(pass); }
void prune(const Pruning<float>& pass) { HWY_DYNAMIC_DISPATCH(prune_fast)(pass); }

}  // namespace treesel
#endif
