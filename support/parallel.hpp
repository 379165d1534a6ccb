// The parallel loop of the routing engines, and a measure of how many cores such loops could keep busy.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace weft {

/// Workers are numbered from 0 up to this.
std::size_t worker_limit();

/// Runs `task(index, worker)` for each index below `count`. No two tasks have the same worker at once, unless
/// one starts a parallel loop of its own.
void run_tasks(std::size_t count, const std::function<void(std::size_t, std::size_t)>& task);

/// Scratch state for each worker, made when it is first needed.
template <class State>
class PerWorker {
 public:
  template <class... Arguments>
  State& get(std::size_t worker, Arguments&&... arguments) {
    std::optional<State>& state = slots_[worker].state;
    if (!state) state.emplace(arguments...);
    return *state;
  }

  template <class Visit>
  void for_each(const Visit& visit) {
    for (Slot& slot : slots_) {
      if (slot.state) visit(*slot.state);
    }
  }

 private:
  struct alignas(128) Slot {  // on cache lines of its own
    std::optional<State> state;
  };
  std::vector<Slot> slots_ = std::vector<Slot>(worker_limit());
};

/// Runs `job` on one thread, and returns its time over that of its longest chain of tasks: all that it does
/// outside `run_tasks`, plus the slowest task of each call. No number of cores can speed it up by more.
double available_parallelism(const std::function<void()>& job);

}  // namespace weft
