#pragma once

#include <list>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "treesel/core/output.hpp"

namespace treesel::cli {

/// One run of a command. It applies the common options and opens the outputs before the work starts, so that a bad
/// path fails at once, and puts them in place only when all is done.
class Job {
 public:
  /// `inputs` are all the paths that the command will read; empty ones are ignored.
  Job(const CommonOptions& options, std::vector<std::string> inputs);

  Output& output() { return outputs_.front(); }
  Format format() const { return format_; }

  /// A further output file, such as that of `--write-best`; null if `path` is empty.
  Output* open(const std::string& path);

  /// A result for `command` that already carries the seed.
  Result result(std::string command) const;

  /// Writes `result` to the main output in the chosen format, then commits.
  void finish(const Result& result);

  /// Puts all the outputs in place.
  void commit();

 private:
  std::vector<std::string> inputs_;
  std::vector<std::string> output_paths_;
  std::list<Output> outputs_;
  std::uint64_t seed_;
  Format format_;
};

}  // namespace treesel::cli
