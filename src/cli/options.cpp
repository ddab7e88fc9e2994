#include "cli/options.hpp"

#include <fmt/ranges.h>

#include <charconv>
#include <set>

#include "treesel/core/error.hpp"

namespace treesel::cli {
namespace {

constexpr std::size_t kMaxCount = 10'000;

std::optional<std::uint64_t> parse_whole(std::string_view text) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::vector<std::size_t> parse_counts(const std::string& name, const std::string& text, std::size_t least) {
  std::set<std::size_t> counts;
  for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
    end = text.find(',', begin);
    const std::string item = CLI::detail::trim_copy(text.substr(begin, end - begin));
    const std::size_t dots = item.find("..");
    const auto low = parse_whole(item.substr(0, dots));
    const auto high = dots == std::string::npos ? low : parse_whole(item.substr(dots + 2));
    if (!low || !high || *low > *high) {
      throw UsageError("{} '{}': expected a number (4), a rising range (2..7) or a list (2,4,8)", name, text);
    }
    if (*low < least || *high > kMaxCount) {
      throw UsageError("{} '{}': values must be from {} to {}", name, text, least, kMaxCount);
    }
    for (std::size_t count = *low; count <= *high; ++count) counts.insert(count);
  }
  return {counts.begin(), counts.end()};
}

}  // namespace

CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
  const auto check = [least, most](std::string& text) -> std::string {
    const auto value = parse_whole(text);
    if (!value || *value < least) return fmt::format("expected a whole number of at least {}, not '{}'", least, text);
    if (*value > most) return fmt::format("{} is past the limit of {}", text, most);
    text = std::to_string(*value);  // CLI11 would read a leading zero as octal.
    return {};
  };
  return {check, ""};
}

void add_common_options(CLI::App& command, CommonOptions& options) {
  const auto common = [](CLI::Option* option) { return option->group(kCommonGroup); };
  common(command.add_option("-o,--output", options.output, "Write to this file, whole or not at all"))
      ->type_name("FILE");
  common(command.add_option("--threads", options.threads, "Most threads to use [default: all available cores]"))
      ->type_name("N")
      ->transform(whole_number(1));
  common(command.add_option("--seed", options.seed, "Seed of all random choices"))
      ->type_name("N")
      ->transform(whole_number(0))
      ->capture_default_str();
  common(command.add_option("--simd", options.simd, "Instruction set, such as AVX2 [default: the CPU's best]"))
      ->type_name("NAME");
  common(command.add_flag("-q,--quiet", options.quiet, "Print no notes, warnings or progress"));
  common(command.add_flag("-v,--verbose", options.verbose, "Say what each step does"));
}

void add_format_option(CLI::App& command, CommonOptions& options) {
  Choices<Format>{{"table", "tsv", "json"}}
      .add_option(command, "--format", options.format, "Output format [default: table on a terminal, else tsv]")
      ->group(kCommonGroup);
}

void add_report_option(CLI::App& command, std::string& path) {
  command.add_option("--report", path, "Also write a self-contained HTML page with figures")->type_name("FILE");
}

CLI::Option* add_word_option(CLI::App& command, const std::string& name, std::vector<std::string> words,
                             const std::string& description, std::function<void(std::size_t)> choose) {
  const std::string type = fmt::format("{}", fmt::join(words, "|"));
  const auto parse = [name, words = std::move(words), choose = std::move(choose)](const std::string& word) {
    const auto found = std::find(words.begin(), words.end(), CLI::detail::to_lower(word));
    if (found == words.end()) throw UsageError("{} '{}': expected one of {}", name, word, fmt::join(words, ", "));
    choose(static_cast<std::size_t>(found - words.begin()));
  };
  return command.add_option_function<std::string>(name, parse, description)->type_name(type);
}

CLI::Option* add_counts_option(CLI::App& command, const std::string& name, std::vector<std::size_t>& counts,
                               std::size_t least, const std::string& description) {
  const auto parse = [name = name.substr(name.rfind(',') + 1), least, &counts](const std::string& text) {
    counts = parse_counts(name, text, least);
  };
  return command.add_option_function<std::string>(name, parse, description + ": 4, 2..7 or 2,4,8")->type_name("LIST");
}

}  // namespace treesel::cli
