#include "treesel/core/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "treesel/core/limits.hpp"
#include "treesel/core/parallel.hpp"
#include "treesel/core/scan.hpp"
#include "treesel/core/text.hpp"

namespace treesel {
namespace {

constexpr std::size_t kHeadBytes = 64 << 10;
constexpr std::size_t kStepBytes = 4 << 20;

[[noreturn]] void fail_to_read(std::string_view name) {
  throw Error(Place{name}, "cannot read: {}", std::strerror(errno));
}

void require_text(std::string_view head, std::string_view name) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kSignatures = {{
      {"\xff\xfe", "the text is UTF-16; save it as UTF-8, or convert it with 'iconv -f UTF-16 -t UTF-8'"},
      {"\xfe\xff", "the text is UTF-16; save it as UTF-8, or convert it with 'iconv -f UTF-16 -t UTF-8'"},
      {"\xfd\x37zXZ", "the file is compressed with xz, and only gzip is read; pass it as <(xz -dc FILE)"},
      {"BZh91AY", "the file is compressed with bzip2, and only gzip is read; pass it as <(bzip2 -dc FILE)"},
      {"\x28\xb5\x2f\xfd", "the file is compressed with zstd, and only gzip is read; pass it as <(zstd -dc FILE)"},
      {"\x1f\x8b", "the file is gzipped twice; unpack it once"},
      {"PK\x03\x04", "this is a binary zip archive or workbook; unpack it, or save the sheet as CSV"},
      {"{\\rtf", "this is rich text (RTF); save it as plain text"},
  }};
  for (const auto& [signature, complaint] : kSignatures) {
    if (head.starts_with(signature)) throw Error(Place{name}, "{}", complaint);
  }
  if (head.find('\0') != std::string_view::npos) {
    throw Error(Place{name}, "the file is binary, or UTF-16 text; it must be plain text (UTF-8) or gzip");
  }
}

}  // namespace

Place Excerpt::place(const char* at) const {
  const std::string_view before(text.data(), static_cast<std::size_t>(at - text.data()));
  const std::size_t newlines = count_newlines(before);
  return {start.source, start.line + newlines,
          newlines == 0 ? start.column + before.size() : before.size() - before.rfind('\n')};
}

void Input::Closer::operator()(gzFile_s* file) const { gzclose(file); }

Input::Input(std::string path) : path_(std::move(path)), name_(path_ == "-" ? "stdin" : printable(path_)) {
  if (path_ == "-") return;
  if (path_.empty()) throw UsageError("the name of an input file is empty");
  struct stat status {};
  if (stat(path_.c_str(), &status) != 0) fail_to_read(name_);
  if (S_ISDIR(status.st_mode)) throw Error(Place{name_}, "cannot read: it is a directory");
  is_file_ = S_ISREG(status.st_mode);
  file_size_ = static_cast<std::size_t>(status.st_size);
}

Input Input::from_text(std::string_view text, std::string name) {
  Input input;
  input.name_ = std::move(name);
  input.make_room(text.size());
  std::copy(text.begin(), text.end(), input.buffer_.data());
  input.end_ = text.size();
  input.started_ = input.finished_ = true;
  input.inspect_start();
  return input;
}

void Input::open() {
  descriptor_ = path_ == "-" ? dup(STDIN_FILENO) : ::open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) fail_to_read(name_);
  file_.reset(gzdopen(descriptor_, "rb"));
  if (!file_) throw std::bad_alloc();
  gzbuffer(file_.get(), kHeadBytes / 2);
  started_ = true;
}

void Input::make_room(std::size_t bytes) {
  if (begin_ > 0 && !keeps_text_) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
  }
  const std::size_t needed = end_ + bytes + kPadding;
  if (needed <= buffer_.size()) return;
  const std::size_t size = std::max(needed, buffer_.size() + buffer_.size() / 4);
  require_memory(static_cast<double>(size - buffer_.size()), fmt::format("more of the text of {}", name_));
  buffer_.resize(size);
}

void Input::inspect_start() {
  require_text(window().substr(0, kHeadBytes), name_);
  if (window().starts_with("\xef\xbb\xbf")) {
    end_ -= 3;
    std::memmove(buffer_.data(), buffer_.data() + 3, end_);
  }
  if (finished_ && trimmed_front(window()).empty()) throw Error(Place{name_}, "the input is empty");
  const std::size_t first_end = find_any(window(), 0, {'\r', '\n', '\n', '\n'});
  const std::string_view ending = window().substr(first_end);
  const std::size_t after = ending.find_first_not_of('\r');
  bare_returns_ = after != std::string_view::npos && ending[after] != '\n';
  mend_line_ends(0);
}

void Input::mend_line_ends(std::size_t from) {
  if (bare_returns_) std::replace(buffer_.data() + from, buffer_.data() + end_, '\r', '\n');
}

std::string_view Input::head() {
  if (!started_) read_more(kHeadBytes);
  return window();
}

bool Input::read_more(std::size_t bytes) {
  if (finished_) return false;
  const bool is_start = !started_;
  if (is_start) open();
  bytes = is_start ? kHeadBytes : bytes;
  make_room(bytes);
  const std::size_t got = gzfread(buffer_.data() + end_, 1, bytes, file_.get());
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) fail_to_read(name_);
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status == Z_BUF_ERROR) throw Error(Place{name_}, "the gzip data is cut off (truncated); copy the file again");
  if (status != Z_OK) throw Error(Place{name_}, "the gzip data is corrupt; copy the file again");
  end_ += got;
  finished_ = got < bytes;
  if (finished_) file_.reset();
  if (is_start) {
    inspect_start();
  } else {
    mend_line_ends(end_ - got);
  }
  return got > 0;
}

void Input::read_rest_of_plain_file() {
  const auto offset = static_cast<std::size_t>(gztell(file_.get()));
  const std::size_t size = file_size_ - std::min(offset, file_size_);
  make_room(size);
  parallel_ranges(size, kStepBytes, [&](std::size_t begin, std::size_t end) {
    while (begin < end) {
      const ssize_t got =
          pread(descriptor_, buffer_.data() + end_ + begin, end - begin, static_cast<off_t>(offset + begin));
      if (got < 0) fail_to_read(name_);
      if (got == 0) throw Error(Place{name_}, "the file shrank while it was being read");
      begin += static_cast<std::size_t>(got);
    }
  });
  end_ += size;
  mend_line_ends(end_ - size);
  finished_ = true;
  file_.reset();
}

void Input::read_all() {
  head();
  if (!finished_ && is_file_ && gzdirect(file_.get()) == 1) return read_rest_of_plain_file();
  std::size_t line_start = 0;
  for (std::size_t seen = 0; read_more(std::clamp(seen, kHeadBytes, kStepBytes)); seen = window().size()) {
    const char* text = window().data();
    if (const void* newline = memrchr(text + seen, '\n', window().size() - seen)) {
      line_start = static_cast<std::size_t>(static_cast<const char*>(newline) - text) + 1;
    }
    if (window().size() - line_start > kMaxLineBytes) {
      throw Error(excerpt().place(text + line_start), "this line is past the limit of {} bytes", kMaxLineBytes);
    }
  }
}

void Input::consume(std::size_t bytes) {
  const Place next = excerpt().place(window().data() + bytes);
  line_ = next.line;
  column_ = next.column;
  begin_ += bytes;
  if (finished_ && begin_ == end_ && !keeps_text_) {
    buffer_ = {};
    begin_ = end_ = 0;
  }
}

void Input::rewind() {
  begin_ = 0;
  line_ = column_ = 1;
  if (!is_file_) return;
  file_.reset();
  buffer_ = {};
  end_ = 0;
  started_ = finished_ = false;
}

}  // namespace treesel
