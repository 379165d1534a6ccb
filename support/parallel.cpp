#include "support/parallel.hpp"

#include <algorithm>
#include <utility>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "support/cancellation.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace weft {
namespace {

/// While this thread measures: the time of the tasks that are not on the longest chain.
thread_local double* seconds_off_chain = nullptr;

void run_measured(std::size_t count, const std::function<void(std::size_t, std::size_t)>& task) {
  double* const off_chain = std::exchange(seconds_off_chain, nullptr);  // an inner loop counts as sequential
  double slowest = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const Stopwatch stopwatch;
    task(index, 0);
    const double seconds = stopwatch.seconds();
    *off_chain += std::min(seconds, slowest);
    slowest = std::max(slowest, seconds);
  }
  seconds_off_chain = off_chain;
}

}  // namespace

std::size_t worker_limit() { return tbb::this_task_arena::max_concurrency(); }

void run_tasks(std::size_t count, const std::function<void(std::size_t, std::size_t)>& task) {
  stop_if_cancelled();
  if (seconds_off_chain != nullptr) return run_measured(count, task);
  if (count == 1) return task(0, 0);
  // Isolation keeps a waiting thread from taking up an outer task, such as another routing of a sweep.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
      stop_if_cancelled();
      task(index, tbb::this_task_arena::current_thread_index());
    });
  });
  stop_if_cancelled();
}

double available_parallelism(const std::function<void()>& job) {
  double off_chain = 0;
  double total = 0;
  with_threads(1, [&] {
    struct Measuring {
      explicit Measuring(double& seconds) { seconds_off_chain = &seconds; }
      ~Measuring() { seconds_off_chain = nullptr; }
    } const measuring(off_chain);
    const Stopwatch stopwatch;
    job();
    total = stopwatch.seconds();
  });
  return total / (total - off_chain);
}

}  // namespace weft
