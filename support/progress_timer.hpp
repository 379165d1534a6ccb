#pragma once

#include "support/stopwatch.hpp"

namespace weft {

/// Paces the progress reports of long work.
class ProgressTimer {
 public:
  /// True once every few seconds.
  bool is_due() {
    constexpr double seconds_between_reports = 5;
    if (since_report_.seconds() < seconds_between_reports) return false;
    since_report_ = {};
    return true;
  }

 private:
  Stopwatch since_report_;
};

}  // namespace weft
