#pragma once

#include <set>
#include <string>

#include "support/log.hpp"

namespace weft {

/// While it exists, a warning that repeats an earlier one is dropped: for work that routes many times over.
class WarnOnce {
 public:
  WarnOnce() {
    outer_ = set_log_sink([this](LogLevel level, std::string_view message) {
      if (outer_ && (level != LogLevel::Warning || seen_.emplace(message).second)) outer_(level, message);
    });
  }
  WarnOnce(const WarnOnce&) = delete;
  WarnOnce& operator=(const WarnOnce&) = delete;
  ~WarnOnce() { set_log_sink(outer_); }

 private:
  LogSink outer_;
  std::set<std::string> seen_;
};

}  // namespace weft
