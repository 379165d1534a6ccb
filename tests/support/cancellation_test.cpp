#include "support/cancellation.hpp"

#include <atomic>
#include <thread>

#include <gtest/gtest.h>

#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/threads.hpp"

namespace weft {
namespace {

TEST(Cancellation, StopsNestedLoopsFromAnotherThread) {
  Cancellation cancellation;
  std::atomic<bool> started = false, went_on = false;
  const std::jthread other([&] {
    started.wait(false);
    cancellation.cancel();
  });
  const auto endless = [&](std::size_t, std::size_t) {
    started = true;
    started.notify_one();
    run_tasks(std::size_t{1} << 50, [](std::size_t, std::size_t) {});
    went_on = true;
  };
  EXPECT_THROW(with_threads(3, [&] { cancellation.run([&] { run_tasks(8, endless); }); }), Cancelled);
  EXPECT_FALSE(went_on);
  EXPECT_NO_THROW(stop_if_cancelled());
}

TEST(Cancellation, MayComeBeforeTheWork) {
  Cancellation cancellation;
  cancellation.cancel();
  EXPECT_THROW(cancellation.run([] {}), Cancelled);
}

TEST(Cancellation, AnErrorInOneTaskIsKeptAndStopsTheOthers) {
  std::atomic<unsigned> started = 0;
  std::atomic<bool> went_on = false;
  const auto task = [&](std::size_t, std::size_t) {
    if (++started == 2) throw InputError("bad");
    run_tasks(std::size_t{1} << 50, [](std::size_t, std::size_t) {});
    went_on = true;
  };
  EXPECT_THROW(with_threads(2, [&] { Cancellation().run([&] { run_tasks(2, task); }); }), InputError);
  EXPECT_FALSE(went_on);
}

}  // namespace
}  // namespace weft
