// Pending events in time order. Nearly all lie one of a few fixed delays ahead, and those of one delay are in
// order as they come, so they wait in plain queues. Only the rest need a heap.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <vector>

namespace weft::traffic {

using Picoseconds = std::int64_t;

template <class Event>
class EventQueue {
 public:
  enum class Delay : std::uint16_t {};

  Picoseconds now() const { return now_; }

  Delay delay_of(Picoseconds length) {
    const auto found = std::ranges::find(lengths_, length);
    if (found != lengths_.end()) return static_cast<Delay>(found - lengths_.begin());
    lengths_.push_back(length);
    next_.push_back(never);
    queues_.emplace_back();
    return static_cast<Delay>(lengths_.size() - 1);
  }

  void after(Delay delay, Event event) {
    const auto index = static_cast<std::size_t>(delay);
    queues_[index].push_back({now_ + lengths_[index], event});
    next_[index] = std::min(next_[index], now_ + lengths_[index]);
  }

  void at(Picoseconds time, Event event) {
    heap_.push_back({time, event});
    std::ranges::push_heap(heap_, std::greater<>(), &Timed::time);
  }

  /// Advances the clock to the earliest event.
  std::optional<Event> pop() {
    const std::size_t index = std::ranges::min_element(next_) - next_.begin();
    const Picoseconds earliest = next_.empty() ? never : next_[index];
    Timed timed;
    if (!heap_.empty() && heap_.front().time < earliest) {
      std::ranges::pop_heap(heap_, std::greater<>(), &Timed::time);
      timed = heap_.back();
      heap_.pop_back();
    } else if (earliest != never) {
      std::deque<Timed>& queue = queues_[index];
      timed = queue.front();
      queue.pop_front();
      next_[index] = queue.empty() ? never : queue.front().time;
    } else {
      return std::nullopt;
    }
    now_ = timed.time;
    return timed.event;
  }

 private:
  struct Timed {
    Picoseconds time;
    Event event;
  };
  static constexpr Picoseconds never = std::numeric_limits<Picoseconds>::max();

  Picoseconds now_ = 0;
  std::vector<Picoseconds> lengths_;
  std::vector<Picoseconds> next_;
  std::vector<std::deque<Timed>> queues_;
  std::vector<Timed> heap_;
};

}  // namespace weft::traffic
