#include "seq/layout.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/scan.hpp"

namespace treesel {
namespace {

/// Finds each next '>'. Long rows have none for many pages, which threads rule out beforehand.
class HeaderFinder {
 public:
  explicit HeaderFinder(std::string_view text) : text_(text), has_mark_(text.size() / kPage + 1) {
    parallel_for(has_mark_.size(), grain_for(kPage / 64),
                 [&](std::size_t page) { has_mark_[page] = text.substr(page * kPage, kPage).find('>') != text.npos; });
  }

  /// The start of `rest`, which ends the text, up to its first '>'.
  std::string_view before_next(std::string_view rest) const {
    const std::size_t from = text_.size() - rest.size();
    for (std::size_t page = from / kPage; page < has_mark_.size(); ++page) {
      if (!has_mark_[page]) continue;
      const std::size_t mark = text_.substr(0, (page + 1) * kPage).find('>', std::max(from, page * kPage));
      if (mark != text_.npos) return rest.substr(0, mark - from);
    }
    return rest;
  }

 private:
  static constexpr std::size_t kPage = 32 << 10;

  std::string_view text_;
  Buffer<bool> has_mark_;
};

}  // namespace

/// A row's name is its whole header, since first words such as a genus need not differ.
Layout parse_fasta(const Excerpt& text) {
  Layout layout{FileFormat::fasta};
  const HeaderFinder headers(text.text);
  for (std::string_view rest = trimmed_front(text.text); !rest.empty();) {
    const std::string_view header = take_line(rest);
    // A '>' counts in the middle of a line too: that is where cat leaves it after a file with no final newline.
    const std::string_view residues = headers.before_next(rest);
    layout.add_row(trimmed(header.substr(1)), header.data(), text).pieces = {residues};
    rest.remove_prefix(residues.size());
  }
  // The first row cannot refer to itself, so dots in it are gaps. Otherwise the user must say what dots are.
  if (layout.rows.front().pieces.front().find('.') != std::string_view::npos) layout.symbols.missing = ".";
  return layout;
}

}  // namespace treesel
