#include "tree/tree_splitter.hpp"

#include "tree/newick_parser.hpp"
#include "treesel/core/limits.hpp"
#include "treesel/core/text.hpp"

namespace treesel {
namespace {

constexpr std::size_t kReadBytes = 256 << 10;

/// Skips a note such as CONSEL's "t1", which follows a tree on its line.
void skip_note_after_tree(Tokenizer& statement) {
  const std::string_view rest = statement.rest();
  const std::size_t end = std::min(rest.find_first_of("\n(),:;['\""), rest.size());
  if (end == rest.size() || rest[end] == '\n') statement.advance(end);
}

}  // namespace

TreeSplitter::TreeSplitter(Input& input, std::size_t skipped)
    : input_(input), skipped_(skipped), format_(detect_format(input)) {
  if (format_ != FileFormat::newick && format_ != FileFormat::nexus) refuse_format(input, "trees");
  std::string_view head = trimmed_front(input.head());
  if (format_ == FileFormat::nexus) {
    head.remove_prefix(std::string_view("#NEXUS").size());
  } else if (is_digit(head.front())) {
    format_ = FileFormat::paml;
    take_line(head);
  } else if (head.find("[&&NHX") != std::string_view::npos) {
    format_ = FileFormat::nhx;
  }
  used_ = input.window().size() - head.size();
}

/// Few enough trees to stay in the cache, yet enough large ones to keep threads busy.
bool TreeSplitter::is_full() const {
  return trees_.size() >= 1024 || used_ >= (trees_.size() >= 32 ? 2U << 20 : 32U << 20);
}

/// The end of the statement at `used_`. The last one in the input may lack its ';', or be empty.
std::size_t TreeSplitter::find_statement_end() {
  for (;;) {
    const std::string_view pending = input_.window().substr(used_);
    if (const std::size_t size = statement_end(pending); size != std::string_view::npos) return used_ + size;
    if (pending.size() > kMaxLineBytes) {
      throw Error(input_.excerpt().place(pending.data()),
                  "no ';' ends this tree or command within the limit of {} bytes", kMaxLineBytes);
    }
    // The window doubles, so that searching it again from the start takes linear time in all.
    const std::size_t more = std::max(kReadBytes, std::min(pending.size(), kMaxLineBytes + 1 - pending.size()));
    if (!input_.read_more(more)) return input_.window().size();
  }
}

std::span<const TreeText> TreeSplitter::next() {
  trees_.clear();
  for (;;) {
    if (trees_.empty()) input_.consume(std::exchange(used_, 0));
    if (is_full()) break;
    const std::size_t end = find_statement_end();
    if (end == used_) break;
    Tokenizer statement = tokens(used_, end);
    if (format_ != FileFormat::nexus) {
      take_newick(statement);
    } else if (!take_nexus(statement)) {
      break;
    }
    used_ = end;
  }
  return trees_;
}

void TreeSplitter::take_newick(Tokenizer& statement) {
  in_notes_ |= format_ == FileFormat::paml && trimmed_front(statement.rest()).starts_with("//");
  if (in_notes_) return;
  if (count_ > 0) skip_note_after_tree(statement);
  if (!statement.at_end() && statement.peek() != ';') take_tree(statement, {});
}

void TreeSplitter::take_tree(Tokenizer& statement, std::string name) {
  if (statement.peek() != '(') statement.expected("a tree, which starts with '('");
  if (++count_ <= skipped_) return;
  const auto begin = static_cast<std::size_t>(statement.position() - input_.window().data());
  trees_.push_back({begin, begin + statement.rest().size(), std::move(name), count_});
}

/// False if the statement must wait, because it would change the translation of the trees already taken.
bool TreeSplitter::take_nexus(Tokenizer& statement) {
  statement.accept("#nexus");  // Files may have been joined with cat.
  if (in_trees_block_ && (statement.accept("tree") || statement.accept("utree"))) {
    statement.accept('*');
    std::string name(statement.word());
    while (!statement.accept('=')) {
      const std::string_view more = statement.peek() == '(' ? "" : statement.word();
      if (more.empty()) statement.expected("'=' after the tree's name");
      name.append(" ").append(more);
    }
    take_tree(statement, std::move(name));
    return true;
  }
  if (!trees_.empty()) return false;
  if (statement.accept("begin")) {
    in_trees_block_ = statement.accept("trees");
    reset_translation();
  } else if (statement.accept("end") || statement.accept("endblock")) {
    in_trees_block_ = false;
  } else if (statement.accept("taxlabels")) {
    read_taxon_labels(statement);
  } else if (in_trees_block_ && statement.accept("translate")) {
    read_translation(statement);
  } else if (statement.accept("matrix")) {
    has_matrix_ = true;
  } else if (in_trees_block_ && !statement.at_end() && !statement.rest().ends_with(';')) {
    throw Error(statement.place(statement.position()), "the file is cut off: no ';' ends this command");
  }
  return true;
}

void TreeSplitter::reset_translation() {
  keys_ = {};
  meanings_.clear();
  ++translation_version_;
}

void TreeSplitter::read_taxon_labels(Tokenizer& statement) {
  taxon_labels_ = {};
  while (!statement.at_end() && !statement.accept(';')) {
    if (statement.accept(',')) continue;
    const char* position = statement.position();
    const std::string_view name = statement.word(kNameEnds);
    if (name.empty()) throw Error(statement.place(position), "this taxon label is empty");
    if (!taxon_labels_.add(name))
      throw Error(statement.place(position), "the taxon label '{}' is given twice", snippet(name));
  }
  ++translation_version_;
}

void TreeSplitter::read_translation(Tokenizer& statement) {
  reset_translation();
  while (!statement.accept(';')) {
    const char* position = statement.position();
    const std::string_view key = statement.word(kNameEnds);
    if (key.empty()) statement.expected("a key of the translate table");
    if (!keys_.add(key)) throw Error(statement.place(position), "the translate table has '{}' twice", snippet(key));
    const std::string_view name = statement.word(kNameEnds);
    if (name.empty()) statement.expected("a taxon's name after its key");
    meanings_.emplace_back(name);
    if (!statement.accept(',') && statement.peek() != ';') {
      statement.expected("',' or ';' in the translate table (a name with spaces needs quotes)");
    }
  }
}

Taxa TreeSplitter::translated(const Taxa& tips, const TreeText& tree) const {
  Taxa names;
  for (std::string_view name : tips.names()) {
    // NEXUS also lets a taxon go by its position in the TAXA block.
    const std::size_t position = parse_count(name).value_or(0);
    if (const auto key = keys_.find(name)) {
      name = meanings_[*key];
    } else if (meanings_.empty() && position >= 1 && position <= taxon_labels_.size() && !taxon_labels_.find(name)) {
      name = taxon_labels_.name(static_cast<TaxonId>(position - 1));
    }
    if (!names.add(name)) throw Error(place(tree), "the tip '{}' is named twice; {}", printable(name), kTwiceHint);
  }
  return names;
}

}  // namespace treesel
