#include <csignal>
#include <new>

#include "cli/commands.hpp"
#include "treesel/core/error.hpp"
#include "treesel/core/log.hpp"

namespace {

constexpr int kFailure = 1;
constexpr int kWrongCall = 2;

int fail(int status, std::string_view message) {
  treesel::log::write(treesel::log::Level::error, message);
  return status;
}

int run(int argc, char** argv) {
  CLI::App app;
  treesel::cli::define_program(app);
  try {
    app.parse(argc, argv);
    return 0;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    if (argc == 1) {
      std::fputs(app.help().c_str(), stderr);
      return kWrongCall;
    }
    const auto chosen = app.get_subcommands();
    if (chosen.empty()) return fail(kWrongCall, fmt::format("no command '{}'; see 'treesel --help'", argv[1]));
    return fail(kWrongCall, fmt::format("{}; see 'treesel {} --help'", error.what(), chosen.front()->get_name()));
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_DFL);  // A closed pipe ends the run quietly, whatever the parent set.
  std::signal(SIGXFSZ, SIG_IGN);  // A file-size limit is a failed write like any other.
  try {
    return run(argc, argv);
  } catch (const treesel::UsageError& error) {
    return fail(kWrongCall, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kFailure, "not enough memory for this input; give the job more memory or less data");
  } catch (const std::exception& error) {
    return fail(kFailure, error.what());
  }
}
