#include "treesel/core/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <atomic>

namespace treesel::log {
namespace {

std::atomic<Level> threshold = Level::info;

spdlog::logger make_logger() {
  spdlog::logger logger("treesel", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger.set_level(spdlog::level::debug);
  logger.set_pattern("%n: %l: %v");
  return logger;
}

}  // namespace

void set_level(Level level) { threshold = level; }

bool enabled(Level level) { return level >= threshold; }

void write(Level level, std::string_view message) {
  if (!enabled(level)) return;
  static spdlog::logger logger = make_logger();
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  logger.log(kLevels.at(static_cast<std::size_t>(level)), spdlog::string_view_t(message.data(), message.size()));
}

}  // namespace treesel::log
