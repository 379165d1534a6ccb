// Collectives in `traffic`, `nccl`, and the errors that the manual gives for both benchmark models.

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/cli/shell_test.hpp"

namespace weft::test {
namespace {

using nlohmann::json;
using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

class Benchmarks : public ShellTest {
 protected:
  json result_of(const std::string& command, int status = 0) const {
    sh(command + " --json >result.json", status);
    return json::parse(folder_.read("result.json"));
  }

  /// Each table's root-mean-square error, in per cent as the manual rounds it.
  static void expect_errors(const json& errors, const std::vector<double>& published) {
    std::vector<double> found;
    for (const json& table : errors["tables"]) found.push_back(100 * table["rms_error"].get<double>());
    EXPECT_THAT(found, Pointwise(DoubleNear(0.6), published));
  }
};

TEST_F(Benchmarks, ACollectiveHasOneBusBandwidthInTextJsonAndPage) {
  const std::string command =
      "weft traffic rail:rails=2,nodes=4 --pattern all-gather:bytes=1e9 --ring-efficiency 50% "
      "--ranks-per-port 2";
  const json job = result_of(command)["jobs"][0];
  EXPECT_EQ(job["ranks"], 16);
  EXPECT_NEAR(job["bus_gbps"], 400, 1e-9);
  EXPECT_NEAR(job["wire_bus_gbps"], 800, 1e-9);
  EXPECT_NEAR(job["time_us"], 18'750, 1e-6);
  EXPECT_THAT(sh(command + " --html page.html"), HasSubstr("400.0 Gbit/s (50.00 GB/s)"));
  EXPECT_THAT(folder_.read("page.html"),
              ::testing::AllOf(HasSubstr("800.0 Gbit/s (100.00 GB/s)"), HasSubstr("18.750 ms")));
  EXPECT_THAT(sh("weft traffic rail:nodes=2 --pattern ring --inner-size 16"),
              HasSubstr("apply only to collectives"));
}

TEST_F(Benchmarks, ACollectiveWithALostFlowNeverEnds) {
  const std::string split = "mesh:dims=2,hosts=2,fail_links=1";
  const json job = result_of("weft traffic " + split + " --pattern all-reduce", 1)["jobs"][0];
  EXPECT_TRUE(job["bus_gbps"] == 0 && job["time_us"].is_null());
  EXPECT_THAT(sh("weft nccl " + split, 1), HasSubstr("all_reduce_perf cannot run"));
}

TEST_F(Benchmarks, NcclFitsItsOwnOutputWithAnyNumberOfGpusOnAPort) {
  sh(R"(weft nccl rail:rails=2,nodes=3 -b 1K --ranks-per-port 4 --ring-efficiency 0.8 --step-us 12 >small.log
        weft nccl rail:rails=2,nodes=6 -b 1K --ranks 11 --ring-efficiency 0.8 --step-us 12 >large.log)");
  const json result = result_of(
      "weft nccl rail:rails=2,nodes=6 all_gather -b 64G -e 64G --fit small.log --against large.log");
  EXPECT_NEAR(result["parameters"]["ring_efficiency"], 0.8, 1e-3);
  EXPECT_NEAR(result["parameters"]["step_us"], 12, 0.05);
  EXPECT_EQ(result["fit"]["tables"][0]["ranks_per_port"], 4);
  EXPECT_LT(result["against"]["worst_error"], 0.002);
  EXPECT_NEAR(result["benchmarks"][0]["rows"][0]["bus_gbps"], 0.8 * 800, 0.5);

  EXPECT_THAT(sh("weft nccl rail:nodes=2 --fit small.log", 2), HasSubstr("measured on 3 machines"));
  EXPECT_THAT(sh("weft nccl rail:rails=3,nodes=3 --fit small.log", 2), HasSubstr("cannot be spread evenly"));
  EXPECT_THAT(sh("weft nccl rail:rails=2,nodes=3,rate=HDR --fit small.log"),
              HasSubstr("ring_efficiency to its limit"));
  EXPECT_THAT(sh("weft nccl rail -e 1025G", 2), HasSubstr("limit of 1024G"));
  EXPECT_THAT(sh("weft nccl rail broadcast_perf", 2), HasSubstr("unknown benchmark"));
}

TEST_F(Benchmarks, NcclPutsALogOnTheMachinesThatItNames) {
  sh(R"(weft nccl mesh:dims=2,hosts=2 all_gather --host-list node0000[1,3],node0000[2,4] >listed.log
        for host in 1 3 2 4; do echo "#  Rank $((rank++)) Group 0 Pid 1 on node0000$host"; done >named.log
        grep -v 'ranks on' listed.log >>named.log)");
  EXPECT_LT(result_of("weft nccl mesh:dims=2,hosts=2 --against named.log")["against"]["worst_error"], 0.002);
  EXPECT_GT(result_of("weft nccl mesh:dims=2,hosts=2 --against listed.log")["against"]["worst_error"], 0.4);
}

TEST_F(Benchmarks, NcclHasThePublishedErrors) {
  CAPTURE_OR_SKIP(logs, "nccl");
  sh(fmt::format("cp {0}/h100-10-nodes/* {0}/old-layout/* .", logs));
  const std::string nccl = "weft nccl rail:rails=8,nodes=10 ";
  const json eight = result_of(nccl +
                               "--fit nccl_N10_G1.log --fit single-node-G8.log --against nccl_N10_G8.log "
                               "--relay-efficiency 0.77 --tree-step-us 8.3");
  expect_errors(eight["against"], {40, 33, 41, 9});
  const json one = result_of(
      nccl + "--fit nccl_N10_G8.log --fit single-node-G8.log --against nccl_N10_G1.log --ring-efficiency 1");
  expect_errors(one["against"], {5, 9, 9, 7});
  expect_errors(
      result_of(
          nccl +
          "--inner-gbps 2400 --nvls-efficiency 0 --against nccl_allreduce.log --against nccl_alltoall.log")
          ["against"],
      {9, 148});
  expect_errors(
      result_of(
          nccl +
          "--against nccl_N10_G1.log --against nccl_N10_G8.log --against single-node-G8.log")["against"],
      {2, 2, 1, 1, 10, 12, 15, 7, 7, 5, 8, 7});
}

TEST_F(Benchmarks, OsuHasThePublishedErrors) {
  CAPTURE_OR_SKIP(logs, "osu");
  const auto run = [&](const char* cluster, const char* rate, const char* fitted, const char* others) {
    sh(fmt::format("cp -f {}/alaska-{}/* .", logs, cluster));
    return result_of(
        fmt::format("weft osu mesh:dims=1,hosts=2,rate={} bw --ranks 64 --ranks-per-port 32 "
                    "--fit=osu_{{{}}}.out --against=osu_{{{}}}.out",
                    rate, fitted, others));
  };
  const auto check = [&](const char* cluster, const char* rate,
                         const std::vector<std::vector<double>>& published) {
    const json two = run(cluster, rate, "latency,bw", "bibw,mbw_mr_2,mbw_mr_8,alltoall,allreduce");
    expect_errors(two["fit"], published[0]);
    expect_errors(two["against"], published[1]);
    const json four = run(cluster, rate, "latency,bw,mbw_mr_8,alltoall", "bibw,mbw_mr_2,allreduce");
    expect_errors(four["fit"], published[2]);
    expect_errors(four["against"], published[3]);
  };
  check("ib100", "4xEDR", {{11, 10}, {54, 10, 20, 52, 41}, {11, 10, 11, 19}, {54, 10, 38}});
  check("roce25", "1xEDR", {{5, 5}, {45, 5, 9, 33, 35}, {5, 6, 2, 7}, {47, 5, 36}});
}

}  // namespace
}  // namespace weft::test
