// GPU collectives, against values worked out from the algorithms by hand.

#include <map>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "sim/traffic/collectives/timing.hpp"
#include "support/threads.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/sim/routed_fabric.hpp"

namespace weft::traffic {
namespace {

constexpr double ndr_gbps = 400;
constexpr MachineModel boundless_inner{.inner_gbps = 1e6};

struct GpuCluster : RoutedFabric {
  explicit GpuCluster(const std::string& spec) : RoutedFabric(spec.c_str(), "weave") {}

  std::vector<EndpointId> ports(unsigned per_machine = 0, std::optional<std::uint64_t> shuffle = {}) const {
    return HostPool(fabric, shuffle, per_machine).take_rest();
  }
  CollectiveRate run(std::string_view pattern, const MachineModel& machine = {}, unsigned rails = 0) const {
    return run_collective(network, ports(rails), Spec(pattern), machine);
  }
};

/// What passes between each two ports over all phases, as a multiple of the operation's size.
std::map<std::pair<Rank, Rank>, double> sizes_sent(const Pattern& pattern, std::size_t index = 0) {
  const CollectivePart& part = pattern.collective->parts.at(index);
  std::map<std::pair<Rank, Rank>, double> sent;
  for (std::size_t phase = 0; phase < part.phases; ++phase) {
    for (const Transfer& transfer : pattern.phase(part.first_phase + phase))
      sent[{transfer.from, transfer.to}] += transfer.volume * part.unit;
  }
  return sent;
}

TEST(Collectives, RingsReachTheRateOfAllTheirRails) {
  const GpuCluster cluster("rail:rails=8,nodes=10");
  for (const unsigned rails : {1, 2, 4, 8}) {
    for (const char* pattern : {"all-reduce", "all-gather", "reduce-scatter"})
      EXPECT_NEAR(cluster.run(pattern, {}, rails).wire_bus_gbps, rails * ndr_gbps, 1e-6) << pattern;
  }
  // 20 ranks each send 2 * 19/20 GB, at half of two rails.
  const CollectiveRate rate =
      run_collective(cluster.network, cluster.ports(2), Spec("all-reduce:bytes=1e9"), {}, {.ring = 0.5});
  EXPECT_NEAR(rate.bus_gbps, 400, 1e-6);
  EXPECT_NEAR(rate.time_us, 1.9 * 8 / 400 * 1e6, 1e-3);
}

TEST(Collectives, TheSlowerOfTheTwoNetworksSetsTheRate) {
  const GpuCluster cluster("rail:rails=4,nodes=3,radix=8");
  const CollectiveRate rate = cluster.run("all-reduce", {.inner_gbps = 1000});
  EXPECT_NEAR(rate.wire_bus_gbps, 1000, 1e-6);
  EXPECT_NEAR(rate.bus_gbps, 1000 * Efficiencies{}.relay, 1e-6);
  EXPECT_TRUE(rate.parts.at(0).inner_limits);
  EXPECT_FALSE(cluster.run("all-reduce").parts.at(0).inner_limits);
  EXPECT_NEAR(cluster.run("all-reduce", {.inner_gbps = 1}, 1).wire_bus_gbps, 400, 1e-6);  // a GPU alone
}

TEST(Collectives, OneMachineUsesOnlyItsInnerNetwork) {
  const GpuCluster cluster("rail:rails=8,nodes=1");
  EXPECT_NEAR(cluster.run("all-gather").wire_bus_gbps, 3600, 1e-6);
  EXPECT_NEAR(cluster.run("all-to-all:pxn=no").wire_bus_gbps, 3600, 1e-6);
  // With sums in the switches, a GPU sends 9/8 of the size where a ring would send 14/8.
  EXPECT_NEAR(cluster.run("all-reduce").wire_bus_gbps, 3600 * 14 / 9.0, 1e-6);
  EXPECT_NEAR(
      run_collective(cluster.network, cluster.ports(), Spec("all-reduce"), {}, {.nvls = 0}).wire_bus_gbps,
      3600, 1e-6);
}

TEST(Collectives, RanksMayShareAPortOrHaveSeveral) {
  const GpuCluster cluster("rail:rails=2,nodes=4,radix=8");
  for (const MachineModel& machine : {MachineModel{.ranks_per_port = 4}, {.ports_per_rank = 2}})
    EXPECT_NEAR(cluster.run("all-reduce", machine).wire_bus_gbps, 800, 1e-6);
  // Of 32 ranks, the four on a port each send 24/32 of the size through it.
  EXPECT_NEAR(cluster.run("all-to-all:pxn=no", {.ranks_per_port = 4}).wire_bus_gbps, 400 / 3.0 * 31 / 32,
              1e-6);
  EXPECT_NEAR(cluster.run("all-to-all:pxn=yes", {.ports_per_rank = 2}).wire_bus_gbps, 800, 1e-6);
  EXPECT_INPUT_ERROR(cluster.run("all-reduce", {.ports_per_rank = 4}), "do not divide into 4 for each rank");
  EXPECT_INPUT_ERROR(cluster.run("ring", {.ports_per_rank = 2}), "only a collective");
  EXPECT_INPUT_ERROR(cluster.run("all-to-all"), "is not a collective");
}

TEST(Collectives, ADomainSpansMachinesInNameOrderWhereverTheRanksAre) {
  const GpuCluster cluster("rail:rails=2,nodes=6,radix=16");
  const MachineModel racks{.inner_size = 6, .inner_gbps = 1e6};
  for (const std::uint64_t seed : {1, 2, 3}) {
    const auto ports = cluster.ports(0, seed);
    EXPECT_NEAR(run_collective(cluster.network, ports, Spec("all-reduce"), racks).wire_bus_gbps, 6 * 400,
                1e-6);
    // 6 of a rank's 11 peers are in the other rack.
    EXPECT_NEAR(run_collective(cluster.network, ports, Spec("all-to-all:pxn=yes"), racks).wire_bus_gbps,
                400 * 11 / 6.0, 1e-6);
  }
  EXPECT_INPUT_ERROR(cluster.run("all-reduce", {.inner_size = 5}), "machines with 2 GPUs each");
}

TEST(Collectives, TheMachineWithTheFewestPortsSetsTheNumberOfRings) {
  const GpuCluster cluster("rail:rails=4,nodes=3,radix=8");
  std::vector<EndpointId> ports = cluster.ports();
  ports.pop_back();
  EXPECT_NEAR(run_collective(cluster.network, ports, Spec("all-reduce")).wire_bus_gbps, 1200, 1e-6);
}

TEST(Collectives, PxnKeepsAnAllToAllOnItsRailsAndOffTheSpines) {
  const GpuCluster cluster("rail:rails=4,nodes=4,radix=8,fail_links=8");
  EXPECT_NEAR(cluster.run("all-to-all:pxn=yes").wire_bus_gbps, 400 * 15 / 12.0, 1e-6);
  EXPECT_LT(cluster.run("all-to-all:pxn=no").wire_bus_gbps, 400);
  // A GPU gives 3 blocks of 16 to its neighbours, and has them relay 9 more.
  EXPECT_NEAR(cluster.run("all-to-all:pxn=yes", {.inner_gbps = 100}).wire_bus_gbps, 100 * 15 / 12.0, 1e-6);
}

TEST(Collectives, ASampleOfPhasesStandsForAll) {
  const RoutedFabric routed(one_switch(65), "minhop");
  for (const char* pattern : {"all-to-all:phases=1", "all-to-all:phases=3", "all-to-all:phases=9"}) {
    const CollectiveRate rate = run_collective(routed.network, routed.job("ring").hosts, Spec(pattern));
    EXPECT_NEAR(rate.wire_bus_gbps, routed.network.host_gbps(routed.job("ring").hosts[0]), 1e-6);
    EXPECT_EQ(rate.parts.at(0).part.whole_phases, 4U);
  }
}

TEST(Collectives, NoPortOfADoubleTreeSendsMoreThanTwiceTheData) {
  for (Rank ranks = 2; ranks < 70; ++ranks) {
    std::vector<double> by_port(ranks);
    double total = 0;
    for (const auto& [pair, size] : sizes_sent(make_pattern(Spec("all-reduce:algorithm=tree"), {ranks}))) {
      by_port[pair.first] += size;
      total += size;
    }
    EXPECT_NEAR(total, 2 * (ranks - 1), 1e-9);
    EXPECT_LE(std::ranges::max(by_port), 2 + 1e-9) << ranks;
  }
}

TEST(Collectives, SharpLoadsEachLinkOnceInAnyOrderOfRanks) {
  const GpuCluster line("mesh:dims=4,hosts=4,rate=4xNDR");
  for (const std::uint64_t seed : {1, 2, 3}) {
    const auto rate = [&](const char* pattern) {
      return run_collective(line.network, line.ports(0, seed), Spec(pattern)).wire_bus_gbps;
    };
    EXPECT_NEAR(rate("all-reduce:algorithm=sharp"), 400 * 2 * 15 / 16.0, 1e-6);
    EXPECT_LE(rate("all-reduce"), 200 + 1e-6);
  }
}

TEST(Collectives, ATrainingStepRunsItsGroupsInTurn) {
  const GpuCluster cluster("rail:rails=2,nodes=12,radix=32");
  const CollectiveRate rate = cluster.run(
      "training:tensor=2,pipeline=3,expert=2,tensor_bytes=9e9,expert_bytes=2e9,pipeline_bytes=1e9,data_bytes="
      "4e9");
  ASSERT_EQ(rate.parts.size(), 4U);
  const Efficiencies usual;
  // Sent by a rank: 9 GB inside the machine, and 1, 2 and 6 GB through its port.
  const std::array seconds{72 / (3600 * usual.inner), 8 / (400 * usual.send), 16 / (400 * usual.send),
                           48 / (400 * usual.ring)};
  for (std::size_t i = 0; i < 4; ++i) EXPECT_NEAR(rate.parts[i].time_us / 1e6, seconds[i], 1e-9) << i;
  EXPECT_NEAR(rate.time_us / 1e6, seconds[0] + seconds[1] + seconds[2] + seconds[3], 1e-9);
  EXPECT_NEAR(rate.bus_gbps, 8 * 18 / (rate.time_us / 1e6), 1e-6);

  const auto pairs = sizes_sent(make_pattern(Spec("training:tensor=2,pipeline=3"), {24}), 1);
  EXPECT_EQ(pairs.size(), 32U);
  for (const auto& [pair, size] : pairs)
    EXPECT_EQ(std::max(pair.first, pair.second) - std::min(pair.first, pair.second), 8U);
}

TEST(Collectives, BadKeysAreRefused) {
  const auto make = [](const char* spec) { make_pattern(Spec(spec), {12}); };
  EXPECT_INPUT_ERROR(make("training:tensor=5"), "must be the job's 12 ranks");
  EXPECT_INPUT_ERROR(make("training:tensor=2,expert=4"), "a divisor of data=6");
  EXPECT_INPUT_ERROR(make("all-reduce:algorithm=star"), "ring, tree or sharp");
  EXPECT_INPUT_ERROR(make("all-gather:bytes=0"), "bytes is '0'");
  EXPECT_INPUT_ERROR(make("all-to-all:pxn=maybe"), "yes or no");
}

TEST(Collectives, JobsSlowEachOtherAndALostFlowStopsOne) {
  GpuCluster line("mesh:dims=2,hosts=2,rate=4xNDR");
  const auto ports = line.ports();
  const InnerDomains machines(line.network, {});
  const std::vector jobs{make_job(Spec("all-reduce"), machines, {ports[0], ports[2]}),
                         make_job(Spec("all-gather"), machines, {ports[1], ports[3]})};
  JobFlows flows = simulate_flows(line.network, jobs).jobs[0];
  EXPECT_NEAR(collective_rate(*jobs[0].pattern.collective, flows, 3600).wire_bus_gbps, 200, 1e-6);
  flows.lost = 1;
  EXPECT_FALSE(collective_rate(*jobs[0].pattern.collective, flows, 3600).ends());
}

RC_GTEST_PROP(Collectives, AnAllToAllDeliversOneBlockFromEachRemoteRank, ()) {
  GpuLayout layout(0);
  layout.spreading = *rc::gen::element(Spreading::OnePath, Spreading::PathEach, Spreading::AllPaths);
  const bool even = *rc::gen::arbitrary<bool>();
  const unsigned machines = *rc::gen::inRange(2U, 24U), per_domain = *rc::gen::inRange(1U, 4U);
  for (unsigned machine = 0; machine < machines; ++machine) {
    for (unsigned gpus = even ? 3 : *rc::gen::inRange(1U, 5U); gpus > 0; --gpus)
      layout.gpus.push_back(
          {static_cast<Rank>(layout.gpus.size()), EndpointId{machine}, EndpointId{machine / per_domain}});
  }
  const bool pxn = *rc::gen::arbitrary<bool>();
  const auto ranks = static_cast<Rank>(layout.gpus.size());
  const auto sent = sizes_sent(
      make_pattern(Spec("all-to-all", pxn ? "pxn=yes" : "pxn=no"), {.ranks = ranks, .gpus = &layout}));
  std::map<std::pair<EndpointId, Rank>, double> owed;  // by a machine to a rank
  for (const Gpu& from : layout.gpus) {
    for (const Gpu& to : layout.gpus) owed[{from.machine, to.port}] += from.domain == to.domain ? 0 : 1;
  }
  for (const auto& [pair, size] : sent) {
    owed[{layout.gpus[pair.first].machine, pair.second}] -= size * ranks;
    RC_ASSERT(!pxn || !even || pair.first % 3 == pair.second % 3);
    RC_ASSERT(pxn || std::abs(size * ranks - 1) < 1e-9);
  }
  for (const auto& [pair, blocks] : owed) RC_ASSERT(std::abs(blocks) < 1e-9);
}

RC_GTEST_PROP(Collectives, NoPlacementBeatsThePortsAndThreadsChangeNothing, ()) {
  static const GpuCluster cluster("rail:rails=3,nodes=20,radix=8,fail_links=6");
  const unsigned rails = *rc::gen::inRange(1U, 4U);
  std::vector<EndpointId> ports = cluster.ports(rails, *rc::gen::arbitrary<std::uint64_t>());
  ports.resize(rails * *rc::gen::inRange(2U, 21U));
  const std::string pattern = *rc::gen::element<std::string>("all-reduce", "all-gather", "all-to-all:pxn=no");
  const auto run = [&] { return run_collective(cluster.network, ports, Spec(pattern), boundless_inner); };
  const CollectiveRate rate = run();
  const double ranks = ports.size();
  const double most = pattern.ends_with("no") ? ndr_gbps * (ranks - 1) / (ranks - rails) : rails * ndr_gbps;
  RC_ASSERT(rate.bus_gbps > 0 && rate.bus_gbps < rate.wire_bus_gbps && rate.wire_bus_gbps < most + 1e-6);
  with_threads(1, [&] { RC_ASSERT(run().time_us == rate.time_us); });
}

}  // namespace
}  // namespace weft::traffic
