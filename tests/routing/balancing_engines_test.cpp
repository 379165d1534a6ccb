// What sssp, dfsssp and weave promise beyond the common suite, and the kernels that they stand on.

#include <algorithm>
#include <functional>
#include <random>
#include <set>

#include <hwy/targets.h>

#include "routing/engine.hpp"
#include "routing/engines/common/acyclic_turns.hpp"
#include "routing/verify/verify.hpp"
#include "support/threads.hpp"
#include "tests/helpers/expect_error.hpp"
#include "topologies/builder.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

Verdict sound_verdict(const Fabric& fabric, std::string_view engine, const EngineOptions& options = {}) {
  Verdict verdict = verify(fabric, route(fabric, find_engine(engine), options), {.bisections = 200});
  EXPECT_TRUE(verdict.complete());
  EXPECT_TRUE(verdict.deadlock_free() || !find_engine(engine).promises_deadlock_freedom);
  EXPECT_LE(verdict.lanes, options.lanes);
  return verdict;
}

Fabric with_switch_guids_shuffled(const Fabric& fabric) {
  FabricDraft draft = fabric.draft();
  std::vector<Guid> guids;
  for (const SwitchId id : fabric.graph().switches()) guids.push_back(fabric.node(id).guid);
  std::ranges::shuffle(guids, std::mt19937_64(1));
  for (const SwitchId id : fabric.graph().switches()) {
    Node& node = draft.nodes[fabric.graph().node_of(id)];
    node.guid = node.system_guid = node.ports[management_port].guid = guids[raw(id)];
  }
  return Fabric(std::move(draft));
}

using TurnSet = std::set<std::pair<ChannelId, ChannelId>>;

bool leads_to(const TurnSet& turns, ChannelId from, ChannelId to) {
  std::set<ChannelId> seen{from};
  for (std::vector<ChannelId> open{from}; !open.empty();) {
    const ChannelId at = open.back();
    open.pop_back();
    for (auto turn = turns.lower_bound({at, {}}); turn != turns.end() && turn->first == at; ++turn) {
      if (seen.insert(turn->second).second) open.push_back(turn->second);
    }
  }
  return seen.contains(to);
}

TEST(AcyclicTurns, RefusesExactlyTheTurnsThatCloseACycle) {
  // The second fabric has more than 64 channels a switch, so its masks take two words.
  for (const char* spec : {"random:switches=20,degree=4", "torus:dims=3,cables=35"}) {
    const Fabric fabric = load_fabric(spec);
    const SwitchGraph& graph = fabric.graph();
    AcyclicTurns lane(graph);
    TurnSet admitted;
    std::mt19937_64 random(1);
    unsigned refused = 0;
    for (int i = 0; i < 900; ++i) {
      const auto from = static_cast<ChannelId>(random() % graph.channels().size());
      const auto onward = graph.channels_from(graph.channels()[from].to);
      const ChannelId to = onward[random() % onward.size()];
      const bool closes_cycle = leads_to(admitted, to, from);
      ASSERT_EQ(lane.admit(from, to), !closes_cycle) << spec << ", turn " << i;
      if (!closes_cycle) admitted.emplace(from, to);
      refused += closes_cycle ? 1 : 0;
    }
    EXPECT_GT(refused, 50) << spec;
    for (const auto& [from, to] : admitted) ASSERT_LT(lane.rank(from), lane.rank(to));
  }
}

TEST(Sssp, EveryInstructionSetGivesTheSameTables) {
  const Fabric fabric = load_fabric("fattree:radix=22,levels=3,nodes=600,fail_links=2%");
  const Routing best = route(fabric, find_engine("weave"));
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (const std::int64_t target : targets) {
    // Targets that the engine leaves out fall back to the baseline.
    hwy::SetSupportedTargetsForTest(target | targets.back());
    EXPECT_TRUE(route(fabric, find_engine("weave")) == best) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Sssp, LoadsAFullTwoLevelTreeEvenly) {
  // With N hosts and n a leaf, each direction of a cable carries N - n routes.
  EXPECT_EQ(sound_verdict(load_fabric("fattree:radix=36"), "sssp").max_load, 648 - 18);
}

TEST(Sssp, BeatsMinhopOnAThreeLevelTree) {
  const Fabric fabric = load_fabric("fattree:radix=12,levels=3");
  EXPECT_LT(2 * sound_verdict(fabric, "sssp").max_load, sound_verdict(fabric, "minhop").max_load);
}

TEST(Sssp, TheLidsOfOnePortTakeDifferentPaths) {
  const Fabric fabric = load_fabric("fattree:radix=8,lmc=2");
  const Routing routing = route(fabric, find_engine("sssp"));
  const auto& endpoints = fabric.graph().endpoints();
  const Endpoint& target = *std::ranges::find_if(endpoints, &Endpoint::is_host);
  const Endpoint& source =
      *std::find_if(endpoints.rbegin(), endpoints.rend(), std::mem_fn(&Endpoint::is_host));
  std::set<PortNumber> ports;
  for (const Lid lid : target.lids()) ports.insert(routing.tables.port(source.attached, lid));
  EXPECT_EQ(ports.size(), 4);
}

/// Two switches with `hosts` hosts each, joined by two cables.
Fabric two_switches(unsigned hosts, LinkSpeed second_cable) {
  FabricBuilder builder("pair", {LinkWidth::X4, LinkSpeed::Edr});
  const NodeId a = builder.add_switch("a");
  const NodeId b = builder.add_switch("b");
  builder.connect(a, b, 2);
  builder.draft().cables.back().rate.speed = second_cable;
  builder.attach_hosts(a, hosts);
  builder.attach_hosts(b, hosts);
  return std::move(builder).finish();
}

TEST(BalancingEngines, WeighedByRateACableFourTimesAsFastTakesFourFifths) {
  const Fabric fabric = two_switches(10, LinkSpeed::Ndr);
  for (const char* engine : {"sssp", "dfsssp", "weave"}) {
    EXPECT_EQ(sound_verdict(fabric, engine).max_load, 50) << engine;
    EXPECT_EQ(sound_verdict(fabric, engine, {.weigh_by_rate = true}).max_load, 80) << engine;
  }
}

TEST(BalancingEngines, ListedComputeNodesGetCablesOfTheirOwn) {
  const Fabric fabric = two_switches(4, LinkSpeed::Edr);
  // Taken in port order, the first and third host would share a cable.
  const auto at_first = fabric.graph().endpoints_at(SwitchId{0});
  const PortAddress first = fabric.graph().endpoints()[at_first[1]].address;
  const PortAddress third = fabric.graph().endpoints()[at_first[3]].address;
  for (const char* engine : {"sssp", "weave", "minhop"}) {
    const auto share_a_cable = [&](const EngineOptions& options) {
      const ForwardingTables tables = route(fabric, find_engine(engine), options).tables;
      return tables.port(SwitchId{1}, first.lid) == tables.port(SwitchId{1}, third.lid);
    };
    EXPECT_TRUE(share_a_cable({})) << engine;
    EXPECT_FALSE(share_a_cable({.compute_nodes = {first.guid, third.guid}})) << engine;
    EXPECT_FALSE(share_a_cable({.io_nodes = {first.guid, third.guid}})) << engine;
  }
  EXPECT_INPUT_ERROR(route(fabric, find_engine("sssp"), {.io_nodes = {Guid{5}}}), "no host has that GUID");
}

TEST(Dfsssp, KeepsTheTablesOfSsspAndTheHostsOfATreeOnOneLane) {
  const Fabric fabric = load_fabric("fattree:radix=12,levels=3");
  EXPECT_TRUE(route(fabric, find_engine("dfsssp")).tables == route(fabric, find_engine("sssp")).tables);
  EXPECT_EQ(sound_verdict(fabric, "dfsssp").lanes_hosts, 1);
}

TEST(Dfsssp, SpreadsOverSpareLanesOnlyWhenAsked) {
  const Fabric fabric = load_fabric("torus:dims=5,hosts=4");
  EXPECT_EQ(sound_verdict(fabric, "dfsssp").lanes, 2);
  EXPECT_EQ(sound_verdict(fabric, "dfsssp", {.lanes = 6, .spread_lanes = true}).lanes_hosts, 6);
}

TEST(Weave, ReachesTheLeastPossibleLoadOnAFullTreeWhateverItsGuids) {
  const Fabric fabric = load_fabric("fattree:radix=16,levels=3");
  for (const unsigned lanes : {1, 8}) {
    EXPECT_EQ(sound_verdict(fabric, "weave", {lanes}).max_load, 1024 - 8);
    EXPECT_EQ(sound_verdict(with_switch_guids_shuffled(fabric), "weave", {lanes}).max_load, 1024 - 8);
  }
}

TEST(Weave, OneLaneChangesNoRouteBetweenTheHostsOfASoundTree) {
  for (const char* spec : {"fattree:radix=12,levels=3", "fattree:radix=12,levels=3,taper=2"}) {
    const Fabric fabric = with_switch_guids_shuffled(load_fabric(spec));
    const Verdict free = sound_verdict(fabric, "weave");
    ASSERT_GT(free.lanes, 1) << spec;
    EXPECT_EQ(sound_verdict(fabric, "weave", {1}).ebb.mean, free.ebb.mean) << spec;
  }
}

TEST(Weave, GainsBandwidthOverSsspOnADamagedTree) {
  const Fabric fabric = load_fabric("fattree:radix=16,levels=3,fail_links=2%");
  EXPECT_GT(sound_verdict(fabric, "weave").ebb.mean, 1.04 * sound_verdict(fabric, "sssp").ebb.mean);
}

TEST(Weave, BalancesATorusThatDfssspCannotRoute) {
  const Fabric fabric = load_fabric("torus:dims=6x6x6,hosts=4");
  EXPECT_THROW(route(fabric, find_engine("dfsssp")), JobFailure);
  for (const unsigned lanes : {4, 8}) {
    const Verdict verdict = sound_verdict(fabric, "weave", {lanes});
    EXPECT_EQ(verdict.detours, 0);
    EXPECT_LT(verdict.max_load, 1.1 * verdict.mean_shortest_load);
  }
}

TEST(Weave, OnOneLaneATorusKeepsMostOfItsBandwidth) {
  const Fabric fabric = load_fabric("torus:dims=6x6x6,hosts=4");
  const Verdict verdict = sound_verdict(fabric, "weave", {1});
  EXPECT_LT(verdict.stretch, 1.1);
  EXPECT_GT(verdict.ebb.mean, 0.9 * sound_verdict(fabric, "sssp").ebb.mean);
}

TEST(Weave, TwoLanesKeepShortestPathsOnLowDiameterFabrics) {
  for (const char* spec : {"dragonfly:routers=6", "random:switches=125,degree=16,hosts=2", "slimfly:q=5"}) {
    EXPECT_EQ(sound_verdict(load_fabric(spec), "weave", {2}).detours, 0) << spec;
  }
}

TEST(Weave, TightBudgetsGiveTheSameTablesAtAnyThreadCount) {
  const Fabric fabric = load_fabric("torus:dims=6x6x4,hosts=2,fail_links=3%");
  for (const unsigned lanes : {1, 2, 4}) {
    const Routing expected = route(fabric, find_engine("weave"), {lanes});
    for (const unsigned threads : {1, 8}) {
      with_threads(threads, [&] { EXPECT_TRUE(route(fabric, find_engine("weave"), {lanes}) == expected); });
    }
  }
}

TEST(Weave, KeepsAnyBudgetOnDamagedToriWithDualHomedHosts) {
  std::mt19937_64 random(1);
  for (unsigned seed = 0; seed < 24; ++seed) {
    FabricBuilder builder("rings");
    constexpr unsigned side = 7;
    for (unsigned i = 0; i < side * side; ++i) builder.add_switch("s");
    for (unsigned i = 0; i < side * side; ++i) {
      builder.connect(NodeId{i}, NodeId{(i + 1) % (side * side)});
      if (random() % 4 != 0) builder.connect(NodeId{i}, NodeId{(i + side) % (side * side)});
      const NodeId host = builder.add_adapter("host");
      for (int port = 0; port < 2; ++port)
        builder.connect(host, static_cast<NodeId>(random() % (side * side)));
    }
    EXPECT_LT(sound_verdict(std::move(builder).finish(), "weave", {1 + seed % 4}).stretch, 1.5);
  }
}

}  // namespace
}  // namespace weft::test
