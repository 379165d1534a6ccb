#include "support/parallel.hpp"

#include <atomic>
#include <numeric>

#include <gmock/gmock.h>

#include "support/pages.hpp"
#include "support/threads.hpp"

namespace weft::test {
namespace {

TEST(RunTasks, RunsEachTaskOnceAndNoTwoOnOneWorker) {
  with_threads(8, [] {
    std::vector<std::atomic<int>> busy(worker_limit());
    std::vector<int> runs(10'000);
    PerWorker<std::size_t> sums;
    run_tasks(runs.size(), [&](std::size_t index, std::size_t worker) {
      EXPECT_EQ(++busy.at(worker), 1);
      ++runs[index];
      sums.get(worker, 0) += index;
      --busy[worker];
    });
    EXPECT_THAT(runs, ::testing::Each(1));
    std::size_t total = 0;
    sums.for_each([&](std::size_t sum) { total += sum; });
    EXPECT_EQ(total, 9'999 * 10'000 / 2);
  });
}

TEST(AvailableParallelism, IsOneForAChainOfSingleTasks) {
  int runs = 0;
  const auto chain = [&](std::size_t width) {
    return available_parallelism([&] {
      for (int link = 0; link < 10; ++link) run_tasks(width, [&](std::size_t, std::size_t) { ++runs; });
    });
  };
  EXPECT_EQ(chain(1), 1);
  EXPECT_GT(chain(1000), 1);
  EXPECT_EQ(runs, 10'010);
}

TEST(FillPages, SetsJustTheBytesAskedFor) {
  for (const std::size_t bytes : {0, 1, 1 << 20, 3'000'001}) {
    std::vector<std::uint8_t> memory(bytes + 2);
    fill_pages(memory.data() + 1, bytes, 7);
    EXPECT_EQ(std::ranges::count(memory, 7), bytes);
    EXPECT_EQ(memory.front() + memory.back(), 0);
  }
}

}  // namespace
}  // namespace weft::test
