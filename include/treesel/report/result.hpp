#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "treesel/core/output.hpp"
#include "treesel/report/table.hpp"

namespace treesel {

using Json = nlohmann::ordered_json;

enum class Format { table, tsv, json };

/// What a command found, in the form that every output format is made from.
struct Result {
  std::string command;
  Json settings = Json::object();  ///< The options that shaped the result.
  Json details = Json::object();   ///< Further members of the JSON document.
  std::string rows_name = {};      ///< The JSON member that lists the table's rows; empty to leave them out.
  ResultTable table = {};
  std::string summary = {};  ///< Lines for a person, under the aligned table.
};

void write_result(Output& output, Format format, const Result& result);

/// The JSON document up to its last detail, left open for a writer that streams further members.
std::string json_opening(const Result& result);

/// Compact JSON, in which bytes that are not UTF-8 become U+FFFD. '<' is escaped, so it is safe inside a page.
std::string json_text(const Json& value);

}  // namespace treesel
