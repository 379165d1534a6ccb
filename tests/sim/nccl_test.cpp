// The model of nccl-tests, the reader of its logs, and the fit.

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "sim/traffic/nccl/fit.hpp"
#include "support/log.hpp"
#include "support/quick_random.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/sim/routed_fabric.hpp"

namespace weft::traffic {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const auto& [all_reduce_perf, all_gather_perf, reduce_scatter_perf, alltoall_perf] = nccl_benchmarks;

NcclModel rail_model(const NcclBenchmark& benchmark, unsigned machines, unsigned gpus,
                     NcclFeatures features = {}) {
  static const RoutedFabric routed("rail:rails=8,nodes=16", "weave");
  return {routed.network,
          HostPool(routed.fabric, std::nullopt, gpus).take(machines * gpus),
          {},
          benchmark,
          features};
}

TEST(Nccl, PredictionsMatchWorkedExamples) {
  const NcclParameters plain{{1, 1, 1, 1, 0}, 10, 20, 5, 100};
  // 2 rails carry 100 bytes a nanosecond. Of a ring's 7 steps, 3 cross the fabric.
  EXPECT_NEAR(rail_model(all_gather_perf, 4, 2).predict(8e8, plain), 10 + 3 * 20 + 4 * 5 + 7000, 1e-6);
  // The low-latency protocol has a fifth of the steps' time, and 33.75 bytes a nanosecond.
  EXPECT_NEAR(rail_model(all_gather_perf, 4, 2).predict(8000, plain), 10 + 16 + 7 / 33.75, 1e-6);
  EXPECT_NEAR(rail_model(alltoall_perf, 4, 2).predict(8e8, plain), 10 + 3 * 20 + 5 + 6e8 / 50e3, 1e-6);
  // A tree over 16 machines has 8 steps where the ring has 30.
  EXPECT_NEAR(rail_model(all_reduce_perf, 16, 1).predict(50, plain), 10 + 8 * 4 + 0.004, 1e-6);
  EXPECT_NEAR(rail_model(all_reduce_perf, 16, 1).predict(8e8, plain), 10 + 30 * 20 + 30'000, 1e-6);
  EXPECT_NEAR(rail_model(all_reduce_perf, 16, 1, {.sharp = true}).predict(8e8, plain), 10 + 200 + 16'000,
              1e-6);
}

RC_GTEST_PROP(Nccl, TheFitRecoversKnownParametersFromNoisyOutput, ()) {
  static const std::vector models{rail_model(all_reduce_perf, 16, 8), rail_model(all_gather_perf, 16, 8),
                                  rail_model(all_gather_perf, 8, 1),  rail_model(alltoall_perf, 4, 2),
                                  rail_model(all_reduce_perf, 1, 8),  rail_model(reduce_scatter_perf, 1, 8)};
  QuickRandom random(*rc::gen::arbitrary<std::uint64_t>());
  NcclParameters known;
  for (std::size_t i = 0; i < nccl_costs.size(); ++i)
    known.*nccl_costs[i].value *=
        i < efficiency_kinds.size() ? 0.9 + 0.1 * random.fraction() : 0.7 + 0.6 * random.fraction();
  std::vector<NcclRun> runs;
  for (const NcclModel& model : models) {
    runs.push_back({{&all_reduce_perf}, model});
    for (std::uint64_t bytes = 1024; bytes < 1e11; bytes *= 2)
      runs.back().table.rows.push_back(
          {bytes, model.predict(bytes, known) * (0.99 + 0.02 * random.fraction())});
  }
  const NcclFit fit = fit_nccl(runs);
  RC_ASSERT(overall_error(fit.tables).rms() < 0.008);
  for (std::size_t i = 0; i < nccl_costs.size(); ++i) {
    const double truth = known.*nccl_costs[i].value;
    const double miss = std::abs(fit.parameters.*nccl_costs[i].value - truth);
    RC_ASSERT(miss < 0.1 * truth && miss < 6 * fit.standard_errors[i].value_or(0));
  }
  // One machine says nothing of the fabric.
  const NcclFit inner = fit_nccl(std::span(runs).last(2));
  RC_ASSERT(!inner.standard_errors[0] && inner.parameters.ring == Efficiencies{}.ring);
}

class NcclLogs : public ::testing::Test {
 protected:
  void TearDown() override { set_log_sink(earlier_); }

  static std::string ranks(std::string_view hosts) {
    std::string text = "# nThread 1 nGpus 1 minBytes 8\n# Using devices\n";
    for (std::size_t rank = 0; rank < hosts.size(); ++rank)
      text += fmt::format("#  Rank {:2} Group  0 Pid 77 on {} device  0 [0x07] A GPU\n", rank, hosts[rank]);
    return text;
  }
  static std::string_view kind_of(const std::string& text, const char* file = "log") {
    return read_nccl_output({file, text}).at(0).benchmark->name;
  }

  const std::string columns_ =
      "#  size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n";
  const std::string start_ = ranks("aabb") + columns_;
  const std::string row_ = "4000 1000 float sum -1 2.00 2.00 3.00 0 2.50 1.60 2.40 0\n";
  const std::string end_ = "# Out of bounds values : 0 OK\n# Avg bus bandwidth    : 3\n";
  std::vector<std::string> warnings_;
  LogSink earlier_ = set_log_sink([this](LogLevel, std::string_view text) { warnings_.emplace_back(text); });
};

TEST_F(NcclLogs, HoldSeveralTablesAmongOtherOutput) {
  const auto tables = read_nccl_output(
      {"log", "$ srun all_reduce_perf\n# Collective test starting: all_reduce_perf\n" + start_ +
                  "0 0 float sum -1 1.00 0.00 0.00 0 1.00 0.00 0.00 0\n2 more processes have sent help\n"
                  "8 2 float sum -1a:7:7 [0] NCCL INFO Connected all rings, use ring PXN 0 GDR 1\n"
                  "  1.50 0.01 0.01 0 1.50 0.01 0.01 0\n[1,0]<stdout>:" +
                  row_ + end_ + "# Collective test starting: sendrecv_perf\n" + start_ + row_ + end_ +
                  "# Collective test starting: alltoall_perf\n" + ranks("abab") + columns_ +
                  " 0: 4000000000 250000000 float none -1 1.0e+06 4.00 3.00 0 1000000 4.00 3.00 N/A\n"});
  ASSERT_EQ(tables.size(), 2U);
  ASSERT_EQ(tables[0].rows.size(), 1U);
  EXPECT_TRUE(tables[0].rows[0].bytes == 4000 && tables[0].rows[0].time_us == 2 &&
              tables[0].origin == "log:9");
  EXPECT_TRUE(tables[1].benchmark == &alltoall_perf && tables[1].rows.at(0).time_us == 1e6);
  EXPECT_TRUE(tables[1].hosts.size() == 2 && tables[1].hosts[1].name == "b" && tables[1].hosts[1].ranks == 2);
  EXPECT_THAT(warnings_,
              ElementsAre(HasSubstr("log:12: passed over"), HasSubstr("does not predict sendrecv_perf"),
                          HasSubstr("may be cut off")));
}

TEST_F(NcclLogs, WithoutATitleAreToldByTheirColumns) {
  const auto table = [&](const char* redop, const char* check, const char* in_place) {
    return fmt::format("{}4000 250 float {} -1 1.00 4.00 3.00 {} 1.00 4.00 3.00 {}\n{}", start_, redop, check,
                       in_place, end_);
  };
  EXPECT_EQ(kind_of(start_ + row_ + end_), "all_reduce_perf");
  EXPECT_EQ(kind_of(table("sum", "0", "0")), "reduce_scatter_perf");
  EXPECT_EQ(kind_of(table("none", "0", "0")), "all_gather_perf");
  EXPECT_EQ(kind_of(table("none", "0", "N/A")), "alltoall_perf");
  EXPECT_EQ(kind_of("$ ./all_gather_perf -c 0\n" + table("none", "N/A", "N/A")), "all_gather_perf");
  EXPECT_EQ(kind_of(table("none", "N/A", "N/A"), "runs/AllToAll.txt"), "alltoall_perf");
  EXPECT_INPUT_ERROR(kind_of(table("none", "N/A", "N/A")),
                     "log:7: the output does not say which benchmark ran");

  const std::string old =
      "#   Rank  0 Pid 7 on a device 0\n#   Rank  1 Pid 7 on a device 1\n# size count type ";
  const std::string rest =
      "time algbw busbw error time algbw busbw error\n4000 500 float 1.00 4.00 2.00 N/A 1.00 4.00 2.00 "
      "N/A\n" +
      end_;
  EXPECT_EQ(kind_of(old + "redop " + rest), "alltoall_perf");
  EXPECT_EQ(kind_of(old + rest), "all_gather_perf");
  EXPECT_THAT(warnings_, ElementsAre());
}

TEST_F(NcclLogs, ThatAreDamagedAreRefused) {
  EXPECT_INPUT_ERROR(kind_of(start_ + row_ + "8000 2000 float sum -1 2.5"), "log:9: the file is cut off");
  EXPECT_INPUT_ERROR(kind_of(start_ + "8 2 float sum -1 2,00 2,00 3,00 0 2,50 1,60 2,40 0\n"),
                     "log:8: expected a figure");
  EXPECT_INPUT_ERROR(kind_of(start_ + "9999999999" + row_), "past the limit");
  EXPECT_INPUT_ERROR(kind_of(start_ + row_ + "# Out of bounds values : 3 FAILED\n"), "validation failed");
  EXPECT_INPUT_ERROR(kind_of(columns_ + row_), "log:1: no '# Rank' lines");
  EXPECT_INPUT_ERROR(kind_of(ranks("a") + "# Rank 2 Pid 7 on b\n"), "expected rank 1, found rank 2");
  EXPECT_INPUT_ERROR(kind_of(ranks("a") + "# Rank 1 Group 1 Pid 7 on b\n"), "split into groups");
  EXPECT_INPUT_ERROR(
      kind_of("# Collective test starting: all_reduce_perf\n" + ranks("aab") + columns_ + row_),
      "on the 3 ranks listed");
  EXPECT_INPUT_ERROR(kind_of(ranks("ab") + "# size count type redop root cputime algbw\n"), "-C 1");
  EXPECT_INPUT_ERROR(kind_of(row_), "holds no table");
}

}  // namespace
}  // namespace weft::traffic
