#include "sim/ib/scheduler.hpp"

namespace weft::ib {

Scheduler::Timer Scheduler::after(Time delay, std::function<void()> event) {
  return events_.emplace(Timer{now_ + delay, ++added_}, std::move(event)).first->first;
}

std::optional<Scheduler::Time> Scheduler::next_due() const {
  if (events_.empty()) return std::nullopt;
  return events_.begin()->first.first;
}

void Scheduler::run_until(Time now) {
  now_ = std::max(now_, now);
  while (!events_.empty() && events_.begin()->first.first <= now_) run_next();
}

bool Scheduler::run_next() {
  if (events_.empty()) return false;
  const auto event = events_.extract(events_.begin());
  now_ = std::max(now_, event.key().first);
  event.mapped()();
  return true;
}

}  // namespace weft::ib
