// What the balancing engines promise beyond the common suite, and the kernels that they stand on.

#include <algorithm>
#include <random>
#include <set>

#include <hwy/targets.h>

#include "routing/engines/common/acyclic_turns.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/routing/engine_helpers.hpp"

namespace weft::test {
namespace {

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
  const Routing best = route(fabric, find_engine("sssp"));
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (const std::int64_t target : targets) {
    // Targets that the engine leaves out fall back to the baseline.
    hwy::SetSupportedTargetsForTest(target | targets.back());
    EXPECT_TRUE(route(fabric, find_engine("sssp")) == best) << hwy::TargetName(target);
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

/// The tables with each host's base LID routed as its LID at `offset` is.
ForwardingTables at_offset(const Fabric& fabric, ForwardingTables tables, unsigned offset) {
  for (const Endpoint& host : hosts_of(fabric)) {
    for (const Lid lid : host.lids()) {
      if (lid != host.lids()[offset])
        std::ranges::copy(tables.toward(host.lids()[offset]), tables.toward(lid).begin());
    }
  }
  return tables;
}

TEST(BalancingEngines, EachLidOffsetIsAsGoodAsASingleLid) {
  for (const std::string spec : {"fattree:radix=16", "fattree:radix=8,levels=3", "dragonfly:routers=4"}) {
    const Fabric plain = load_fabric(spec);
    const Fabric fabric = load_fabric(spec + ",lmc=2");
    for (const char* engine : {"weave", "sssp", "dfsssp", "minhop", "ftree", "updn", "reference"}) {
      if (spec.starts_with("dragonfly") && engine == std::string_view("ftree")) continue;
      const double single = sound_verdict(plain, engine).ebb.mean;
      const ForwardingTables tables = route(fabric, find_engine(engine)).tables;
      for (unsigned offset = 0; offset < 4; ++offset) {
        // Further LIDs give up a little for paths of their own.
        EXPECT_GT(verify(fabric, {at_offset(fabric, tables, offset)}).ebb.mean,
                  single - (offset == 0 ? 0.005 : 0.02))
            << spec << ", " << engine << ", offset " << offset;
      }
    }
  }
}

TEST(BalancingEngines, TheLidsOfOnePortTakeDifferentPathsWhereEqualOnesExist) {
  // Between any two leaves there are four paths, and between rows and columns of the HyperX two.
  for (const auto& [spec, hops, paths] : {std::tuple{"fattree:radix=8,lmc=2", 2U, 4U},
                                          {"fattree:radix=8,hosts=1,lmc=2", 2U, 4U},
                                          {"fattree:radix=8,levels=3,lmc=2", 4U, 4U},
                                          {"hyperx:dims=5x4,hosts=2,lmc=1", 2U, 2U}}) {
    const Fabric fabric = load_fabric(spec);
    for (const char* engine : {"weave", "sssp", "minhop"}) {
      const ForwardingTables tables = route(fabric, find_engine(engine)).tables;
      std::size_t pairs = 0, with_all_paths = 0;
      for (const Endpoint& from : hosts_of(fabric)) {
        for (const Endpoint& to : hosts_of(fabric)) {
          std::set<std::vector<ChannelId>> taken;
          for (const Lid lid : to.lids()) taken.insert(path_of(fabric, tables, from.attached, lid));
          if (taken.begin()->size() != hops) continue;
          ++pairs;
          with_all_paths += taken.size() == paths ? 1 : 0;
        }
      }
      EXPECT_GT(pairs, 50);
      EXPECT_EQ(with_all_paths, pairs) << spec << ", " << engine;
    }
  }
}

/// Two switches with `hosts` hosts each, joined by two cables.
Fabric two_switches(unsigned hosts, LinkSpeed second_cable) {
  generators::FabricBuilder builder("pair", {LinkWidth::X4, LinkSpeed::Edr});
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
    EXPECT_EQ(sound_verdict(fabric, engine).max_load, engine == std::string_view("weave") ? 80 : 50)
        << engine;
    EXPECT_EQ(sound_verdict(fabric, engine, {.ignore_rates = true}).max_load, 50) << engine;
    EXPECT_EQ(sound_verdict(fabric, engine, {.weigh_by_rate = true}).max_load, 80) << engine;
  }
}

TEST(BalancingEngines, WeighedByRateADegradedCableIsNoWorseThanAMissingOne) {
  const Fabric fabric =
      with_slow_cable(load_fabric("fattree:radix=8,rate=HDR"), ChannelId{0}, {LinkWidth::X1, LinkSpeed::Sdr});
  // Without it, two of a leaf's four hosts share a cable, and 28 hosts send to each.
  for (const char* engine : {"sssp", "dfsssp", "weave"})
    EXPECT_LE(sound_verdict(fabric, engine, {.weigh_by_rate = true}).max_rate_load.value().load, 56)
        << engine;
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

}  // namespace
}  // namespace weft::test
