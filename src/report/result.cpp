#include "treesel/report/result.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "treesel/core/parallel.hpp"
#include "treesel/core/version.hpp"

namespace treesel {
namespace {

/// Writes the text that `append_row(text, row)` makes of each row, formatting a batch at a time in parallel.
template <class AppendRow>
void write_rows(Output& output, const ResultTable& table, const AppendRow& append_row) {
  const std::size_t rows_per_piece = 1 + 10'000 / (table.columns.size() + 1);
  std::vector<std::string> pieces(16);
  for (std::size_t first = 0; first < table.rows; first += pieces.size() * rows_per_piece) {
    const std::size_t count = std::min(pieces.size(), (table.rows - first + rows_per_piece - 1) / rows_per_piece);
    parallel_for(count, 1, [&](std::size_t piece) {
      std::string text = std::move(pieces[piece]);
      text.clear();
      const std::size_t begin = first + piece * rows_per_piece;
      for (std::size_t row = begin; row < std::min(table.rows, begin + rows_per_piece); ++row) append_row(text, row);
      pieces[piece] = std::move(text);
    });
    for (std::size_t piece = 0; piece < count; ++piece) output.write(pieces[piece]);
  }
}

void write_tsv(Output& output, const ResultTable& table) {
  std::string header;
  for (const Column& column : table.columns) append_tsv_field(header, column.name);
  header.back() = '\n';
  output.write(header);
  write_rows(output, table, [&](std::string& text, std::size_t row) {
    for (const Column& column : table.columns) append_tsv_field(text, column.cell(row));
    text.back() = '\n';
  });
}

void append_json(std::string& text, const Cell& cell) {
  if (const auto* words = std::get_if<std::string>(&cell)) {
    text += json_text(*words);
  } else if (std::holds_alternative<std::int64_t>(cell)) {
    append_cell(text, cell);
  } else if (const auto* real = std::get_if<Real>(&cell); real != nullptr && std::isfinite(real->value)) {
    fmt::format_to(std::back_inserter(text), "{}", real->value);
  } else {
    text += "null";
  }
}

/// One member per line and one row per line, so that the document streams and still reads well.
void write_json(Output& output, const Result& result) {
  output.write(json_opening(result));
  if (!result.rows_name.empty()) {
    std::vector<std::string> keys;
    for (const Column& column : result.table.columns) {
      keys.push_back((keys.empty() ? "{" : ",") + json_text(column.name) + ":");
    }
    output.print(",\n  {}: [", json_text(result.rows_name));
    write_rows(output, result.table, [&](std::string& text, std::size_t row) {
      text += row == 0 ? "\n    " : ",\n    ";
      for (std::size_t i = 0; i < keys.size(); ++i) append_json(text += keys[i], result.table.columns[i].cell(row));
      text += '}';
    });
    output.write("\n  ]");
  }
  output.write("\n}\n");
}

}  // namespace

std::string json_text(const Json& value) {
  std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  boost::replace_all(text, "<", "\\u003c");
  return text;
}

std::string json_opening(const Result& result) {
  std::string text = fmt::format("{{\n  \"version\": \"{}\",\n  \"command\": {},\n  \"settings\": {}", version(),
                                 json_text(result.command), json_text(result.settings));
  for (const auto& member : result.details.items()) {
    text += fmt::format(",\n  {}: {}", json_text(member.key()), json_text(member.value()));
  }
  return text;
}

void write_result(Output& output, Format format, const Result& result) {
  switch (format) {
    case Format::tsv:
      return write_tsv(output, result.table);
    case Format::json:
      return write_json(output, result);
    case Format::table:
      std::string text;
      append_aligned(text, result.table);
      output.write(text);
      if (!result.summary.empty()) output.print("\n{}\n", result.summary);
  }
}

}  // namespace treesel
