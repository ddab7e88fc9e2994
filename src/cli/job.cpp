#include "cli/job.hpp"

#include <algorithm>
#include <filesystem>

#include "treesel/core/error.hpp"
#include "treesel/core/log.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/simd.hpp"

namespace treesel::cli {

Job::Job(const CommonOptions& options, std::vector<std::string> inputs)
    : inputs_(std::move(inputs)), seed_(options.seed) {
  log::set_level(options.quiet ? log::Level::error : options.verbose ? log::Level::debug : log::Level::info);
  set_thread_count(options.threads);
  if (!options.simd.empty()) use_simd_target(options.simd);
  if (std::count(inputs_.begin(), inputs_.end(), "-") > 1)
    throw UsageError("only one input can be '-', standard input");
  if (open(options.output) == nullptr) throw UsageError("--output: the file name is empty");
  format_ = options.format.value_or(output().is_terminal() ? Format::table : Format::tsv);
}

Output* Job::open(const std::string& path) {
  if (path.empty()) return nullptr;
  Output& opened = outputs_.emplace_back(path, inputs_);
  std::error_code ignored;
  const std::string full_path = std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored).string();
  if (std::count(output_paths_.begin(), output_paths_.end(), full_path) > 0 && full_path != "/dev/null") {
    throw UsageError("two outputs would go to '{}'; give each its own file", path);
  }
  if (!full_path.empty()) output_paths_.push_back(full_path);
  return &opened;
}

Result Job::result(std::string command) const { return {.command = std::move(command), .details = {{"seed", seed_}}}; }

void Job::finish(const Result& result) {
  write_result(output(), format_, result);
  commit();
}

void Job::commit() {
  for (Output& opened : outputs_) opened.flush();
  for (Output& opened : outputs_) opened.commit();
}

}  // namespace treesel::cli
