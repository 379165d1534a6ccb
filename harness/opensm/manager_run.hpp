// One OpenSM, from its start on an emulated fabric until it is killed.
#pragma once

#include <optional>

#include "harness/opensm/enclosure.hpp"
#include "harness/opensm/installation.hpp"

namespace weft::opensm {

class ManagerRun {
 public:
  /// The enclosure's folder holds the files of `write_settings`, and `environment` is a `client_environment`.
  /// Throws InputError, and starts nothing, unless the loader preloads the emulator's library into the
  /// program.
  ManagerRun(const Installation& installation, const Enclosure& enclosure, const Environment& environment,
             std::string engine);

  // Both throw JobFailure with OpenSM's reason if it gives up, ends or runs out of time.

  /// Returns the seconds that the engine took, by OpenSM's log.
  double wait_until_up();
  /// Follows the log until `descriptor` can be read.
  void wait_until_readable(int descriptor);

 private:
  enum class Phase : std::uint8_t { Sweeping, Routing, Programming, Up };

  bool follow(int descriptor);
  void take_line(std::string_view line);
  std::string with_reason(std::string_view what) const;
  [[noreturn]] void fail(std::string_view what) const;

  std::string engine_;
  std::chrono::duration<double> timeout_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  EnclosedProgram program_;
  std::string unread_;
  Phase phase_ = Phase::Sweeping;
  double began_ = 0;  // in seconds of the log's day
  std::optional<double> engine_seconds_;
  std::vector<std::string> complaints_;
  std::string last_remark_;
};

}  // namespace weft::opensm
