// traffic and osu.

#include <gmock/gmock.h>

#include "support/json_input.hpp"
#include "tests/helpers/process.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr const char* qdr_ring = "torus:dims=5,hosts=1,rate=4xQDR";
constexpr const char* pair = "mesh:dims=2,hosts=4,rate=4xQDR";

JsonValue result_of(Words words, int status = 0) {
  words.emplace_back("--json");
  const Finished run = run_weft(std::move(words));
  EXPECT_EQ(run.status, status) << run.err;
  return parse_json({"output", run.out});
}

TEST(TrafficCommand, GivesEachJobsSlowdownAndNamesTheCable) {
  const Words words{
      "traffic", pair,      "--job", "ring@node[00001,00005]", "--job", "ring@node00002,node00006",
      "--job",   "incast@2"};
  const JsonValue result = result_of(words);
  EXPECT_EQ(result.at("jobs").items()[0].at("slowdown").number(), 2);
  EXPECT_EQ(result.at("jobs").items()[2].at("slowdown").number(), 1);
  EXPECT_EQ(result.at("bottlenecks").items().size(), 2);
  EXPECT_EQ(result.at("bisection").at("upper_gbps").number(), 32);
  EXPECT_THAT(run_weft(words).out, HasSubstr("ideal multipath (upper bound)"));
}

TEST(TrafficCommand, ReadsAMatrixOfRanksOrHosts) {
  const ScratchFolder folder;
  for (const char* rows : {"0,4,300\n1,5,100\n", "node00001,node00005,300\nnode00002,node00006,100\n"}) {
    const std::string matrix = folder.write("m.csv", std::string("source,destination,bytes\n") + rows);
    const JsonValue link = result_of({"traffic", pair, "--matrix", matrix}).at("bottlenecks").items().at(0);
    EXPECT_EQ(link.at("lowest_gbps").number(), 8);
  }
}

TEST(TrafficCommand, LeadsWithThroughputAndNamesABottlenecksFlows) {
  const ScratchFolder folder;
  const Words words{"traffic", pair, "--flow-rates", "--matrix",
                    folder.write("m.csv", "source,destination,bytes\n0,4,100\n1,5,300\n2,3,200\n")};
  const JsonValue result = result_of(words);
  const JsonValue job = result.at("jobs").items().at(0);
  EXPECT_NEAR(job.at("throughput").number(), 0.5, 1e-9);  // 600 from three hosts while 400 cross the cable
  EXPECT_NEAR(job.at("throughput_gbps").number(), 16, 1e-9);
  EXPECT_NEAR(job.at("throughput_bound").number(), 0.5, 1e-9);
  const std::vector<JsonValue> flows = job.at("flow_rates").items();
  ASSERT_EQ(flows.size(), 3);
  EXPECT_EQ(flows[1].at("destination").number(), 5);
  EXPECT_NEAR(flows[1].at("gbps").number(), 24, 1e-9);
  EXPECT_EQ(flows[1].at("bottleneck").number(), 0);
  EXPECT_TRUE(flows[2].at("bottleneck").is_null());
  const std::vector<JsonValue> held = result.at("bottlenecks").items().at(0).at("flows").items();
  ASSERT_EQ(held.size(), 2);
  EXPECT_EQ(held[0].at("source").at("description").text(),
            job.at("hosts").items().at(1).at("description").text());
  EXPECT_THAT(
      run_weft(words).out,
      ::testing::AllOf(::testing::ContainsRegex("phase\n  Throughput: +50.0% of line rate, 16.00 Gbit/s"),
                       HasSubstr(R"("node00002 HCA-1" -> "node00006 HCA-1", "node00001 HCA-1" ->)")));
}

TEST(TrafficCommand, AJobInsideOneMachineHasNoThroughput) {
  Words words{"traffic", "rail:radix=8,rails=4,nodes=8", "--job", "ring@4", "--job", "ring"};
  const std::vector<JsonValue> jobs = result_of(words).at("jobs").items();
  EXPECT_TRUE(jobs.at(0).at("throughput").is_null());
  EXPECT_EQ(jobs.at(1).at("inside_machines").number(), 21);
  words.emplace_back("--through-fabric");
  EXPECT_GT(result_of(words).at("jobs").items().at(0).at("throughput").number(), 0);
}

TEST(TrafficCommand, RandomPlacementFollowsTheSeed) {
  const auto rate = [](const char* placement, const char* seed) {
    const JsonValue result = result_of(
        {"traffic", "torus:dims=8,hosts=4", "--pattern", "ring", "--placement", placement, "--seed", seed});
    return result.at("jobs").items()[0].at("max_min").at("share").number();
  };
  EXPECT_EQ(rate("linear", "1"), 1);
  EXPECT_LT(rate("random", "1"), 0.6);
  EXPECT_EQ(rate("random", "1"), rate("random", "1"));
  EXPECT_NE(rate("random", "1"), rate("random", "2"));
}

TEST(TrafficCommand, ShowsTheDeadlockOfWrittenTables) {
  const ScratchFolder folder;
  ASSERT_EQ(run_weft({"route", qdr_ring, "--engine", "sssp", "--out", folder.path()}).status, 0);
  const Words words{"traffic",   qdr_ring,           "--packets", "--tables", folder.path(),
                    "--pattern", "shift:distance=2", "--loads",   "0.1,1"};
  const std::vector<JsonValue> loads = result_of(words, 1).at("loads").items();
  EXPECT_TRUE(loads.at(0).at("deadlock").is_null());
  EXPECT_EQ(loads.at(1).at("deadlock").at("cycle").items().size(), 5);
  EXPECT_THAT(run_weft(words).out, HasSubstr("Blocked cycle at load 1"));
}

TEST(TrafficCommand, ProvokesADeadlockThatUniformTrafficMisses) {
  const JsonValue result =
      result_of({"traffic", qdr_ring, "--packets", "--engine", "sssp", "--loads", "0.1"}, 1);
  EXPECT_TRUE(result.at("deadlock").boolean());
  EXPECT_EQ(result.at("provoked").at("deadlock").at("cycle").items().size(), 5);
  EXPECT_FALSE(result_of({"traffic", qdr_ring, "--packets", "--engine", "dfsssp"}).find("provoked"));
}

TEST(TrafficCommand, FifoBuffersShowADeadlockThatOutputQueuesMiss) {
  Words words{"traffic",   "torus:dims=4x4x4", "--packets", "--engine", "sssp",
              "--pattern", "all-to-all",       "--loads",   "1"};
  const JsonValue result = result_of(words, 1);
  EXPECT_EQ(result.at("queues").text(), "voq");
  EXPECT_EQ(result.at("provoked").at("queues").text(), "fifo");
  EXPECT_FALSE(result.at("provoked").at("deadlock").is_null());
  words.insert(words.end(), {"--queues", "fifo"});
  EXPECT_FALSE(result_of(words, 1).at("loads").items().at(0).at("deadlock").is_null());
}

TEST(TrafficCommand, DfssspDrainsOnItsOwnSlsAndDeadlocksOnSl0) {
  Words words{"traffic",    "torus:dims=5x5,hosts=2",
              "--packets",  "--engine",
              "dfsssp",     "--pattern",
              "all-to-all", "--loads",
              "1"};
  EXPECT_FALSE(result_of(words).at("sl0").boolean());
  EXPECT_THAT(run_weft(words).out, HasSubstr("each route on its own SL"));
  words.emplace_back("--sl0");
  const JsonValue result = result_of(words, 1);
  EXPECT_TRUE(result.at("sl0").boolean() && result.at("deadlock").boolean());
  EXPECT_THAT(run_weft(words).out, HasSubstr("all on SL 0"));
}

TEST(TrafficCommand, WeaveDrainsOnSl0) {
  const JsonValue result = result_of({"traffic", "torus:dims=5x5,hosts=2", "--packets", "--engine", "weave",
                                      "--pattern", "all-to-all", "--loads", "1", "--sl0"});
  EXPECT_TRUE(result.at("sl0").boolean());
  EXPECT_FALSE(result.at("deadlock").boolean());
  const JsonValue load = result.at("loads").items().at(0);
  EXPECT_EQ(load.at("lost").number() + load.at("stuck").number(), 0);
  EXPECT_GT(load.at("accepted").number(), 0.3);
}

TEST(TrafficCommand, FlowsAreLostOnlyIfTheirSlIsDropped) {
  const ScratchFolder folder;
  Words words{"traffic",   qdr_ring, "--engine", "dfsssp",
              "--pattern", "shift",  "--qos",    folder.write("opensm.conf", "qos TRUE\nqos_sl2vl 0,15\n")};
  EXPECT_GT(result_of(words, 1).at("lost").number(), 0);
  words.emplace_back("--sl0");
  EXPECT_EQ(result_of(words).at("lost").number(), 0);
}

TEST(TrafficCommand, LostFlowsFail) {
  EXPECT_GT(result_of({"traffic", "torus:dims=5,fail_links=2", "--engine", "minhop", "--pattern", "shift"}, 1)
                .at("lost")
                .number(),
            0);
}

TEST(OsuCommand, FitsItsOwnOutput) {
  const ScratchFolder folder;
  const Finished made =
      run_weft({"osu", pair, "--latency-us", "2.5", "--wire-factor", "1.2", "--eager-bytes", "1024"});
  EXPECT_THAT(made.out, ::testing::StartsWith("# PREDICTIONS"));
  EXPECT_THAT(made.out, HasSubstr("# Size      Bandwidth (MB/s)\n1 "));
  const JsonValue result =
      result_of({"osu", pair, "bw", "--ranks", "8", "--fit", folder.write("osu.out", made.out)});
  EXPECT_NEAR(result.at("parameters").at("latency_us").number(), 2.5, 0.01);
  EXPECT_NEAR(result.at("parameters").at("wire_factor").number(), 1.2, 0.001);
  EXPECT_EQ(result.at("parameters").at("eager_bytes").number(), 1024);
  EXPECT_LT(result.at("fit").at("rms_error").number(), 0.002);
}

TEST(OsuCommand, FitsPairsThatShareAPort) {
  const ScratchFolder folder;
  const char* tree = "fattree:radix=8,rate=EDR";
  const std::string log = folder.write(
      "mbw.out",
      run_weft({"osu", tree, "mbw_mr", "--ranks", "8", "--ranks-per-port", "4", "--wire-factor", "1.1"}).out);
  const auto fit = [&](const Words& more, double wire_factor) {
    Words words{"osu", tree, "bw", "--fit", log};
    words.insert(words.end(), more.begin(), more.end());
    EXPECT_NEAR(result_of(words).at("parameters").at("wire_factor").number(), wire_factor, 0.1 * wire_factor);
    return run_weft(words).err;
  };
  EXPECT_THAT(fit({}, 1.1), HasSubstr("as if 4 ranks shared each port; the fit assumes so"));
  EXPECT_EQ(fit({"--host-list", "node0000[1-2]"}, 1.1), "");
  EXPECT_EQ(fit({"--ranks-per-port", "4"}, 1.1), "");
  EXPECT_THAT(fit({"--ranks-per-port", "1"}, 4.4), HasSubstr("if they did, give --ranks-per-port"));
}

TEST(TrafficCommands, RefuseBadInput) {
  for (const auto& [words, message] : std::vector<std::pair<Words, std::string>>{
           {{"traffic", qdr_ring, "--pattern", "spiral"}, "unknown pattern 'spiral'"},
           {{"traffic", qdr_ring, "--ranks", "6"}, "5 are free"},
           {{"traffic", qdr_ring, "--host-list", "node[1-2]"}, "no cabled host called 'node1'"},
           {{"traffic", qdr_ring, "--job", "ring@node0000[1-3]", "--job", "ring@node0000[3-4]"},
            "named twice"},
           {{"traffic", qdr_ring, "--job", "ring@4", "--job", "ring"}, "needs 2 host ports"},
           {{"traffic", qdr_ring, "--packets", "--loads", "150%"}, "150%"},
           {{"traffic", qdr_ring, "--packets", "--buffer-bytes", "1024"}, "cannot hold a packet"},
           {{"traffic", "torus:dims=40,hosts=26", "--pattern", "all-to-all", "--flow-rates"}, "flow rates"},
           {{"traffic", qdr_ring, "--packets", "--queues", "lifo"}, "lifo"},
           {{"osu", qdr_ring, "--ranks", "5", "--ranks-per-port", "2"}, "cannot be placed"},
           {{"osu", qdr_ring, "-m", "1:1073741825"}, "limit of 1073741824"},
           {{"osu", qdr_ring, "osu_bcast"}, "unknown benchmark"}}) {
    const Finished run = run_weft(words);
    EXPECT_EQ(run.status, 2) << message;
    EXPECT_THAT(run.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace weft::test
