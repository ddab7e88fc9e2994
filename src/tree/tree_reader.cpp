#include "tree/tree_reader.hpp"

#include <exception>

#include "treesel/core/parallel.hpp"
#include "treesel/tree/edit.hpp"

namespace treesel {
namespace {

/// Such as 95, 0.98 or 95.2/100.
bool is_support(std::string_view label) {
  return label.find_first_not_of("0123456789./%") == std::string_view::npos || parse_real(label).has_value();
}

void renumber(Tree& tree, std::span<const TaxonId> ids) {
  if (ids.empty()) return;
  if (std::ranges::find(ids, kNoTaxon) != ids.end()) {
    tree = pruned(tree, ids);
  } else {
    tree.renumber(ids);
  }
}

}  // namespace

ReadTree TreeReader::read(const TreeText& text) const {
  std::shared_ptr<const TipSet> tips = usual_tips_;
  auto parsed = tips ? parse_tree_on(splitter_.tokens(text), tips->written, lengths_) : std::nullopt;
  if (!parsed) {
    TipSet own;
    parsed = parse_tree(splitter_.tokens(text), own.written, lengths_);
    own.names = splitter_.translated(own.written, text);
    try {
      match_(own);
    } catch (const Error& error) {
      throw Error(splitter_.place(text), "tree {}: {}", text.number, error.what());
    }
    tips = std::make_shared<TipSet>(std::move(own));
  }
  renumber(parsed->tree, tips->ids);
  const bool by_label = text.name.empty() && !is_support(parsed->root_label);
  return {std::move(parsed->tree), by_label ? parsed->root_label : text.name, by_label, std::move(tips)};
}

std::span<ReadTree> TreeReader::next() {
  const std::span<const TreeText> texts = splitter_.next();
  trees_.resize(texts.size());
  if (texts.empty()) return {};
  std::size_t done = 0;
  if (translation_version_ != splitter_.translation_version()) usual_tips_.reset();
  translation_version_ = splitter_.translation_version();
  if (!usual_tips_) {
    trees_[done++] = read(texts.front());
    usual_tips_ = trees_.front().tips;
  }
  std::vector<std::exception_ptr> faults(texts.size());
  const std::size_t bytes_each = (texts.back().end - texts.front().begin) / texts.size();
  parallel_ranges(texts.size() - done, grain_for(2 * bytes_each), [&](std::size_t begin, std::size_t end) {
    std::size_t i = done + begin;
    try {
      for (; i < done + end; ++i) trees_[i] = read(texts[i]);
    } catch (const Error&) {
      faults[i] = std::current_exception();
    }
  });
  for (const std::exception_ptr& fault : faults) {
    if (fault) std::rethrow_exception(fault);
  }
  usual_tips_ = trees_.back().tips;
  return trees_;
}

}  // namespace treesel
