// What weave promises beyond the common suite.

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/threads.hpp"
#include "tests/routing/engine_helpers.hpp"
#include "topologies/failures.hpp"

namespace weft::test {
namespace {

Verdict woven(const std::string& spec, const EngineOptions& options = {}) {
  SCOPED_TRACE(spec);
  return sound_verdict(load_fabric(spec), "weave", options);
}

TEST(Weave, ReachesTheLeastPossibleLoadOnAFullTreeWhateverItsGuids) {
  const Fabric fabric = load_fabric("fattree:radix=16,levels=3");
  EXPECT_EQ(sound_verdict(fabric, "weave").max_load, 1024 - 8);
  EXPECT_EQ(sound_verdict(as_captured(fabric), "weave").max_load, 1024 - 8);
}

TEST(Weave, TakesOneLaneWhereThatCostsTheHostsNothing) {
  for (const char* spec :
       {"fattree:radix=12,levels=3,taper=2", "fattree:radix=16,levels=3,fail_links=3%",
        "fattree:radix=6,levels=4,fail_switches=4", "rail:radix=16,nodes=40", "chebyshev",
        "mesh:dims=5x4x3,hosts=2", "hyperx:dims=5x4,hosts=3", "torus:dims=4x4x3,hosts=2"}) {
    for (const Fabric& fabric : {load_fabric(spec), as_captured(load_fabric(spec))}) {
      const Verdict verdict = sound_verdict(fabric, "weave");
      EXPECT_EQ(verdict.lanes, 1) << spec;
      EXPECT_EQ(verdict.detours, 0) << spec;
    }
  }
}

TEST(Weave, SpreadsTheRoutesOfALostUplinkAndKeepsShiftsApart) {
  const Fabric whole = load_fabric("fattree:radix=12,levels=3");
  const SwitchId leaf = hosts_of(whole)[50].attached;
  const Channel& uplink = whole.graph().channels()[whole.graph().channels_from(leaf)[2]];
  const Fabric fabric =
      without(whole, {}, {whole.cable_at({whole.graph().node_of(leaf), uplink.port}).value()});
  const ForwardingTables tables = route(fabric, find_engine("weave")).tables;
  // Six hosts reach the 426 others over five cables, in steps of six routes.
  EXPECT_EQ(sound_verdict(fabric, "weave").max_load, 516);
  EXPECT_GT(shift_bandwidth(fabric, tables), 0.99);

  const ForwardingTables before = route(whole, find_engine("weave")).tables;
  std::size_t moved = 0;
  for (const Endpoint& from : hosts_of(whole)) {
    for (const Endpoint& to : hosts_of(whole))
      moved +=
          before.port(from.attached, to.address.lid) != tables.port(from.attached, to.address.lid) ? 1 : 0;
  }
  EXPECT_LT(moved, 432 * 432 / 100);
}

TEST(Weave, LowersThePeakOfADamagedTreeForLittleBandwidth) {
  const Fabric fabric = load_fabric("fattree:radix=16,levels=3,fail_links=2%");
  const Verdict ours = sound_verdict(fabric, "weave");
  const Verdict theirs = sound_verdict(fabric, "ftree");
  EXPECT_LT(ours.max_load, 0.7 * theirs.max_load);
  EXPECT_GT(ours.ebb.mean, theirs.ebb.mean - 0.005);
}

TEST(Weave, ABottleneckHidesNoOtherHotChannel) {
  const Fabric whole = load_fabric("fattree:radix=16");
  const SwitchGraph& graph = whole.graph();
  const SwitchId starved = hosts_of(whole).front().attached;
  const auto uplink = [&](SwitchId leaf, std::size_t place) {
    return whole.cable_at({graph.node_of(leaf), graph.channels()[graph.channels_from(leaf)[place]].port})
        .value();
  };
  std::vector<CableId> lost{uplink(hosts_of(whole).back().attached, 7)};
  for (std::size_t place = 2; place < 8; ++place) lost.push_back(uplink(starved, place));
  const Fabric fabric = without(whole, {}, lost);
  const Verdict verdict = sound_verdict(fabric, "weave");
  // A leaf has 8 x 120 routes each way: 480 on each of two cables, or 138 on each of seven.
  EXPECT_EQ(verdict.max_load, 480);
  for (const ChannelId id : verdict.loads.ids()) {
    const Channel& channel = fabric.graph().channels()[id];
    EXPECT_LE(verdict.loads[id], channel.from == starved || channel.to == starved ? 480 : 170);
  }
}

TEST(Weave, FindsDimensionOrderInTheCabling) {
  for (const char* spec : {"mesh:dims=6x6x6,hosts=2", "hyperx:dims=12x8,hosts=7", "lomonosov2:racks=3"}) {
    const Fabric fabric = load_fabric(spec);
    const Verdict by_coordinates = sound_verdict(fabric, "dor");
    const Verdict captured = sound_verdict(as_captured(fabric), "weave");
    EXPECT_GT(captured.ebb.mean, by_coordinates.ebb.mean - 0.003) << spec;
    EXPECT_EQ(captured.max_load, by_coordinates.max_load) << spec;
  }
}

TEST(Weave, BalancesATorusThatDfssspCannotRoute) {
  const Fabric fabric = load_fabric("torus:dims=6x6x6,hosts=4");
  EXPECT_THROW(route(fabric, find_engine("dfsssp")), JobFailure);
  const Verdict verdict = sound_verdict(fabric, "weave");
  EXPECT_LT(verdict.stretch, 1.01);
  EXPECT_LT(verdict.max_load, 1.08 * verdict.mean_shortest_load);
  EXPECT_GT(verdict.ebb.mean, sound_verdict(fabric, "sssp").ebb.mean + 0.01);
}

TEST(Weave, OnOneLaneATorusKeepsMostOfItsBandwidth) {
  const Fabric fabric = load_fabric("torus:dims=6x6x6,hosts=4");
  const Verdict verdict = sound_verdict(fabric, "weave", {1});
  EXPECT_LT(verdict.stretch, 1.06);
  EXPECT_GT(verdict.ebb.mean, 0.97 * sound_verdict(fabric, "sssp").ebb.mean);
}

TEST(Weave, FewLanesKeepShortestPathsOnLowDiameterFabrics) {
  for (const auto& [spec, lanes] : {std::pair{"slimfly:q=5", 2U},
                                    {"dragonfly:routers=6", 3U},
                                    {"random:switches=125,degree=16,hosts=2", 4U}}) {
    const Verdict verdict = woven(spec);
    EXPECT_EQ(verdict.detours, 0) << spec;
    EXPECT_LE(verdict.lanes, lanes) << spec;
  }
}

TEST(Weave, EveryServiceLevelIsAsSafeAsTheFirst) {
  const Fabric fabric = load_fabric("torus:dims=5x5");
  for (const bool spread : {false, true}) {
    Routing routing = route(fabric, find_engine("weave"), {.spread_lanes = spread});
    const unsigned own_lanes = verify(fabric, routing).lanes;
    ASSERT_EQ(own_lanes, 2);
    IdVector<EndpointId, std::uint32_t> columns;
    for (const EndpointId id : fabric.graph().endpoints().ids()) columns.push_back(raw(id));
    routing.levels = PathLevels(fabric, columns, columns.size());
    std::mt19937 random(1);
    for (const Endpoint& to : fabric.graph().endpoints()) {
      for (ServiceLevel& level : routing.levels.toward(to.address.lid))
        level = static_cast<ServiceLevel>(random() % 16);
    }
    const Verdict verdict = verify(fabric, routing);
    EXPECT_TRUE(verdict.complete() && is_safe_for_any_traffic(verdict));
    EXPECT_EQ(verdict.lanes, spread ? 8 : own_lanes);
  }
}

TEST(Weave, GoesRoundADegradedCableUnlessRatesAreIgnored) {
  for (const char* spec :
       {"fattree:radix=8,rate=HDR", "torus:dims=5x5,hosts=2,rate=HDR", "hyperx:dims=4x4,rate=HDR"}) {
    const Fabric fabric = with_slow_cable(load_fabric(spec), ChannelId{1}, {LinkWidth::X1, LinkSpeed::Sdr});
    EXPECT_EQ(sound_verdict(fabric, "weave").loads[ChannelId{1}], 0) << spec;
    EXPECT_GT(sound_verdict(fabric, "weave", {.ignore_rates = true}).loads[ChannelId{1}], 0) << spec;
  }
}

TEST(Weave, KeepsSlowCablesThatTheFabricNeeds) {
  generators::FabricBuilder builder("islands", {LinkWidth::X4, LinkSpeed::Hdr});
  for (unsigned i = 0; i < 4; ++i) builder.add_switch("s");
  for (unsigned i = 0; i < 4; ++i) builder.attach_hosts(NodeId{i}, 2);
  builder.connect(NodeId{0}, NodeId{1});
  builder.connect(NodeId{2}, NodeId{3});
  for (unsigned i = 0; i < 2; ++i) {
    builder.connect(NodeId{i}, NodeId{i + 2});
    builder.draft().cables.back().rate.speed = LinkSpeed::Qdr;
  }
  // The 16 routes from one island to the other share both slow cables.
  EXPECT_EQ(sound_verdict(std::move(builder).finish(), "weave").max_rate_load.value().load, 8 * 200 / 32);
}

TEST(Weave, GivesTheSameRoutingAtAnyThreadCount) {
  for (const char* spec : {"torus:dims=6x6x4,hosts=2,fail_links=3%", "random:switches=100,degree=5,hosts=3",
                           "fattree:radix=12,levels=3,fail_links=4%"}) {
    const Fabric fabric = load_fabric(spec);
    for (const unsigned lanes : {1, 8}) {
      const Routing expected = route(fabric, find_engine("weave"), {lanes});
      for (const unsigned threads : {1, 8})
        with_threads(threads,
                     [&] { EXPECT_TRUE(route(fabric, find_engine("weave"), {lanes}) == expected) << spec; });
    }
  }
}

TEST(Weave, KeepsAnyBudgetOnDamagedToriWithDualHomedHosts) {
  std::mt19937_64 random(1);
  for (unsigned seed = 0; seed < 24; ++seed) {
    generators::FabricBuilder builder("rings");
    constexpr unsigned side = 7;
    for (unsigned i = 0; i < side * side; ++i) builder.add_switch("s");
    for (unsigned i = 0; i < side * side; ++i) {
      builder.connect(NodeId{i}, NodeId{(i + 1) % (side * side)});
      if (random() % 4 != 0) builder.connect(NodeId{i}, NodeId{(i + side) % (side * side)});
      const NodeId host = builder.add_adapter("host");
      for (int port = 0; port < 2; ++port)
        builder.connect(host, static_cast<NodeId>(random() % (side * side)));
    }
    EXPECT_LT(sound_verdict(std::move(builder).finish(), "weave", {1 + seed % 4}).stretch, 1.3);
  }
}

class WeaveAmongEngines : public ::testing::TestWithParam<const char*> {
 protected:
  ~WeaveAmongEngines() override { set_log_sink(earlier_sink_); }

 private:
  LogSink earlier_sink_ = set_log_sink([](LogLevel, std::string_view) {});
};

INSTANTIATE_TEST_SUITE_P(Generators, WeaveAmongEngines,
                         ::testing::Values("fattree:radix=16,taper=1.6", "fattree:radix=8,levels=3",
                                           "fattree:radix=12,levels=3,hosts=2", "fattree:radix=4,levels=4",
                                           "rail:radix=12,rails=4,nodes=20", "torus:dims=7x4,hosts=2",
                                           "torus:dims=4x4,cables=2,hosts=4", "mesh:dims=7x6,hosts=2",
                                           "mesh:dims=4x3x3", "hyperx:dims=5x4x3,hosts=2", "flatfly:k=4,n=3",
                                           "dragonfly:routers=4", "dragonfly+:leaves=3", "slimfly:q=4",
                                           "random:switches=40,degree=4,hosts=2", "chebyshev:seed=1",
                                           "lomonosov2:racks=1"));

TEST_P(WeaveAmongEngines, NoEngineThatIsSafeOnLevelZeroHasClearlyMoreBandwidth) {
  unsigned rivals = 0;
  for (const char* damage :
       {"", ",fail_links=1", ",fail_links=8%,fail_seed=2", ",fail_switches=2,fail_seed=3"}) {
    const Fabric fabric = load_fabric(GetParam() + std::string(damage) + ",keep_connected=yes");
    const double ours = sound_verdict(fabric, "weave").ebb.mean;
    for (const Engine& engine : engines()) {
      if (engine.name == "weave") continue;
      const Verdict theirs =
          verify(fabric, route(fabric, engine, {.lanes = max_lanes, .forwarding = ForwardingMode::Static}));
      if (!theirs.deadlock_free(LevelUse::Level0)) continue;
      EXPECT_GT(ours, theirs.ebb.mean - 0.01) << engine.name << damage;
      ++rivals;
    }
  }
  EXPECT_GE(rivals, 8);
}

}  // namespace
}  // namespace weft::test
