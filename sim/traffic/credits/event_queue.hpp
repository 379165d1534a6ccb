// Pending events in time order, without a heap. Each lies one of a few fixed delays ahead, and those of one
// delay are in order as they come, so they wait in plain queues.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

namespace weft::traffic::credits {

using Picoseconds = std::int64_t;

struct Event {
  enum Kind : std::uint32_t { Create, Arrive, Enter, Sent, Credit };
  Kind kind;
  std::uint32_t subject;  // a sender, a packet (twice), a link or a buffer
  Picoseconds time = 0;
};

class EventQueue {
 public:
  enum class Delay : std::uint16_t {};
  static constexpr std::size_t batch_size = 64;

  Delay delay_of(Picoseconds length) {
    const std::size_t index = std::ranges::find(queues_, length, &Queue::delay) - queues_.begin();
    if (index == queues_.size()) {
      queues_.push_back({length});
      next_.push_back(never);
      shortest_ = std::min(shortest_, length);
    }
    return static_cast<Delay>(index);
  }

  void after(Delay delay, Event event, Picoseconds now) {
    const auto index = static_cast<std::size_t>(delay);
    push(index, event.kind, event.subject, now + queues_[index].delay);
  }
  /// For events that come in time order of themselves. Keep `batch_size` of them planned ahead.
  void plan(Event event) { push(0, event.kind, event.subject, event.time); }

  /// The earliest events, in order. They span less than the shortest delay, so none can cause an event that
  /// belongs among them. Empty at the end.
  const std::vector<Event>& next_batch() {
    batch_.clear();
    for (Picoseconds limit = never; batch_.size() < batch_size;) {
      std::size_t index = 0;
      for (std::size_t i = 1; i < next_.size(); ++i) index = next_[i] < next_[index] ? i : index;
      if (next_[index] >= limit) break;
      limit = std::min(limit, next_[index] + shortest_);
      batch_.push_back(pop(index));
    }
    return batch_;
  }

 private:
  static constexpr Picoseconds never = std::numeric_limits<Picoseconds>::max();
  struct Queue {
    Picoseconds delay = never;
    std::vector<Event> events;
    std::size_t first = 0;
  };

  void push(std::size_t index, Event::Kind kind, std::uint32_t subject, Picoseconds time) {
    queues_[index].events.emplace_back() = {kind, subject, time};
    next_[index] = std::min(next_[index], time);
  }
  Event pop(std::size_t index) {
    Queue& queue = queues_[index];
    const Event event = queue.events[queue.first++];
    if (2 * queue.first >= queue.events.size()) {
      queue.events.erase(queue.events.begin(), queue.events.begin() + queue.first);
      queue.first = 0;
    }
    next_[index] = queue.events.empty() ? never : queue.events[queue.first].time;
    return event;
  }

  std::vector<Queue> queues_{1};  // the planned events, then one for each delay
  std::vector<Picoseconds> next_{never};
  Picoseconds shortest_ = never / 2;
  std::vector<Event> batch_;
};

}  // namespace weft::traffic::credits
