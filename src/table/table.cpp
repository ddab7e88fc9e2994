#include "treesel/table/table.hpp"

#include <map>

#include "table/records.hpp"
#include "treesel/core/file_format.hpp"
#include "treesel/core/limits.hpp"
#include "treesel/core/scan.hpp"
#include "treesel/core/text.hpp"

namespace treesel {
namespace {

std::size_t count_filled(std::span<const std::string_view> cells) {
  return static_cast<std::size_t>(std::ranges::count_if(cells, [](std::string_view cell) { return !cell.empty(); }));
}

/// The shape of the first records under one delimiter.
class Sample {
 public:
  Sample(const Excerpt& text, char delimiter) : delimiter_(delimiter) {
    constexpr std::size_t kRecords = 200;
    std::map<std::size_t, std::size_t> records_of_width;
    Records records(text, delimiter, nullptr);
    for (std::size_t taken = 0; taken < kRecords && records.next();) {
      const auto& cells = records.cells();
      const Shape& shape =
          shapes_.emplace_back(Shape{cells.size(), count_filled(cells), cells[0].empty(), cells[0].starts_with('#')});
      if (shape.filled == 0) continue;
      ++taken;
      if (shape.width < 2) continue;
      if (++records_of_width[shape.width] >= agreement_) {
        agreement_ = records_of_width[shape.width];
        width_ = shape.width;
      }
    }
    for (const Shape& shape : shapes_) {
      if (shape.width == width_) most_filled_ = std::max(most_filled_, shape.filled);
    }
  }

  char delimiter() const { return delimiter_; }

  /// The usual number of cells in a record, and how many records have it; 0 if none has two.
  std::size_t width() const { return width_; }
  std::size_t agreement() const { return agreement_; }

  /// The number of records above the header.
  std::size_t titles() const {
    std::size_t count = 0;
    while (count + 1 < shapes_.size() && is_title(count)) ++count;
    return count;
  }

  /// R's write.table gives the column of row names no cell in the header.
  bool header_lacks_first_cell() const { return shapes_[titles()].width + 1 == width_ && width_ == most_filled_; }

 private:
  struct Shape {
    std::size_t width;
    std::size_t filled;
    bool starts_empty;
    bool is_comment;
  };

  bool is_title(std::size_t record) const {
    const Shape& shape = shapes_[record];
    if (shape.filled == 0 || (shape.is_comment && shape.width != width_)) return true;
    if (shape.filled == most_filled_ || (shape.starts_empty && shape.filled + 1 == most_filled_)) return false;
    return 2 * shape.filled <= most_filled_ || (shape.filled < most_filled_ && shapes_[record + 1].filled == 0);
  }

  char delimiter_;
  std::vector<Shape> shapes_;
  std::size_t width_ = 0;
  std::size_t agreement_ = 0;
  std::size_t most_filled_ = 0;
};

/// Under the right delimiter nearly all records agree on their width. Commas come last, and must do clearly better,
/// since they also stand in numbers and names.
Sample best_sample(const Excerpt& text) {
  Sample best(text, '\t');
  for (const char delimiter : {';', ','}) {
    Sample sample(text, delimiter);
    if (4 * sample.agreement() > 5 * best.agreement()) best = std::move(sample);
  }
  if (best.agreement() == 0) {
    throw Error(Place{text.start.source},
                "the table has only one column; separate its cells by commas, semicolons or tabs");
  }
  return best;
}

void read_whole_table(Input& input) {
  const FileFormat format = detect_format(input);
  if (format == FileFormat::fasta || format == FileFormat::nexus) refuse_format(input, "a table");
  const std::string_view first_line = input.head().substr(0, input.head().find('\n'));
  if (format == FileFormat::newick && first_line.find(");") != std::string_view::npos) refuse_format(input, "a table");
  input.read_all();
  if (input.window().size() > UINT32_MAX) throw Error(Place{input.name()}, "the table is past the limit of 4 GB");
}

/// A row of only a name has no values. Any other shortfall may have shifted values into the wrong columns.
void require_width(const Records& records, std::size_t width) {
  const std::span<const std::string_view> cells = records.cells();
  if (cells.size() == 1 || (cells.size() >= width && count_filled(cells.subspan(width)) == 0)) return;
  throw Error(
      records.place(), "the row '{}' has {}, but the header has {}; {}", snippet(cells.front()),
      counted(cells.size(), "cell"), width,
      cells.size() < width ? "write NA for a missing value" : "put quotes around a cell that holds the separator");
}

}  // namespace

Table::Table(Input input) : input_(std::move(input)) {
  read_whole_table(input_);
  const Excerpt text = input_.excerpt();
  const Sample sample = best_sample(text);
  delimiter_ = sample.delimiter();
  if (sample.header_lacks_first_cell()) header_.emplace_back();

  Records records(text, delimiter_, input_.mutable_window());
  for (std::size_t left = sample.titles() + 1; left > 0; --left) records.next();
  header_.insert(header_.end(), records.cells().begin(), records.cells().end());
  while (header_.size() > sample.width() && header_.back().empty()) header_.pop_back();

  const std::size_t most_rows = std::min(count_newlines(text.text), kMaxTaxa);
  require_memory(static_cast<double>(most_rows) * static_cast<double>(columns() * sizeof(Span)),
                 "the cells of " + source());
  cells_.resize(columns());
  for (auto& column : cells_) column.reserve(most_rows);
  while (records.next()) {
    const auto& cells = records.cells();
    if (cells[0].empty() && count_filled(cells) == 0) continue;
    if (cells.size() != columns() && cells[0].starts_with('#')) continue;
    require_width(records, columns());
    if (rows() == kMaxTaxa) throw Error(records.place(), "the table is past the limit of {} rows", kMaxTaxa);
    lines_.push_back(static_cast<std::uint32_t>(records.place().line));
    for (std::size_t column = 0; column < columns(); ++column) {
      const std::string_view cell = column < cells.size() ? cells[column] : text.text.substr(0, 0);
      cells_[column].push_back(
          {static_cast<std::uint32_t>(cell.data() - text.text.data()), static_cast<std::uint32_t>(cell.size())});
    }
  }
  if (rows() == 0) throw Error(Place{source()}, "the table has a header but no rows");
  drop_empty_columns();
  if (columns() < 2) throw Error(Place{source()}, "the table has only one column");
}

void Table::drop_empty_columns() {
  auto names = std::exchange(header_, {});
  auto cells = std::exchange(cells_, {});
  for (std::size_t column = 0; column < names.size(); ++column) {
    const bool named = !names[column].empty();
    if (!named && std::ranges::all_of(cells[column], [](Span cell) { return cell.size == 0; })) continue;
    is_named_.push_back(named);
    header_.push_back(named ? std::move(names[column]) : fmt::format("column {}", column + 1));
    cells_.push_back(std::move(cells[column]));
  }
}

bool Table::is_missing(std::size_t row, std::size_t column) const {
  const std::string_view text = cell(row, column);
  if (text.size() <= 1) return text.empty() || text == "?" || text == ".";
  return text.size() <= 4 && (text == "NA" || text == "#N/A" || is_word(text, "n/a") || text == "NaN" || text == "nan");
}

}  // namespace treesel
