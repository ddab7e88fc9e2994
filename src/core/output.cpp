#include "treesel/core/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <utility>

#include "treesel/core/error.hpp"

namespace treesel {
namespace {

/// The drafts that a fatal signal must remove. A handler can take no lock, hence a few atomic slots.
std::array<std::atomic<const char*>, 8> drafts;

void remove_drafts_and_die(int signal) {
  for (const auto& draft : drafts) {
    if (const char* path = draft.load()) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Puts `to` in the first slot that holds `from`.
void swap_draft(const char* from, const char* to) {
  for (auto& draft : drafts) {
    if (const char* expected = from; draft.compare_exchange_strong(expected, to)) return;
  }
}

void remove_on_signal(const char* path) {
  swap_draft(nullptr, path);
  for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXCPU}) {
    // A signal that the caller ignores, as nohup does, stays ignored.
    if (std::signal(signal, remove_drafts_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

bool is_same_file(const struct stat& file, const std::string& path) {
  struct stat other {};
  const int failed = path == "-" ? fstat(STDIN_FILENO, &other) : stat(path.c_str(), &other);
  return failed == 0 && other.st_dev == file.st_dev && other.st_ino == file.st_ino;
}

}  // namespace

Output::Output(std::string path, std::span<const std::string> inputs) : name_(std::move(path)) {
  if (name_ == "-" || name_ == "/dev/stdout") {
    name_ = "standard output";
    descriptor_ = dup(STDOUT_FILENO);
    if (descriptor_ < 0) fail();
    return;
  }
  struct stat existing {};
  const bool exists = stat(name_.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = open(name_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail();
    return;
  }
  for (const std::string& input : inputs) {
    if (exists && is_same_file(existing, input)) {
      throw UsageError(Place{name_}, "this output would replace the input '{}'; choose another name", input);
    }
  }
  if (exists && access(name_.c_str(), W_OK) != 0) fail();

  const std::filesystem::path destination = exists ? std::filesystem::canonical(name_) : std::filesystem::path(name_);
  destination_ = destination.string();
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    draft_ = (destination.parent_path() / fmt::format(".treesel-{}-{}.part", getpid(), attempt)).string();
    descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0 && errno != EEXIST) fail();
  }
  remove_on_signal(draft_.c_str());
  if (exists) fchmod(descriptor_, existing.st_mode & 0777);
}

Output::~Output() {
  if (descriptor_ >= 0) close(descriptor_);
  if (draft_.empty()) return;
  unlink(draft_.c_str());
  swap_draft(draft_.c_str(), nullptr);
}

bool Output::is_terminal() const { return isatty(descriptor_) == 1; }

void Output::write(std::string_view text) {
  if (buffer_.size() + text.size() < kFlushSize) return buffer_.append(text.data(), text.data() + text.size());
  flush();
  send(text);
}

void Output::commit() {
  flush();
  // Network file systems report a full disk only on close.
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!draft_.empty() && rename(draft_.c_str(), destination_.c_str()) != 0) fail();
}

void Output::flush() {
  send({buffer_.data(), buffer_.size()});
  buffer_.clear();
}

void Output::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::write(descriptor_, bytes.data(), bytes.size());
    if (sent >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(sent));
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void Output::fail() const { throw Error(Place{name_}, "cannot write: {}", std::strerror(errno)); }

}  // namespace treesel
