// What sets each of the classic engines apart.

#include "support/log.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/routing/engine_helpers.hpp"
#include "topologies/failures.hpp"

namespace weft::test {
namespace {

TEST(Ftree, ReachesTheLeastPossibleLoadOnFullTrees) {
  for (const char* spec : {"fattree:radix=12", "fattree:radix=8,levels=3", "fattree:radix=6,levels=4",
                           "fattree:radix=8,nodes=16"}) {
    const Fabric fabric = load_fabric(spec);
    // A leaf has an uplink for each of its hosts, and each of them sends to all hosts elsewhere.
    const std::size_t elsewhere =
        fabric.graph().host_count() - fabric.graph().hosts_at(hosts_of(fabric)[0].attached);
    const Verdict verdict = sound_verdict(fabric, "ftree");
    EXPECT_EQ(verdict.max_load, elsewhere) << spec;
    EXPECT_EQ(verdict.detours, 0) << spec;
  }
}

TEST(Ftree, NoShiftOfAFullTreeSharesACable) {
  const Fabric fabric = load_fabric("fattree:radix=6,levels=3");
  EXPECT_EQ(shift_bandwidth(fabric, route(fabric, find_engine("ftree")).tables), 1);
}

TEST(Ftree, AFailedCableMovesOnlyTheHostsWhoseTrunksItCuts) {
  const Fabric whole = load_fabric("fattree:radix=8,levels=3");
  const ForwardingTables before = route(whole, find_engine("ftree")).tables;
  for (unsigned seed = 1; seed <= 10; ++seed) {
    const Fabric fabric = with_failures(whole, {.links = 1, .seed = seed});
    const ForwardingTables after = route(fabric, find_engine("ftree")).tables;
    std::size_t moved = 0;
    for (const Endpoint& from : hosts_of(whole)) {
      for (const Endpoint& to : hosts_of(whole))
        moved +=
            before.port(from.attached, to.address.lid) != after.port(from.attached, to.address.lid) ? 1 : 0;
    }
    // A leaf's cable carries 124 routes each way.
    EXPECT_LE(moved, 2 * 124) << seed;
  }
}

TEST(Ftree, KeepsShortestPathsRoundFaults) {
  FabricDraft draft = load_fabric("fattree:radix=12,levels=3").draft();
  std::minstd_rand random(1);
  std::erase_if(draft.cables, [&](const Cable& cable) {
    return draft.nodes[cable.a.node].is_switch() && draft.nodes[cable.b.node].is_switch() &&
           random() % 25 == 0;
  });
  const Verdict verdict = sound_verdict(Fabric(draft), "ftree");
  EXPECT_TRUE(verdict.complete() && verdict.deadlock_free());
  EXPECT_EQ(verdict.detours, 0);
}

TEST(Ftree, GivesListedComputeNodesUplinksOfTheirOwn) {
  const Fabric fabric = load_fabric("fattree:radix=6,taper=2");  // four hosts and two uplinks a leaf
  const std::vector<Endpoint> hosts = hosts_of(fabric);
  const auto share_an_uplink = [&](const EngineOptions& options) {
    const ForwardingTables tables = route(fabric, find_engine("ftree"), options).tables;
    const SwitchId far = hosts.back().attached;
    return tables.port(far, hosts[0].address.lid) == tables.port(far, hosts[2].address.lid);
  };
  EXPECT_TRUE(share_an_uplink({}));
  EngineOptions compute;
  EngineOptions io;
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    (i % 2 == 0 ? compute.compute_nodes : io.io_nodes).push_back(hosts[i].address.guid);
  }
  EXPECT_FALSE(share_an_uplink(compute));
  EXPECT_FALSE(share_an_uplink(io));
}

TEST(UpDown, TheLidsOfOnePortTakeDifferentPaths) {
  const Fabric fabric = load_fabric("fattree:radix=8,lmc=1");
  for (const char* engine : {"ftree", "updn"}) {
    const ForwardingTables tables = route(fabric, find_engine(engine)).tables;
    const SwitchId far = hosts_of(fabric).back().attached;
    for (const Endpoint& host : hosts_of(fabric)) {
      EXPECT_EQ(tables.port(far, host.lids()[0]) == tables.port(far, host.lids()[1]), host.attached == far)
          << engine;
    }
  }
}

TEST(UpDown, NoRoutePassesTheSwitchOppositeTheGivenRoot) {
  const Fabric ring = load_fabric("torus:dims=6");
  for (const SwitchId root : ring.graph().switches()) {
    const Verdict verdict = sound_verdict(ring, "updn", {.root_switches = {ring.node(root).guid}});
    for (const ChannelId out : ring.graph().channels_from(SwitchId{(raw(root) + 3) % 6})) {
      EXPECT_LE(verdict.loads[out], 3);  // its own host's routes
    }
    EXPECT_EQ(verdict.detours, 2);
  }
  EXPECT_INPUT_ERROR(sound_verdict(ring, "updn", {.root_switches = {Guid{7}}}), "no switch has that GUID");
}

TEST(Dor, HasNoCreditLoopOnMeshesWithOrWithoutCoordinates) {
  for (const char* spec : {"mesh:dims=5x4x3", "mesh:dims=2x2x2x2,cables=2,hosts=2", "hyperx:dims=4x4x3"}) {
    FabricDraft draft = load_fabric(spec).draft();
    EXPECT_TRUE(sound_verdict(Fabric(draft), "dor").deadlock_free()) << spec;
    for (Node& node : draft.nodes) node.coordinates.clear();
    EXPECT_TRUE(sound_verdict(Fabric(draft), "dor").deadlock_free()) << spec;
  }
}

TEST(Dor, DatelinesMakeAWholeTorusSafeForConnectionsOnTwoLanes) {
  for (const char* spec :
       {"torus:dims=7", "torus:dims=6x5,cables=2,hosts=2", "torus:dims=8x4x3", "torus:dims=5x6x5,lmc=1"}) {
    for (const Fabric& fabric : {load_fabric(spec), as_captured(load_fabric(spec))}) {
      const Verdict verdict = sound_verdict(fabric, "dor");
      EXPECT_TRUE(verdict.deadlock_free() && verdict.deadlock_free(LevelUse::Connections)) << spec;
      EXPECT_FALSE(verdict.deadlock_free(LevelUse::Level0)) << spec;
      EXPECT_EQ(verdict.lanes, 2) << spec;
      EXPECT_EQ(verdict.detours, 0) << spec;
    }
  }
}

TEST(Dor, GivesNoDatelinesToADamagedTorusOrOnOneLane) {
  EXPECT_FALSE(route(load_fabric("torus:dims=5x5,fail_links=1"), find_engine("dor")).levels.assigned());
  std::string warnings;
  const LogSink earlier = set_log_sink([&](LogLevel, std::string_view message) { warnings += message; });
  EXPECT_FALSE(route(load_fabric("torus:dims=5x5"), find_engine("dor"), {.lanes = 1}).levels.assigned());
  set_log_sink(earlier);
  EXPECT_THAT(warnings, ::testing::HasSubstr("no datelines"));
}

TEST(Lash, RoutesALongEvenRingOnTwoLanes) {
  EXPECT_EQ(sound_verdict(load_fabric("torus:dims=300"), "lash").lanes, 2);
}

TEST(Lash, TakesNoMoreLanesThanItNeeds) {
  EXPECT_EQ(sound_verdict(load_fabric("mesh:dims=5x4"), "lash").lanes, 1);
  EXPECT_EQ(sound_verdict(load_fabric("torus:dims=5"), "lash").lanes, 2);
}

TEST(Reference, TunedSsspBalancesAsWell) {
  for (const char* spec : {"fattree:radix=12", "fattree:radix=12,levels=3", "torus:dims=5x5x4,hosts=3"}) {
    const Fabric fabric = load_fabric(spec);
    EXPECT_GE(sound_verdict(fabric, "sssp").ebb.mean, sound_verdict(fabric, "reference").ebb.mean - 0.01)
        << spec;
  }
  EXPECT_EQ(sound_verdict(load_fabric("fattree:radix=12"), "reference").max_load, 66);
}

}  // namespace
}  // namespace weft::test
