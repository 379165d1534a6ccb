// The credit simulator, and OSU predictions.

#include <random>

#include "sim/traffic/osu_fit.hpp"
#include "sim/traffic/packets.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/turn_lanes.hpp"
#include "tests/sim/routed_fabric.hpp"

namespace weft::traffic {
namespace {

constexpr const char* two_switches = "mesh:dims=2,hosts=4,rate=4xQDR";

LoadPoint run(const Network& network, const std::vector<Job>& jobs, double load,
              const PacketOptions& options = {}) {
  return simulate_packets(network, jobs, std::vector{load}, options)[0];
}

/// From host `n` of the first switch to host `n` of the second.
Job stream(const RoutedFabric& pair, std::uint8_t n) {
  const std::vector<EndpointId> all = pair.job("ring").hosts;
  return {"", make_pattern(Spec("incast"), {2}), {all[4 + n], all[n]}, ServiceLevel{n}};
}

TEST(Packets, LatencyIsTheWiresPlusTheQueueOfMD1) {
  const RoutedFabric pair(two_switches, "minhop");
  const double unloaded = 0.512 + 2 * 0.1 + 3 * 0.025;
  EXPECT_NEAR(run(pair.network, {stream(pair, 0)}, 0.02).median_latency_us, unloaded, 1e-6);
  const LoadPoint half = run(pair.network, {stream(pair, 0)}, 0.5, {.duration = 200'000});
  EXPECT_NEAR(half.mean_latency_us, unloaded + 0.512 / 2, 0.01);
  EXPECT_NEAR(half.accepted, 0.5, 0.01);
}

TEST(Packets, AFastLinkWaitsForTheLastByteFromASlowOne) {
  FabricDraft draft = load_fabric(two_switches).draft();
  for (Cable& cable : draft.cables) {
    if (draft.nodes[cable.a.node].is_switch() && draft.nodes[cable.b.node].is_switch())
      cable.rate.width = LinkWidth::X1;
  }
  const RoutedFabric pair(Fabric(draft), "minhop");
  EXPECT_NEAR(run(pair.network, {stream(pair, 0)}, 0.01).median_latency_us, 2.048 + 0.275, 1e-6);
  EXPECT_NEAR(run(pair.network, {stream(pair, 0)}, 1).accepted, 0.25, 0.01);
}

TEST(Packets, CreditsLimitALongCable) {
  const RoutedFabric pair(two_switches, "minhop");
  const LoadPoint point =
      run(pair.network, {stream(pair, 0)}, 1, {.buffer_bytes = 4096, .cable_ns = 2000, .duration = 9000});
  EXPECT_NEAR(point.accepted, 2 * 512.0 / (2 * 2000 + 100 + 512), 0.002);
}

TEST(Packets, ASaturatedSwitchShowsHeadOfLineBlocking) {
  const RoutedFabric one(one_switch(64), "minhop");
  EXPECT_NEAR(run(one.network, {one.job("all-to-all")}, 1, {.duration = 2000}).accepted, 2 - std::sqrt(2),
              0.02);
}

TEST(Packets, SsspDeadlocksWhereDfssspDrains) {
  for (const auto& [spec, pattern] : {std::pair{"torus:dims=5,hosts=1", "shift:distance=2"},

                                      {"torus:dims=6x6,hosts=2", "all-to-all"}}) {
    const RoutedFabric unsafe(spec, "sssp");
    const std::vector<BlockedBuffer> cycle =
        run(unsafe.network, {unsafe.job(pattern)}, 1).deadlock.value_or(Deadlock{}).cycle;
    ASSERT_GE(cycle.size(), 4) << spec;
    for (std::size_t i = 0; i < cycle.size(); ++i) {
      const PortRef next = cycle[(i + 1) % cycle.size()].port;
      EXPECT_EQ(unsafe.fabric.peer(cycle[i].port).value().node, next.node);
      EXPECT_EQ(
          unsafe.routing.tables.port(unsafe.fabric.graph().switch_of(next.node), cycle[i].route.destination),
          next.port);
    }
    const RoutedFabric safe(spec, "dfsssp");
    const LoadPoint point = run(safe.network, {safe.job(pattern)}, 1);
    EXPECT_TRUE(point.drained() && point.lost == 0 && point.accepted > 0.1) << spec;

    Routing folded = safe.routing;
    folded.lanes.fold(safe.fabric, 1);
    EXPECT_TRUE(run({safe.fabric, folded}, {safe.job(pattern)}, 1).deadlock) << spec;
  }
}

TEST(Packets, LanesThatChangeFromHopToHopBreakACreditLoop) {
  const RoutedFabric ring("torus:dims=5,hosts=1", "minhop");
  const std::vector jobs{ring.job("shift:distance=2")};
  Routing routing = test::route_with_turn_lanes(ring.fabric);
  const LoadPoint point = run({ring.fabric, routing}, jobs, 1, {.duration = 10'000});
  EXPECT_TRUE(point.drained() && point.lost == 0);
  // Each cable carries one flow's first hop and another's second.
  ASSERT_EQ(point.lane_shares.size(), 2);
  EXPECT_NEAR(point.lane_shares[1], 0.5, 0.01);
  routing.lanes.fold(ring.fabric, 1);
  EXPECT_TRUE(run({ring.fabric, routing}, jobs, 1).deadlock);
}

TEST(Packets, ATorusWithLanesByTurnDrainsOnAnyLevel) {
  const RoutedFabric torus("torus:dims=5x5,hosts=2", "minhop");
  const Routing routing = test::route_with_turn_lanes(torus.fabric);
  Job job = torus.job("all-to-all");
  for (const ServiceLevel level : {ServiceLevel{0}, ServiceLevel{9}}) {
    job.level = level;
    const LoadPoint point = run({torus.fabric, routing}, {job}, 1);
    EXPECT_TRUE(point.drained() && point.lost == 0 && point.accepted > 0.3);
  }
}

LoadPoint three_lanes(const std::string& qos, unsigned packet_bytes = 2048) {
  const RoutedFabric pair(two_switches, "minhop");
  return run(pair.network, {stream(pair, 0), stream(pair, 1), stream(pair, 2)}, 1,
             {.packet_bytes = packet_bytes, .duration = 10'000, .qos = read_qos_options({"", qos})});
}

void expect_shares(const LoadPoint& point, const std::vector<double>& shares) {
  EXPECT_GT(point.busiest_use, 0.999);
  ASSERT_EQ(point.lane_shares.size(), shares.size());
  for (std::size_t lane = 0; lane < shares.size(); ++lane) {
    EXPECT_NEAR(point.lane_shares[lane], shares[lane], 0.02 * shares[lane]);
    EXPECT_NEAR(point.accepted_by_job[lane], shares[lane], 0.02 * shares[lane]);
  }
}

TEST(Packets, LaneSharesFollowTheWeights) {
  for (const unsigned bytes : {256, 2048, 4096}) {
    expect_shares(three_lanes("qos_vlarb_high 0:0\nqos_vlarb_low 0:32,1:96,2:192\n", bytes), {0.1, 0.3, 0.6});
    expect_shares(three_lanes("qos_vlarb_high 0:0\nqos_vlarb_low 0:5,1:7,2:3,0:5\n", bytes),
                  {0.5, 0.35, 0.15});
  }
}

TEST(Packets, TheHighTableSendsUpToItsLimit) {
  const std::string tables = "qos_vlarb_high 0:64\nqos_vlarb_low 1:64,2:64\nqos_high_limit ";
  expect_shares(three_lanes(tables + "0\n"), {0.5, 0.25, 0.25});
  expect_shares(three_lanes(tables + "2\n"), {0.8, 0.1, 0.1});
  EXPECT_GT(three_lanes(tables + "255\n").lane_shares[0], 0.97);
}

TEST(Packets, ALaneWithoutWeightIsStuckButNoDeadlock) {
  const LoadPoint point =
      three_lanes("qos_vlarb_high 0:0\nqos_swe_vlarb_low 0:8,1:8\nqos_ca_vlarb_low 0:8,1:8,2:8\n");
  EXPECT_GT(point.stuck, 0);
  EXPECT_FALSE(point.deadlock);
}

TEST(Packets, AMissingEntryLosesPackets) {
  RoutedFabric pair(two_switches, "minhop");
  const Job job = stream(pair, 0);
  pair.routing.tables.set_port(SwitchId{1}, pair.fabric.graph().endpoints()[job.hosts[0]].address.lid,
                               no_route);
  const LoadPoint point = run(pair.network, {job}, 0.5);
  EXPECT_TRUE(point.lost > 400 && point.delivered == 0 && point.drained());
  EXPECT_THROW(OsuModel(pair.network, job.hosts, osu_benchmarks[0]), JobFailure);
}

TEST(Osu, PredictionsMatchWorkedExamples) {
  const RoutedFabric pair(two_switches, "minhop");
  const std::vector<EndpointId> all = pair.job("ring").hosts;
  const OsuParameters plain{.wire_factor = 1, .copy_ns = 0, .reduce_ns = 1};
  const auto predict = [&](OsuTest test, const std::vector<EndpointId>& hosts, std::uint64_t bytes) {
    return OsuModel(pair.network, hosts, osu_benchmarks[raw(test)]).predict(bytes, plain);
  };
  EXPECT_DOUBLE_EQ(predict(OsuTest::Latency, all, 4000), 1 + 0.125 + 1);
  EXPECT_DOUBLE_EQ(predict(OsuTest::Latency, {all[0], all[4]}, 40'000), 1 + 0.25 + 10 + 2);
  for (const OsuTest test : {OsuTest::Bw, OsuTest::PutBw, OsuTest::GetBw, OsuTest::MbwMr})
    EXPECT_NEAR(predict(test, all, 4 << 20), 4000, 2);  // four pairs share the one cable
  EXPECT_NEAR(predict(OsuTest::Bibw, all, 4 << 20), 8000, 4);
  // Shifts by 1 to 7 put 1, 2, 3, 4, 3, 2 and 1 flows on the cable.
  EXPECT_NEAR(predict(OsuTest::Alltoall, all, 40'000), 7 * 3.25 + 16 * 10, 1e-9);
  EXPECT_NEAR(predict(OsuTest::Allreduce, all, 400), 2 * 1.225 + 1.65 + 3 * 0.4, 1e-9);
  EXPECT_INPUT_ERROR(predict(OsuTest::Bw, all, max_message_bytes + 1), "past the limit");
}

TEST(Osu, TheFitRecoversKnownParametersFromNoisyOutput) {
  const RoutedFabric tree("fattree:radix=8,levels=2,rate=4xEDR", "ftree");
  const std::vector<EndpointId> hosts = tree.job("ring").hosts;
  const OsuParameters known{1.7, 0.31, 0.12, 1.12, 3.5, 0.25, 0.18, 0.125, 16384};
  std::mt19937_64 random(1);
  std::string text;
  for (const OsuBenchmark& benchmark : osu_benchmarks) {
    text += fmt::format("# OSU MPI{} Test v7.3\n# Size  Figure\n", benchmark.title);
    const OsuModel model(tree.network, hosts, benchmark);
    for (std::uint64_t bytes = benchmark.first_bytes; bytes <= benchmark.last_bytes; bytes *= 2)
      text +=
          fmt::format("{} {:.2f}\n", bytes, model.predict(bytes, known) * (0.95 + 1e-4 * (random() % 1001)));
  }
  const std::vector<OsuTable> tables = read_osu_output({"osu.out", text});
  const OsuFit fit = fit_osu(tree.network, hosts, tables);
  EXPECT_EQ(fit.parameters.eager_bytes, known.eager_bytes);
  for (std::size_t i = 0; i + 1 < osu_costs.size(); ++i) {
    const double miss = std::abs(fit.parameters.*osu_costs[i].value - known.*osu_costs[i].value);
    EXPECT_LT(miss, (i < 4 ? 0.02 : 0.1) * known.*osu_costs[i].value) << osu_costs[i].name;
    EXPECT_LT(miss, 4 * fit.standard_errors[i].value_or(0)) << osu_costs[i].name;
  }
  EXPECT_NEAR(fit.overall.rms, 0.05 / std::sqrt(3), 0.005);

  const OsuFit stream_only = fit_osu(tree.network, hosts, std::span(tables).subspan(1, 1));
  EXPECT_NEAR(stream_only.parameters.wire_factor, known.wire_factor, 0.04);
  EXPECT_EQ(stream_only.parameters.latency_us, OsuParameters{}.latency_us);
  EXPECT_FALSE(stream_only.standard_errors[2] || stream_only.eager_fitted);
}

TEST(Osu, ReadsTheLayoutsOfVersions5To7) {
  const std::vector<OsuTable> tables = read_osu_output(
      {"job.out",
       "$ mpirun osu_latency\n# OSU MPI Latency Test v5.6.3\n# Size  Latency (us)\n0  1.10\n"
       "2 more processes have sent help\n1  1.25\n"
       "# OSU MPI Allgather Latency Test v6.2\n1  9.00\n"
       "0: # OSU MPI Multiple Bandwidth / Message Rate Test v7.1\n0: # [ pairs: 4 ] [ window size: 32 ]\n"
       "0: # Size  MB/s  Messages/s\n0: # Datatype: MPI_CHAR.\n0: 1  8.50  8500000.00\n"
       "# OSU MPI_Put-CUDA Latency Test v7.2\n1  2.00\n# OSU MPI-CUDA Allreduce Latency Test v7.5\n"
       "# Size  Avg Latency(us)  Min Latency(us)  Max Latency(us)  Iterations  Validation\n4  6.50  5.00  "
       "7.00  1000  Pass"});
  ASSERT_EQ(tables.size(), 3);
  EXPECT_EQ(tables[0].rows.size(), 2);
  EXPECT_TRUE(tables[1].ranks == 8 && tables[1].window == 32 && tables[1].rows[0].value == 8.5);
  EXPECT_TRUE(tables[2].benchmark->test == OsuTest::Allreduce && tables[2].rows[0].value == 6.5);

  const std::string title = "# OSU MPI Bandwidth Test v7.0\n";
  EXPECT_INPUT_ERROR(read_osu_output({"a", title + "1 2.00\n2 4"}), "a:3: the file is cut off");
  EXPECT_INPUT_ERROR(read_osu_output({"a", title + "1 2,50\n"}), "found '2,50'");
  EXPECT_INPUT_ERROR(read_osu_output({"a", title + "2147483648 2.00\n"}), "past the limit");
  EXPECT_INPUT_ERROR(read_osu_output({"a", title + "1 2.00 Fail\n"}), "validation failed");
  EXPECT_INPUT_ERROR(read_osu_output({"a", "1 2.00\n"}), "holds no table");
}

}  // namespace
}  // namespace weft::traffic
