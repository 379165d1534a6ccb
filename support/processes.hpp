// Waiting for a signal or for a command, so that servers are taken down in good order.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace weft {

/// Variables to set, as name and value.
using Environment = std::vector<std::pair<std::string, std::string>>;

/// While it exists, signals that would end the program are queued for `wait` and `run`. Only one may exist.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  /// Returns at INT, TERM, HUP, QUIT, USR1 or USR2.
  void wait() const;

  /// Runs a command found on PATH, passes those signals on to it, and returns its exit status as a shell
  /// would: 128 + n after signal n, 127 if it is not found and 126 if it cannot be run.
  int run(const std::vector<std::string>& command, const Environment& additions) const;
};

}  // namespace weft
