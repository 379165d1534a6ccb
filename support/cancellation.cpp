#include "support/cancellation.hpp"

#include <atomic>

#include <tbb/task_group.h>

namespace weft {

struct Cancellation::Context {
  tbb::task_group_context tasks{tbb::task_group_context::isolated};
  std::atomic<bool> is_cancelled = false;  // TBB forgets it when the group ends
};

void stop_if_cancelled() {
  if (tbb::is_current_task_group_canceling()) throw Cancelled();
}

Cancellation::Cancellation() : context_(std::make_unique<Context>()) {}
Cancellation::~Cancellation() = default;

void Cancellation::run(const std::function<void()>& work) {
  tbb::task_group(context_->tasks).run_and_wait(work);
  if (context_->is_cancelled) throw Cancelled();
}

void Cancellation::cancel() {
  context_->is_cancelled = true;
  context_->tasks.cancel_group_execution();
}

}  // namespace weft
