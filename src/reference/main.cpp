// Prints the command reference, the man page or the bash completion, all from the program's CLI11 definitions.

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "treesel/core/version.hpp"

namespace {

using Options = std::vector<const CLI::Option*>;

struct Command {
  std::string words;  ///< Such as "simulate traits".
  const CLI::App* app;
};

std::vector<const CLI::App*> children_of(const CLI::App& app) { return app.get_subcommands({}); }

/// The commands that do work, in the order of the help.
std::vector<Command> commands_of(const CLI::App& app) {
  std::vector<Command> commands;
  for (const CLI::App* child : children_of(app)) {
    if (children_of(*child).empty()) commands.push_back({child->get_name(), child});
    for (const Command& inner : commands_of(*child))
      commands.push_back({child->get_name() + ' ' + inner.words, inner.app});
  }
  return commands;
}

/// The options that are, or are not, in the group that all commands share.
Options options_of(const CLI::App& app, bool common) {
  Options options = app.get_options([&](const CLI::Option* option) {
    return option != app.get_help_ptr() && (option->get_group() == treesel::cli::kCommonGroup) == common;
  });
  std::stable_partition(options.begin(), options.end(),
                        [](const CLI::Option* option) { return !option->nonpositional(); });
  return options;
}

std::vector<std::string> flags_of(const CLI::Option& option) {
  std::vector<std::string> flags;
  for (const std::string& name : option.get_snames()) flags.push_back(fmt::format("-{}", name));
  for (const std::string& name : option.get_lnames()) flags.push_back(fmt::format("--{}", name));
  return flags;
}

/// What the option takes, without the notes that CLI11's validators add.
std::string value_of(const CLI::Option& option) {
  const std::string type = option.get_expected_max() == 0 ? "" : option.get_type_name();
  return type.substr(0, type.find(':'));
}

std::string spelling_of(const CLI::Option& option) {
  if (!option.nonpositional()) return option.get_name() + (option.get_items_expected_max() > 1 ? "..." : "");
  const std::string value = value_of(option);
  return fmt::format("{}{}{}", fmt::join(flags_of(option), ", "), value.empty() ? "" : " ", value);
}

std::string meaning_of(const CLI::Option& option) {
  const std::string value = option.get_default_str();
  return option.get_description() +
         (value.empty() || value_of(option).empty() ? "" : fmt::format(" [default: {}]", value));
}

std::string usage_of(const Command& command) {
  std::string usage = fmt::format("treesel {}", command.words);
  for (const CLI::Option* option : options_of(*command.app, false)) {
    if (!option->nonpositional()) usage += fmt::format(" {}", spelling_of(*option));
  }
  return usage + " [options]";
}

/// The footer without its heading.
std::string examples_of(const CLI::App& app) {
  const std::string footer = app.get_footer();
  const std::size_t begin = footer.find('\n') + 1;
  return footer.substr(begin, footer.find_last_not_of('\n') + 1 - begin);
}

std::string replaced(std::string text, std::initializer_list<std::pair<const char*, const char*>> changes) {
  for (const auto& [from, to] : changes) text = CLI::detail::find_and_replace(text, from, to);
  return text;
}

void print_markdown(const CLI::App& app) {
  const auto print_table = [](const Options& options) {
    fmt::print("\n| Option | Meaning |\n| --- | --- |\n");
    for (const CLI::Option* option : options) {
      fmt::print("| `{}` | {} |\n", replaced(spelling_of(*option), {{"|", "\\|"}}),
                 replaced(meaning_of(*option), {{"|", "\\|"}, {"\n", " "}, {"*", "\\*"}}));
    }
  };
  fmt::print(
      "# Command reference\n\nMade from the program's own definitions by `cmake --build build --target reference`.\n");
  const std::vector<Command> commands = commands_of(app);
  for (const Command& command : commands) {
    fmt::print("\n## {}\n\n{}.\n\n    {}\n", command.words, command.app->get_description(), usage_of(command));
    print_table(options_of(*command.app, false));
    fmt::print("\n```text\n{}\n```\n", examples_of(*command.app));
  }
  fmt::print("\n## Common options\n");
  print_table(options_of(*commands.front().app, true));
}

void print_man_page(const CLI::App& app) {
  const auto roff = [](const std::string& text) {
    return replaced(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"\n.", "\n\\&."}});
  };
  const auto print_list = [&](const Options& options) {
    for (const CLI::Option* option : options)
      fmt::print(".TP\n\\fB{}\\fR\n\\&{}\n", roff(spelling_of(*option)), roff(meaning_of(*option)));
  };
  fmt::print(".TH TREESEL 1 \"\" \"treesel {}\"\n.SH NAME\ntreesel \\- rank and test candidate phylogenetic trees\n",
             treesel::version());
  const std::vector<Command> commands = commands_of(app);
  fmt::print(".SH SYNOPSIS\n");
  for (const Command& command : commands) fmt::print("{}\n.br\n", roff(usage_of(command)));
  fmt::print(".SH COMMANDS\n");
  for (const Command& command : commands) {
    fmt::print(".SS {}\n{}.\n", command.words, roff(command.app->get_description()));
    print_list(options_of(*command.app, false));
    fmt::print(".PP\n.EX\n{}\n.EE\n", roff(examples_of(*command.app)));
  }
  fmt::print(".SH COMMON OPTIONS\n");
  print_list(options_of(*commands.front().app, true));
  fmt::print(".SH EXIT STATUS\n0 on success, 1 for bad input or a failed write, 2 for a wrong call.\n");
}

/// Prints the `case` branches for `app`, whose words so far match `pattern`, with the most specific first.
void print_completion_cases(const CLI::App& app, const std::string& pattern) {
  std::vector<std::string> names;
  for (const CLI::App* child : children_of(app)) {
    print_completion_cases(*child, pattern + child->get_name() + ' ');
    names.push_back(child->get_name());
  }
  if (!names.empty()) return fmt::print("    '{}|'*) words='{} --help' ;;\n", pattern, fmt::join(names, " "));
  for (const CLI::Option* option : app.get_options()) {
    std::ranges::copy(flags_of(*option), std::back_inserter(names));
    if (const std::string value = value_of(*option); option->nonpositional() && value.find('|') != std::string::npos) {
      fmt::print("    '{}'*'|{}:'*) words='{}' ;;\n", pattern, flags_of(*option).back(), replaced(value, {{"|", " "}}));
    }
  }
  fmt::print("    '{}'*':-'*) words='{}' ;;\n", pattern, fmt::join(names, " "));
}

void print_completion(const CLI::App& app) {
  fmt::print(
      "# Bash completion for treesel. Where no word fits, bash completes file names.\n"
      "_treesel() {{\n"
      "  local words='' typed=${{COMP_WORDS[COMP_CWORD]}} before\n"
      "  printf -v before '%s ' \"${{COMP_WORDS[@]:0:COMP_CWORD}}\"\n"
      "  case \"${{before#\"${{COMP_WORDS[0]}}\" }}|${{COMP_WORDS[COMP_CWORD - 1]}}:$typed\" in\n");
  print_completion_cases(app, "");
  fmt::print(
      "  esac\n"
      "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$typed\")\n"
      "}}\n"
      "complete -o default -F _treesel treesel\n");
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app;
  treesel::cli::define_program(app);
  const std::string_view kind = argc == 2 ? argv[1] : "";
  const auto print = kind == "markdown" ? print_markdown : kind == "man" ? print_man_page : print_completion;
  print(app);
  return std::fflush(stdout);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
