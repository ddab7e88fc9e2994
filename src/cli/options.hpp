// Options and option types that several commands share.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <string>
#include <vector>

#include "treesel/core/random.hpp"
#include "treesel/report/result.hpp"

namespace treesel::cli {

inline constexpr const char* kCommonGroup = "Common options";

struct CommonOptions {
  std::optional<Format> format;
  std::string output = "-";
  std::size_t threads = 0;
  std::uint64_t seed = kDefaultSeed;
  std::string simd;
  bool quiet = false;
  bool verbose = false;
};

/// Adds `-o`, `--threads`, `--seed`, `--simd`, `-q` and `-v`.
void add_common_options(CLI::App& command, CommonOptions& options);

/// Adds `--format`, for a command whose result is a table.
void add_format_option(CLI::App& command, CommonOptions& options);

/// Adds `--report`.
void add_report_option(CLI::App& command, std::string& path);

/// Adds a subcommand whose options live as long as it does, and which calls `run(options)` once they are parsed.
/// `examples` holds one command or `# comment` per line.
template <class Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& parent, const std::string& name, const std::string& description,
                                           const std::string& examples, void (*run)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App& command = *parent.add_subcommand(name, description);
  command.footer("Examples:\n" + examples);
  command.callback([options, run] { run(*options); });
  return {command, *options};
}

/// For `Option::transform`: accepts a decimal whole number within these bounds.
CLI::Validator whole_number(std::uint64_t least, std::uint64_t most = UINT64_MAX);

/// Adds an option that takes one of `words` and passes its position to `choose`.
CLI::Option* add_word_option(CLI::App& command, const std::string& name, std::vector<std::string> words,
                             const std::string& description, std::function<void(std::size_t)> choose);

/// The words for an enumeration's values, in their order.
template <class Enum>
struct Choices {
  std::vector<std::string> words;

  const std::string& word(Enum value) const { return words.at(static_cast<std::size_t>(value)); }

  /// `target` is an `Enum`, whose present value is shown as the default, or an optional one.
  template <class Target>
  CLI::Option* add_option(CLI::App& command, const std::string& name, Target& target,
                          const std::string& description) const {
    CLI::Option* option =
        add_word_option(command, name, words, description, [&target](std::size_t i) { target = static_cast<Enum>(i); });
    if constexpr (std::is_same_v<Target, Enum>) option->default_str(word(target));
    return option;
  }
};

/// Adds an option that takes `4`, `2..7` or `2,4,8` and stores the distinct values, all at least `least`, in order.
CLI::Option* add_counts_option(CLI::App& command, const std::string& name, std::vector<std::size_t>& counts,
                               std::size_t least, const std::string& description);

}  // namespace treesel::cli
