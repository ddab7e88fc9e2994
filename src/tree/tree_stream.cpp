#include "treesel/tree/tree_stream.hpp"

#include <filesystem>
#include <numeric>
#include <unordered_map>

#include "tree/tree_reader.hpp"
#include "treesel/core/log.hpp"
#include "treesel/core/names.hpp"
#include "treesel/core/text.hpp"

namespace treesel {
namespace {

std::string stem_of(std::filesystem::path path) {
  if (path.extension() == ".gz") path = path.stem();
  return path.stem().string();
}

std::size_t count_trees(Input& input) {
  TreeSplitter splitter(input, SIZE_MAX);
  splitter.next();
  input.rewind();
  return splitter.count();
}

void require_trees(const Input& input, const TreeSplitter& finished, std::size_t skipped) {
  if (finished.count() > skipped) return;
  const Place file{input.name()};
  if (finished.count() > 0) {
    throw Error(file, "--burnin skips {}, but the file has only {}", counted(skipped, "tree"), finished.count());
  }
  if (finished.has_matrix()) throw Error(file, "the file holds an alignment but no trees; are the arguments swapped?");
  throw Error(file, "the file holds no trees");
}

}  // namespace

class TreeStream::State {
 public:
  /// With no `taxa`, they are the first tree's.
  State(std::vector<Input> inputs, const Taxa* taxa, const StreamOptions& options, std::span<const TaxonId> left_out)
      : options_(options), reference_side_(taxa != nullptr ? "the alignment" : "the first tree") {
    for (Input& input : inputs) add_file(std::move(input));
    if (taxa != nullptr) set_reference(*taxa);
    for (const TaxonId taxon : left_out) new_ids_[taxon] = kNoTaxon;
    if (!left_out.empty()) number_kept();
    if (options.prune) leave_out_unshared();
    read_batch();
  }

  const Taxa& taxa() const { return kept_.size() == reference_.size() ? reference_ : kept_taxa_; }
  std::span<const TaxonId> kept() const { return kept_; }

  std::span<Tree> next_batch() {
    if (!std::exchange(batch_is_fresh_, false)) read_batch();
    return std::span(batch_).first(batch_size_);
  }

  std::vector<std::string> names() const {
    std::unordered_map<std::string_view, std::size_t> uses;
    for (const OwnName& own : own_names_) ++uses[own.text];
    std::vector<std::string> names;
    for (const File& file : files_) {
      const std::string stem = stem_of(file.input.name());
      for (std::size_t number = file.skipped + 1; number <= file.trees; ++number) {
        names.push_back(file.trees == 1 ? stem : fmt::format("{}:{}", stem, number));
      }
    }
    for (const OwnName& own : own_names_) {
      if (own.tree < names.size() && (!own.is_root_label || uses[own.text] == 1)) names[own.tree] = own.text;
    }
    return names;
  }

  std::vector<std::size_t> indices() const {
    std::vector<std::size_t> indices;
    std::size_t before = 0;
    for (const File& file : files_) {
      for (std::size_t number = file.skipped + 1; number <= file.trees; ++number) indices.push_back(before + number);
      before += file.trees;
    }
    return indices;
  }

 private:
  struct File {
    Input input;
    std::size_t skipped = 0;
    std::size_t trees = 0;  ///< So far, with the skipped ones.
  };

  struct OwnName {
    std::size_t tree;
    std::string text;
    bool is_root_label;
  };

  void add_file(Input input) {
    const bool is_share = options_.burnin > 0 && options_.burnin < 1;
    if (is_share || options_.prune) input.allow_rewind();
    // The margin keeps 0.29 of 100 from rounding down to 28.
    const double skipped =
        is_share ? options_.burnin * static_cast<double>(count_trees(input)) + 1e-9 : options_.burnin;
    files_.push_back({std::move(input), static_cast<std::size_t>(skipped)});
  }

  void set_reference(const Taxa& taxa) {
    reference_ = taxa;
    new_ids_.assign(taxa.size(), 0);
    number_kept();
  }

  void number_kept() {
    kept_.clear();
    for (TaxonId taxon = 0; taxon < new_ids_.size(); ++taxon) {
      if (new_ids_[taxon] == kNoTaxon) continue;
      new_ids_[taxon] = static_cast<TaxonId>(kept_.size());
      kept_.push_back(taxon);
    }
    if (kept_.size() < reference_.size()) kept_taxa_ = reference_.subset(kept_);
  }

  /// Numbers the tips by the reference. A reader parses its first tree alone, so only one thread can find none yet.
  void match(TipSet& tips) {
    if (reference_.size() == 0) set_reference(tips.names);
    NameMatch found = match_names(tips.names.names(), reference_);
    tips.ids = std::move(found.taxa);
    tips.note = std::move(found.note);
  }

  /// The tips that match nothing, and the kept taxa that no tip matches.
  std::pair<Unmatched, Unmatched> differences(const TipSet& tips) const {
    auto sides = unmatched(tips.names.names(), "the tree", reference_, reference_side_, tips.ids);
    std::erase_if(sides.second.names, [this](const std::string& name) { return !taxa().find(name); });
    return sides;
  }

  void match_to_kept(TipSet& tips) {
    match(tips);
    const auto [extra, absent] = differences(tips);
    if (!absent.names.empty() || (!extra.names.empty() && !options_.prune)) {
      throw Error(
          "its tips do not match the names in {}{}\n  Mend the names, or use --prune to keep the taxa that all share.",
          reference_side_, describe_mismatch(extra, absent));
    }
    for (TaxonId& id : tips.ids) id = id == kNoTaxon ? kNoTaxon : new_ids_[id];
  }

  /// A first pass over all the files.
  void leave_out_unshared() {
    Unmatched absent{reference_side_, {}};
    Taxa extra;
    for (File& file : files_) {
      TreeReader reader(file.input, file.skipped, false, [this](TipSet& tips) { match(tips); });
      std::shared_ptr<const TipSet> last;
      for (auto trees = reader.next(); !trees.empty(); trees = reader.next()) {
        for (const ReadTree& tree : trees) {
          if (std::exchange(last, tree.tips) == tree.tips) continue;
          const auto [only_here, only_there] = differences(*last);
          for (const std::string& name : only_here.names) extra.add(name);
          for (const std::string& name : only_there.names) {
            TaxonId& id = new_ids_[reference_.find(name).value_or(0)];
            if (std::exchange(id, kNoTaxon) != kNoTaxon) absent.names.push_back(name);
          }
        }
      }
      require_trees(file.input, reader.splitter(), file.skipped);
      file.input.rewind();
    }
    number_kept();
    if (absent.names.empty() && extra.size() == 0) return;
    const std::string lists =
        describe_mismatch({"some trees", {extra.names().begin(), extra.names().end()}},
                          {fmt::format("{}, or not in every tree", reference_side_), absent.names});
    const std::string shared = counted(kept_.size(), "taxon", "taxa");
    if (kept_.size() < 3) throw Error("--prune leaves {}, too few for a tree{}", shared, lists);
    log::warn("--prune keeps the {} that {} and all the trees share{}", shared, reference_side_, lists);
  }

  /// Small files are gathered into one batch.
  void read_batch() {
    constexpr std::size_t kEnoughTrees = 256;
    constexpr std::size_t kEnoughNodes = 50'000;
    std::swap(batch_, previous_batch_);
    batch_size_ = 0;
    for (std::size_t nodes = 0; current_ < files_.size() && batch_size_ < kEnoughTrees && nodes < kEnoughNodes;) {
      File& file = files_[current_];
      if (!reader_) {
        reader_.emplace(file.input, file.skipped, options_.lengths, [this](TipSet& tips) { match_to_kept(tips); });
      }
      const std::span<ReadTree> trees = reader_->next();
      file.trees = reader_->splitter().count();
      for (ReadTree& tree : trees) {
        nodes += tree.tree.size();
        take(tree);
      }
      if (!trees.empty()) continue;
      require_trees(file.input, reader_->splitter(), file.skipped);
      reader_.reset();
      ++current_;
    }
  }

  /// Swaps, so that an old batch's trees are freed by the threads that parse the next.
  void take(ReadTree& tree) {
    if (!tree.tips->note.empty() && !std::exchange(noted_, true)) {
      log::info("{}: {}", files_[current_].input.name(), tree.tips->note);
    }
    if (!tree.name.empty()) own_names_.push_back({count_, std::move(tree.name), tree.name_is_root_label});
    ++count_;
    if (batch_size_ == batch_.size()) batch_.emplace_back();
    std::swap(batch_[batch_size_++], tree.tree);
  }

  StreamOptions options_;
  std::string_view reference_side_;
  Taxa reference_;                ///< All the taxa that tips may match.
  std::vector<TaxonId> new_ids_;  ///< For each of those its id among the kept, or `kNoTaxon`.
  std::vector<TaxonId> kept_;
  Taxa kept_taxa_;  ///< Empty if all are kept.

  std::vector<File> files_;
  std::size_t current_ = 0;
  std::optional<TreeReader> reader_;
  std::vector<Tree> batch_;
  std::vector<Tree> previous_batch_;
  std::size_t batch_size_ = 0;
  bool batch_is_fresh_ = true;
  std::size_t count_ = 0;
  std::vector<OwnName> own_names_;
  bool noted_ = false;
};

TreeStream::TreeStream(std::vector<Input> inputs, const Taxa& taxa, const StreamOptions& options,
                       std::span<const TaxonId> left_out)
    : state_(std::make_unique<State>(std::move(inputs), &taxa, options, left_out)) {}

TreeStream::TreeStream(std::vector<Input> inputs, const StreamOptions& options)
    : state_(std::make_unique<State>(std::move(inputs), nullptr, options, std::span<const TaxonId>())) {}

TreeStream::TreeStream(TreeStream&&) noexcept = default;
TreeStream& TreeStream::operator=(TreeStream&&) noexcept = default;
TreeStream::~TreeStream() = default;

const Taxa& TreeStream::taxa() const { return state_->taxa(); }
std::span<const TaxonId> TreeStream::kept() const { return state_->kept(); }
std::span<const Tree> TreeStream::next_batch() { return state_->next_batch(); }
std::vector<std::string> TreeStream::names() const { return state_->names(); }
std::vector<std::size_t> TreeStream::indices() const { return state_->indices(); }

std::vector<Tree> TreeStream::read_all() {
  std::vector<Tree> all;
  for (auto batch = state_->next_batch(); !batch.empty(); batch = state_->next_batch()) {
    std::ranges::move(batch, std::back_inserter(all));
  }
  return all;
}

TreeCensus take_census(Input& input) {
  TreeCensus census;
  TreeReader reader(input, 0, false, [](TipSet&) {});
  for (auto trees = reader.next(); !trees.empty(); trees = reader.next()) {
    if (census.first_tips.size() == 0) census.first_tips = trees.front().tips->names;
  }
  census.format = reader.splitter().format();
  census.trees = reader.splitter().count();
  census.has_matrix = reader.splitter().has_matrix();
  if (!census.has_matrix && census.trees == 0)
    throw Error(Place{input.name()}, "the file holds neither sequences nor trees");
  return census;
}

}  // namespace treesel
