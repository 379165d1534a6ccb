// The loop of delta debugging (Zeller and Hildebrandt, 2002), which both shrinkers use.
#pragma once

#include <algorithm>
#include <functional>

#include "support/log.hpp"

namespace weft::harness {

/// Offers ever shorter runs of the parts to `try_cut`, which removes them and returns true if the failure
/// stays. Returns whether any went.
inline bool cut_runs(const std::function<std::size_t()>& parts,
                     const std::function<bool(std::size_t first, std::size_t count)>& try_cut) {
  bool any = false;
  for (std::size_t length = parts(); length > 0; length /= 2) {
    for (std::size_t first = 0; first < parts();) {
      const std::size_t count = std::min(length, parts() - first);
      const bool cut = try_cut(first, count);
      any = any || cut;
      first += cut ? 0 : count;
    }
  }
  return any;
}

template <class List>
void cut_items(List& list, std::size_t first, std::size_t count) {
  list.erase(list.begin() + first, list.begin() + first + count);
}

/// Trials repeat the warnings of the first run, and add their own about what was cut.
class QuietLog {
 public:
  QuietLog() : previous_(set_log_sink([](LogLevel, std::string_view) {})) {}
  ~QuietLog() { set_log_sink(previous_); }

 private:
  LogSink previous_;
};

}  // namespace weft::harness
