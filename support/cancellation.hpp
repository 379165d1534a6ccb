// Stopping long work from another thread, for a program that goes on afterwards.
//
// Cancelling ends the work's parallel loops early and silently, as an exception in an enclosing loop does. So
// `stop_if_cancelled` follows every TBB loop, before its results are used; `run_tasks` calls it by itself.
#pragma once

#include <exception>
#include <functional>
#include <memory>

namespace weft {

class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

/// Throws Cancelled if the work that this thread is doing is no longer wanted. It takes a few nanoseconds.
void stop_if_cancelled();

class Cancellation {
 public:
  Cancellation();
  ~Cancellation();

  /// Runs `work` on this thread, and throws Cancelled if `cancel` is called before it ends.
  void run(const std::function<void()>& work);
  /// Any thread may call it, at any time.
  void cancel();

 private:
  struct Context;
  std::unique_ptr<Context> context_;
};

}  // namespace weft
