#include "support/log.hpp"

#include <cstdio>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "support/warn_once.hpp"

namespace weft {
namespace {

std::mutex sink_mutex;
unsigned warn_once_count = 0;
std::set<std::string> given_warnings;
LogSink current_sink = [](LogLevel level, std::string_view message) {
  const auto line = fmt::format("{}{}\n", level == LogLevel::Warning ? "warning: " : "", message);
  std::fputs(line.c_str(), stderr);
};

void send(LogLevel level, std::string_view message) {
  const std::scoped_lock lock(sink_mutex);
  if (level == LogLevel::Warning && warn_once_count > 0 && !given_warnings.emplace(message).second) return;
  current_sink(level, message);
}

}  // namespace

LogSink set_log_sink(LogSink sink) {
  const std::scoped_lock lock(sink_mutex);
  return std::exchange(current_sink, std::move(sink));
}

WarnOnce::WarnOnce() {
  const std::scoped_lock lock(sink_mutex);
  ++warn_once_count;
}

WarnOnce::~WarnOnce() {
  const std::scoped_lock lock(sink_mutex);
  if (--warn_once_count == 0) given_warnings.clear();
}

void warn(std::string_view message) { send(LogLevel::Warning, message); }
void progress(std::string_view message) { send(LogLevel::Progress, message); }

}  // namespace weft
