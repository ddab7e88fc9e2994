#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace treesel {

/// Where in the input something is. Lines and columns count from 1; 0 leaves them out.
struct Place {
  std::string_view source;
  std::size_t line = 0;
  std::size_t column = 0;
};

/// A failure that the user can mend: bad input, a job past a limit, a failed write.
/// The message gives the cause and, where there is one, the way out.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}

  template <class... Args>
  Error(const Place& place, fmt::format_string<Args...> message, Args&&... args)
      : runtime_error(prefix(place) + fmt::format(message, std::forward<Args>(args)...)) {}

 private:
  static std::string prefix(const Place& place) {
    if (place.line == 0) return fmt::format("{}: ", place.source);
    if (place.column == 0) return fmt::format("{}:{}: ", place.source, place.line);
    return fmt::format("{}:{}:{}: ", place.source, place.line, place.column);
  }
};

/// A call that is wrong whatever the files hold, such as a malformed option value.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace treesel
