// The credit simulator.

#include "sim/traffic/packets.hpp"

#include "sim/traffic/osu.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/turn_lanes.hpp"
#include "tests/sim/routed_fabric.hpp"

namespace weft::traffic {
namespace {

constexpr const char* switch_pair = "mesh:dims=2,hosts=4,rate=4xQDR";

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
  const RoutedFabric pair(switch_pair, "minhop");
  const double unloaded = 0.512 + 2 * 0.1 + 3 * 0.025;
  EXPECT_NEAR(run(pair.network, {stream(pair, 0)}, 0.02).median_latency_us, unloaded, 1e-6);
  const LoadPoint half = run(pair.network, {stream(pair, 0)}, 0.5, {.duration = 200'000});
  EXPECT_NEAR(half.mean_latency_us, unloaded + 0.512 / 2, 0.01);
  EXPECT_NEAR(half.accepted, 0.5, 0.01);
}

TEST(Packets, AFastLinkWaitsForTheLastByteFromASlowOne) {
  FabricDraft draft = load_fabric(switch_pair).draft();
  for (Cable& cable : draft.cables) {
    if (draft.nodes[cable.a.node].is_switch() && draft.nodes[cable.b.node].is_switch())
      cable.rate.width = LinkWidth::X1;
  }
  const RoutedFabric pair(Fabric(draft), "minhop");
  EXPECT_NEAR(run(pair.network, {stream(pair, 0)}, 0.01).median_latency_us, 2.048 + 0.275, 1e-6);
  EXPECT_NEAR(run(pair.network, {stream(pair, 0)}, 1).accepted, 0.25, 0.01);
}

TEST(Packets, CreditsLimitALongCable) {
  const RoutedFabric pair(switch_pair, "minhop");
  const LoadPoint point =
      run(pair.network, {stream(pair, 0)}, 1, {.buffer_bytes = 4096, .cable_ns = 2000, .duration = 9000});
  EXPECT_NEAR(point.accepted, 2 * 512.0 / (2 * 2000 + 100 + 512), 0.002);
}

TEST(Packets, OnlyFifoBuffersShowHeadOfLineBlocking) {
  const RoutedFabric one(one_switch(64), "minhop");
  const auto accepted = [&](const PacketOptions& options) {
    return run(one.network, {one.job("all-to-all")}, 1, options).accepted;
  };
  EXPECT_NEAR(accepted({.duration = 2000, .queues = Queues::Fifo}), 2 - std::sqrt(2), 0.02);
  EXPECT_GT(accepted({.duration = 2000}), 0.9);
  EXPECT_GT(accepted({.buffer_bytes = 1 << 17, .duration = 4000}), 0.97);
}

TEST(Packets, OutputQueuesShareAPortEquallyAmongInPorts) {
  // Three hosts come in by one cable, and one by its own.
  const RoutedFabric pair(switch_pair, "minhop");
  const std::vector<EndpointId> all = pair.job("ring").hosts;
  const Job far{"", make_pattern(Spec("incast"), {4}), {all[4], all[0], all[1], all[2]}};
  const Job near{"", make_pattern(Spec("incast"), {2}), {all[4], all[5]}};
  const LoadPoint point = run(pair.network, {far, near}, 1, {.duration = 20'000});
  EXPECT_NEAR(point.accepted_by_job[0], 0.5 / 3, 0.01);
  EXPECT_NEAR(point.accepted_by_job[1], 0.5, 0.02);
  EXPECT_TRUE(point.drained());
}

TEST(Packets, RanksOfOneMachineSendEachOtherNone) {
  // Each machine has a switch to itself, so every packet that is sent crosses three cables.
  FabricDraft draft = load_fabric(switch_pair).draft();
  unsigned adapter = 0;
  for (Node& node : draft.nodes) {
    if (node.is_switch()) continue;
    node.description = fmt::format("gpu{} mlx5_{}", adapter / 4, adapter % 4);
    ++adapter;
  }
  const RoutedFabric pair(Fabric(draft), "minhop");
  for (const char* pattern : {"all-to-all", "ring"}) {
    const LoadPoint point = run(pair.network, {pair.job(pattern)}, 0.2);
    EXPECT_GT(point.delivered, 300) << pattern;
    EXPECT_EQ(point.hops, 3 * point.delivered) << pattern;
  }
  const std::vector<EndpointId> all = pair.job("ring").hosts;
  EXPECT_INPUT_ERROR(run(pair.network, {{"", make_pattern(Spec("ring"), {2}), {all[0], all[1]}}}, 1),
                     "stays inside machines");
}

class Deadlocks : public ::testing::TestWithParam<Queues> {};
INSTANTIATE_TEST_SUITE_P(Packets, Deadlocks, ::testing::Values(Queues::VirtualOutput, Queues::Fifo));

TEST_P(Deadlocks, SsspDeadlocksWhereDfssspDrains) {
  const PacketOptions options{.queues = GetParam()};
  for (const auto& [spec, pattern] :
       {std::pair{"torus:dims=5,hosts=1", "shift:distance=2"}, {"torus:dims=6x6,hosts=2", "all-to-all"}}) {
    const RoutedFabric unsafe(spec, "sssp");
    const std::vector<BlockedBuffer> cycle =
        run(unsafe.network, {unsafe.job(pattern)}, 1, options).deadlock.value_or(Deadlock{}).cycle;
    ASSERT_GE(cycle.size(), 4) << spec;
    for (std::size_t i = 0; i < cycle.size(); ++i) {
      const PortRef next = cycle[(i + 1) % cycle.size()].port;
      EXPECT_EQ(unsafe.fabric.peer(cycle[i].port).value().node, next.node);
      EXPECT_EQ(
          unsafe.routing.tables.port(unsafe.fabric.graph().switch_of(next.node), cycle[i].route.destination),
          next.port);
    }
    const RoutedFabric safe(spec, "dfsssp");
    const LoadPoint point = run(safe.network, {safe.job(pattern)}, 1, options);
    EXPECT_TRUE(point.drained() && point.lost == 0 && point.accepted > 0.1) << spec;

    Routing folded = safe.routing;
    folded.lanes.fold(safe.fabric, 1);
    EXPECT_TRUE(run({safe.fabric, folded}, {safe.job(pattern)}, 1, options).deadlock) << spec;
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
  const RoutedFabric pair(switch_pair, "minhop");
  return run(pair.network, {stream(pair, 0), stream(pair, 1), stream(pair, 2)}, 1,
             {.packet_bytes = packet_bytes, .duration = 10'000, .qos = dumps::read_qos_options({"", qos})});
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
  RoutedFabric pair(switch_pair, "minhop");
  const Job job = stream(pair, 0);
  pair.routing.tables.set_port(SwitchId{1}, pair.fabric.graph().endpoints()[job.hosts[0]].address.lid,
                               no_route);
  const LoadPoint point = run(pair.network, {job}, 0.5);
  EXPECT_TRUE(point.lost > 400 && point.delivered == 0 && point.drained());
  EXPECT_THROW(OsuModel(pair.network, job.hosts, osu_benchmarks[0]), JobFailure);
}

}  // namespace
}  // namespace weft::traffic
