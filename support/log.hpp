// Warnings and progress. Both go to standard error unless a program installs its own sink.
#pragma once

#include <functional>
#include <string_view>

namespace weft {

enum class LogLevel { Progress, Warning };
using LogSink = std::function<void(LogLevel, std::string_view)>;

/// Returns the sink that was in place. Calls to a sink never overlap.
LogSink set_log_sink(LogSink sink);

void warn(std::string_view message);
void progress(std::string_view message);

}  // namespace weft
