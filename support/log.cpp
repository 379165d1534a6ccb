#include "support/log.hpp"

#include <cstdio>
#include <mutex>
#include <utility>

#include <fmt/core.h>

namespace weft {
namespace {

std::mutex sink_mutex;
LogSink current_sink = [](LogLevel level, std::string_view message) {
  const auto line = fmt::format("{}{}\n", level == LogLevel::Warning ? "warning: " : "", message);
  std::fputs(line.c_str(), stderr);
};

void send(LogLevel level, std::string_view message) {
  const std::scoped_lock lock(sink_mutex);
  current_sink(level, message);
}

}  // namespace

LogSink set_log_sink(LogSink sink) {
  const std::scoped_lock lock(sink_mutex);
  return std::exchange(current_sink, std::move(sink));
}

void warn(std::string_view message) { send(LogLevel::Warning, message); }
void progress(std::string_view message) { send(LogLevel::Progress, message); }

}  // namespace weft
