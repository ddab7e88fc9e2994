#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "treesel/core/error.hpp"
#include "treesel/core/memory.hpp"

struct gzFile_s;

namespace treesel {

/// Text that knows where it came from, so that a pointer into it can be turned into a line and a column.
struct Excerpt {
  std::string_view text;
  Place start;

  /// Takes time in proportion to the text before `at`: it is for messages.
  Place place(const char* at) const;
};

/// The text of a file, a pipe or a string, seen through a window that slides forward. Gzip is undone, a byte-order
/// mark is dropped and bare carriage returns become newlines. Input that is empty or is not text is an `Error`.
class Input {
 public:
  /// This many bytes past the end of the window may be loaded, so that vector code needs no loop for the tail.
  static constexpr std::size_t kPadding = 256;

  /// `path` is a file, or "-" for standard input. It must exist, but is not opened until it is read.
  explicit Input(std::string path);
  static Input from_text(std::string_view text, std::string name = "text");

  /// The name for messages.
  const std::string& name() const { return name_; }

  /// The bytes that have been read and not yet consumed. Reading more may move them.
  std::string_view window() const { return {reinterpret_cast<const char*>(buffer_.data()) + begin_, end_ - begin_}; }
  Excerpt excerpt() const { return {window(), {name_, line_, column_}}; }

  /// The window, with enough in it to tell the format.
  std::string_view head();

  /// Adds about `bytes` to the window; false if nothing was left.
  bool read_more(std::size_t bytes);

  /// Adds all that is left to the window.
  void read_all();

  /// Drops the window's first `bytes`.
  void consume(std::size_t bytes);

  /// Makes `rewind()` possible, which for a pipe means keeping its text. Call it before `consume()`.
  void allow_rewind() { keeps_text_ = !is_file_; }
  void rewind();

  /// The window's own bytes, for a reader that rewrites them in place.
  char* mutable_window() { return reinterpret_cast<char*>(buffer_.data()) + begin_; }

  /// Gives up the memory that holds the window.
  Buffer<std::uint8_t> release() && { return std::move(buffer_); }

 private:
  struct Closer {
    void operator()(gzFile_s* file) const;
  };

  Input() = default;
  void open();
  void make_room(std::size_t bytes);
  void inspect_start();
  void mend_line_ends(std::size_t from);
  void read_rest_of_plain_file();

  std::string path_;
  std::string name_;
  std::unique_ptr<gzFile_s, Closer> file_;
  int descriptor_ = -1;  ///< Owned by `file_`.
  bool is_file_ = false;
  std::size_t file_size_ = 0;
  bool keeps_text_ = false;
  bool started_ = false;
  bool finished_ = false;
  bool bare_returns_ = false;

  Buffer<std::uint8_t> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t line_ = 1;
  std::size_t column_ = 1;
};

}  // namespace treesel
