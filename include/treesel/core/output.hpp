#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <string_view>

namespace treesel {

/// Buffered text on its way to standard output or a file. A file appears whole, on `commit()`, or not at all: until
/// then the text goes to a hidden sibling, which is removed on an exception or a fatal signal.
class Output {
 public:
  /// `path` is a file, or "-" for standard output. It is an error if it is one of `inputs` or cannot be written.
  explicit Output(std::string path, std::span<const std::string> inputs = {});
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  bool is_terminal() const;

  void write(std::string_view text);

  template <class... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(fmt::appender(buffer_), format, std::forward<Args>(args)...);
    if (buffer_.size() >= kFlushSize) flush();
  }

  /// Hands the buffered text to the system.
  void flush();

  /// Writes what is left, checks that all of it arrived, and puts the file in place.
  void commit();

 private:
  static constexpr std::size_t kFlushSize = 1 << 16;

  void send(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::string name_;
  std::string destination_;
  std::string draft_;  ///< Empty when the text goes straight to a stream or a device.
  int descriptor_ = -1;
  fmt::memory_buffer buffer_;
};

}  // namespace treesel
