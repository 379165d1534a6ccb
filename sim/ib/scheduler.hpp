#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <utility>

namespace weft::ib {

/// The emulator's clock and what is due on it. A server moves it with real time. Within one process it
/// jumps from event to event, so time-outs cost nothing and every run is the same.
class Scheduler {
 public:
  using Time = std::chrono::microseconds;
  using Timer = std::pair<Time, std::uint64_t>;

  /// Events that are due together run in the order in which they were added.
  Timer after(Time delay, std::function<void()> event);
  /// Does nothing if the event has run, or for `Timer{}`.
  void cancel(Timer timer) { events_.erase(timer); }

  std::optional<Time> next_due() const;
  /// Moves the clock to `now` and runs what is due.
  void run_until(Time now);
  /// Jumps to the next event and runs it; false if there is none.
  bool run_next();
  Time now() const { return now_; }

 private:
  std::map<Timer, std::function<void()>> events_;
  Time now_{0};
  std::uint64_t added_ = 0;
};

}  // namespace weft::ib
