// Messages for the user. They all go to stderr, so that stdout holds only results.
#pragma once

#include <fmt/format.h>

#include <string_view>
#include <utility>

namespace treesel::log {

enum class Level { debug, info, warning, error };

/// Hides the messages below `level`. The default is `info`.
void set_level(Level level);
bool enabled(Level level);
void write(Level level, std::string_view message);

template <class... Args>
void debug(fmt::format_string<Args...> message, Args&&... args) {
  if (enabled(Level::debug)) write(Level::debug, fmt::format(message, std::forward<Args>(args)...));
}

template <class... Args>
void info(fmt::format_string<Args...> message, Args&&... args) {
  write(Level::info, fmt::format(message, std::forward<Args>(args)...));
}

template <class... Args>
void warn(fmt::format_string<Args...> message, Args&&... args) {
  write(Level::warning, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace treesel::log
