// The model, the generators, failures and the summary.
#include <set>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "analysis/fabric_summary.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/builder.hpp"
#include "topologies/compare/diff.hpp"
#include "topologies/failures.hpp"
#include "topologies/generator.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Two switches with a double cable and a loopback; a two-port adapter on both, and an aggregation node.
FabricDraft odd_draft() {
  FabricBuilder builder("odd");
  const NodeId left = builder.add_switch("left", 8);
  const NodeId right = builder.add_switch("right", 8);
  const NodeId dual = builder.add_adapter("dual HCA-1");
  builder.connect(left, right, 2);
  builder.connect(left, left);
  builder.connect(dual, left);
  builder.connect(dual, right);
  builder.connect(builder.add_adapter("Aggregation Node", NodeKind::Aggregation), right);
  return std::move(builder).finish().draft();
}

TEST(Model, GraphHasEveryCableAndEndpoint) {
  const Fabric fabric(odd_draft());
  const SwitchGraph& graph = fabric.graph();
  EXPECT_EQ(graph.channels().size(), 6U);
  EXPECT_EQ(graph.endpoints().size(), 5U);
  EXPECT_EQ(graph.host_count(), 2U);
  EXPECT_EQ(fabric.peer(port_of(fabric, "left", 3)), port_of(fabric, "left", 4));
  EXPECT_EQ(fabric.peer(port_of(fabric, "dual HCA-1", 2)), port_of(fabric, "right", 3));
  EXPECT_FALSE(fabric.peer(port_of(fabric, "left", 8)));
  EXPECT_FALSE(fabric.peer(port_of(fabric, "left", 9)));
  for (const ChannelId id : graph.channels().ids()) {
    const Channel& channel = graph.channels()[id];
    EXPECT_EQ(graph.channels()[channel.reverse].reverse, id);
    EXPECT_EQ(graph.channels()[channel.reverse].from, channel.to);
    EXPECT_EQ(graph.channel_at(channel.from, channel.port), id);
  }
}

TEST(Model, RefusesInconsistentDrafts) {
  const auto build = [](void (*damage)(FabricDraft&)) {
    FabricDraft draft = odd_draft();
    damage(draft);
    return Fabric(draft);
  };
  EXPECT_INPUT_ERROR(build([](FabricDraft& d) { d.nodes.back().guid = d.nodes.front().guid; }),
                     "has the GUID of");
  EXPECT_INPUT_ERROR(build([](FabricDraft& d) { d.cables.push_back(d.cables.front()); }), "has two cables");
  EXPECT_INPUT_ERROR(build([](FabricDraft& d) { d.cables.front().a.port = PortNumber{9}; }),
                     "does not exist");
  EXPECT_INPUT_ERROR(build([](FabricDraft& d) { d.nodes.front().ports.front().lid = Lid{2}; }),
                     "another port has");
  EXPECT_INPUT_ERROR(build([](FabricDraft& d) { d.nodes.front().ports.front().lid = no_lid; }),
                     "not a valid");
}

TEST(Model, KeepsValidLidsAndAssignsTheRest) {
  FabricDraft draft = odd_draft();
  std::vector<PortAddress*> addresses;
  for (const PortRef port : addressed_ports(draft))
    addresses.push_back(&draft.nodes[port.node].ports[port.port]);
  addresses[0]->lid = Lid{900};
  addresses[1]->lid = Lid{900};
  addresses[2]->lid = Lid{65535};
  *addresses[3] = {addresses[3]->guid, Lid{7}, 2};
  addresses[4]->lid = Lid{1};
  EXPECT_EQ(assign_missing_lids(draft), 3U);
  std::vector<unsigned> lids;
  lids.reserve(addresses.size());
  for (const PortAddress* address : addresses) lids.push_back(raw(address->lid));
  EXPECT_THAT(lids, ElementsAre(900, 2, 3, 4, 1));
  const Fabric fabric(draft);
  EXPECT_EQ(fabric.find_endpoint(Lid{7}), fabric.find_endpoint(Lid{4}));
  EXPECT_FALSE(fabric.find_endpoint(Lid{8}));
}

TEST(Model, LinkRates) {
  EXPECT_EQ(data_rate_gbps(*parse_link_rate("4xQDR")), 32);
  EXPECT_EQ(data_rate_gbps(*parse_link_rate("2Xxdr")), 400);
  EXPECT_EQ(to_string(*parse_link_rate("12xFDR10")), "12xFDR10");
  EXPECT_FALSE(parse_link_rate("3xQDR"));
}

TEST(Generators, EveryExampleIsConnectedManagedAndRepeatable) {
  for (const Generator& generator : generators()) {
    SCOPED_TRACE(generator.example);
    const Fabric fabric = load_fabric(std::string(generator.example));
    EXPECT_EQ(connected_parts(fabric.graph()).size(), 1U);
    EXPECT_EQ(count_contents(fabric).ethernet_hosts, count_contents(fabric).machines);
    std::set<std::vector<int>> places;
    for (const SwitchId id : fabric.graph().switches()) places.insert(fabric.node(id).coordinates);
    EXPECT_EQ(places.size(), fabric.graph().switch_count());
    EXPECT_TRUE(diff(fabric, load_fabric(std::string(generator.example))).empty());
  }
}

TEST(Generators, Shapes) {
  struct Shape {
    const char* spec;
    std::array<std::size_t, 4> switches_hosts_cables_diameter;
  };
  for (const Shape& shape :
       std::initializer_list<Shape>{{"fattree:radix=36,levels=2", {54, 648, 648, 2}},
                                    {"fattree:radix=24,levels=3", {720, 3456, 6912, 4}},
                                    {"fattree:radix=4,levels=4", {56, 32, 96, 6}},
                                    {"fattree:radix=36,taper=2", {48, 864, 432, 2}},
                                    {"fattree:radix=36,nodes=100", {9, 100, 108, 2}},
                                    {"fattree:radix=8,hosts=1", {12, 8, 32, 2}},
                                    {"torus:dims=5", {5, 5, 5, 2}},
                                    {"torus:dims=6x6x6,hosts=4", {216, 864, 648, 9}},
                                    {"torus:dims=2x1,cables=3", {2, 2, 6, 1}},
                                    {"mesh:dims=3x4x2x2", {48, 48, 116, 7}},
                                    {"hyperx:dims=12x8,hosts=7", {96, 672, 864, 2}},
                                    {"flatfly:k=4,n=4", {64, 256, 288, 3}},
                                    {"dragonfly:routers=10,hosts=5,global=5", {510, 2550, 3570, 3}},
                                    {"dragonfly:routers=4,groups=3", {12, 24, 30, 2}},
                                    {"dragonfly+:leaves=2", {20, 20, 30, 4}},
                                    {"lomonosov", {1090, 5897, 13600, 4}},
                                    {"lomonosov2", {192, 1536, 1440, 3}},
                                    {"chebyshev", {153, 625, 1350, 4}}}) {
    const Fabric fabric = load_fabric(shape.spec);
    const FabricCounts counts = count_contents(fabric);
    const std::array<std::size_t, 4> found{counts.switches, counts.hosts, counts.switch_cables,
                                           switch_distances(fabric.graph()).diameter};
    EXPECT_EQ(found, shape.switches_hosts_cables_diameter) << shape.spec;
  }
}

TEST(Generators, RailGivesThePublishedSuperPodCounts) {
  const auto levels = [](unsigned radix, unsigned nodes) {
    return summarize(load_fabric(fmt::format("rail:radix={},nodes={}", radix, nodes))).switches_by_tier;
  };
  EXPECT_THAT(levels(64, 32), ElementsAre(8, 4));
  EXPECT_THAT(levels(64, 96), ElementsAre(24, 16));
  EXPECT_THAT(levels(64, 256), ElementsAre(64, 32));
  EXPECT_THAT(levels(64, 512), ElementsAre(128, 128, 64));
  EXPECT_THAT(levels(144, 288), ElementsAre(32, 18));
  const Fabric fabric = load_fabric("rail:nodes=64");
  const auto leaf = [&](const char* host) { return fabric.peer(port_of(fabric, host, 1))->node; };
  EXPECT_EQ(leaf("node00001 HCA-3"), leaf("node00032 HCA-3"));
  EXPECT_NE(leaf("node00001 HCA-3"), leaf("node00001 HCA-4"));
  EXPECT_NE(leaf("node00001 HCA-3"), leaf("node00033 HCA-3"));
}

TEST(Generators, SlimFlyHasDiameterTwoOverEveryKindOfField) {
  for (const auto& [q, degree] :
       {std::pair(3U, 5U), {4, 6}, {5, 7}, {7, 11}, {8, 12}, {9, 13}, {11, 17}, {16, 24}, {27, 41}}) {
    const Fabric fabric = load_fabric(fmt::format("slimfly:q={},hosts=0", q));
    EXPECT_EQ(switch_distances(fabric.graph()).diameter, 2U) << q;
    EXPECT_EQ(count_contents(fabric).switch_cables, q * q * degree) << q;
    EXPECT_EQ(count_contents(fabric).free_switch_ports, 0U) << q;
  }
}

RC_GTEST_PROP(Generators, RandomGraphsAreRegularSimpleAndConnected, (std::uint64_t seed)) {
  const unsigned switches = 2 * *rc::gen::inRange(2U, 20U);
  const unsigned degree = *rc::gen::inRange(2U, switches);
  const Fabric fabric =
      load_fabric(fmt::format("random:switches={},degree={},seed={}", switches, degree, seed));
  for (const SwitchId id : fabric.graph().switches())
    RC_ASSERT(fabric.graph().channels_from(id).size() == degree);
  for (const Cable& cable : fabric.cables()) RC_ASSERT(cable.a.node != cable.b.node);
  RC_ASSERT(count_contents(fabric).parallel_cables == 0U);
  RC_ASSERT(connected_parts(fabric.graph()).size() == 1U);
}

TEST(Generators, RandomGraphsAreMixed) {
  const Fabric fabric = load_fabric("random:switches=500,degree=8");
  EXPECT_LE(switch_distances(fabric.graph()).diameter, 5U);
  EXPECT_GT(diff(fabric, load_fabric("random:switches=500,degree=8,seed=2")).cabling_differences(), 1000U);
}

RC_GTEST_PROP(Generators, PartlyFilledTreesFitTheirSwitches, ()) {
  const unsigned radix = 2 * *rc::gen::inRange(1U, 5U);
  const unsigned levels = *rc::gen::inRange(2U, 5U);
  unsigned capacity = radix;
  for (unsigned level = 1; level < levels; ++level) capacity *= radix / 2;
  const unsigned nodes = *rc::gen::inRange(1U, capacity + 1);
  const FabricSummary summary =
      summarize(load_fabric(fmt::format("fattree:radix={},levels={},nodes={}", radix, levels, nodes)));
  RC_ASSERT(summary.counts.hosts == nodes);
  RC_ASSERT(summary.switches_by_ports.at(radix) == summary.counts.switches);
  RC_ASSERT(summary.switches_by_tier.size() == levels);
  RC_ASSERT(summary.parts == 1U);
}

TEST(Specs, BadOnesAreRefusedWithTheCause) {
  for (const auto& bad : std::initializer_list<std::pair<const char*, const char*>>{
           {"fatree:radix=4", "'fatree' is neither a file nor one of the generators fattree,"},
           {"fattree:radx=4", "unknown key 'radx'; did you mean 'radix'?"},
           {"lomonosov:radix=4", "choose from rate, lmc"},
           {"fattree:radix", "not of the form key=value"},
           {"fattree:radix=4,radix=6", "given twice"},
           {"fattree:radix=5", "radix is '5', but must be even"},
           {"fattree:radix=-4", "from 2 to 254"},
           {"fattree:levels=5", "from 2 to 4"},
           {"fattree:taper=nan", "taper is 'nan'"},
           {"fattree:hosts=500", "nodes= counts all"},
           {"fattree:nodes=649", "from 1 to 648"},
           {"fattree:radix=254,levels=4", "limit of 49151 unicast LIDs"},
           {"fattree:lmc=7", "needs 82998 LIDs; the limit is 49151"},
           {"fattree:rate=ZDR", "SDR to XDR"},
           {"rail:radix=2,nodes=9", "limit of 4 levels"},
           {"torus", "dims must be given"},
           {"torus:dims=4x0", "dims is '4x0'"},
           {"torus:dims=4000000000x4000000000x4000000000", "limit of 49151"},
           {"torus:dims=9999x9999x9999", "limit of 49151 unicast LIDs"},
           {"torus:dims=24576", "limit of 49151 unicast LIDs"},
           {"mesh:dims=2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2,hosts=0", "limit of 49151 unicast LIDs"},
           {"mesh:dims=3x3,cables=254", "the limit is 254"},
           {"rail:radix=254,rails=64,nodes=49151", "limit of 49151 unicast LIDs"},
           {"dragonfly:routers=254,global=254,hosts=254", "limit of 49151 unicast LIDs"},
           {"random:switches=49151,degree=254", "limit of 49151 unicast LIDs"},
           {"random:switches=99999999999,degree=2", "from 3 to 49151"},
           {"lomonosov2:racks=20", "from 1 to 19"},
           {"chebyshev:lmc=7", "the limit is 49151"},
           {"torus:dims=5,keep_connected=maybe", "must be yes or no"},
           {"torus:dims=5,fail_links=2,keep_connected=True", "leave it connected"},
           {"hyperx:dims=300", "needs 300 ports; the limit is 254"},
           {"flatfly:k=200,n=16", "limit of 49151"},
           {"dragonfly:routers=4,groups=10", "from 1 to 9"},
           {"dragonfly+:leaves=100", "limit of 49151"},
           {"slimfly:q=6", "a prime power"},
           {"slimfly:q=251", "limit of 49151"},
           {"random:switches=5,degree=3", "even when"},
           {"torus:dims=5,fail_links=6", "from 0 to 5, or a share"},
           {"torus:dims=5,fail_links=101%", "or a share"},
           {"torus:dims=5,fail_switches=100%", "at most 4 can"},
           {"torus:dims=5,fail_links=2,keep_connected=yes", "leave it connected; at most 1 can"}}) {
    EXPECT_INPUT_ERROR(load_fabric(bad.first), bad.second) << bad.first;
  }
}

TEST(Specs, SetRateAndLmc) {
  const FabricSummary summary = summarize(load_fabric("torus:dims=3,hosts=2,rate=2xHDR,lmc=2"));
  EXPECT_THAT(summary.cables_by_rate, ElementsAre(std::pair(LinkRate{LinkWidth::X2, LinkSpeed::Hdr}, 9U)));
  EXPECT_EQ(summary.counts.lids, 3 + 6 * 4U);
  EXPECT_EQ(to_string(load_fabric("torus:dims=3,rate=ndr").cables().front().rate), "4xNDR");
}

TEST(Failures, TakeWhatIsAskedAndChangeNothingElse) {
  const Fabric whole = load_fabric("torus:dims=5x5,hosts=2");
  const FabricDiff links = diff(whole, load_fabric("torus:dims=5x5,hosts=2,fail_links=10%"));
  EXPECT_EQ(links.missing_cables.size(), 5U);
  EXPECT_EQ(links.cabling_differences(), 5U);
  const Fabric damaged = load_fabric("torus:dims=5x5,hosts=2,fail_switches=1");
  EXPECT_EQ(diff(whole, damaged).missing_nodes.size(), 3U);
  EXPECT_EQ(diff(whole, damaged).missing_cables.size(), 6U);
  EXPECT_TRUE(diff(whole, damaged).changed_lids.empty());
  EXPECT_EQ(damaged.ethernet(), whole.ethernet());
  EXPECT_FALSE(
      diff(with_failures(whole, {.links = 5, .seed = 1}), with_failures(whole, {.links = 5, .seed = 2}))
          .empty());
}

RC_GTEST_PROP(Failures, ASwitchIsPassedOverExactlyIfItsLossSplitsTheFabric, (std::uint32_t seed)) {
  const Fabric fabric =
      load_fabric(fmt::format("mesh:dims=5x4,fail_links=9,keep_connected=yes,seed={}", seed));
  const Fabric any = with_failures(fabric, {.switches = 1, .seed = seed});
  const Fabric kept = with_failures(fabric, {.switches = 1, .seed = seed, .keep_connected = true});
  RC_ASSERT(diff(any, kept).empty() == (connected_parts(any.graph()).size() == 1));
  RC_ASSERT(
      connected_parts(with_failures(fabric, {.switches = 3, .seed = seed, .keep_connected = true}).graph())
          .size() == 1U);
}

TEST(Failures, AnAdapterStaysWhileItHasACable) {
  const Fabric fabric(odd_draft());
  const FabricCounts counts = count_contents(without(fabric, {node_called(fabric, "right")}, {}));
  EXPECT_EQ(counts.hosts, 1U);
  EXPECT_EQ(counts.aggregation_nodes, 0U);
}

RC_GTEST_PROP(Failures, AreNestedKeepConnectedAndIgnoreFileOrder, (std::uint64_t seed)) {
  static const Fabric whole = load_fabric("mesh:dims=4x4");
  const std::size_t links = *rc::gen::inRange(1U, 10U);
  const Fabric more = with_failures(whole, {links, 0, seed, true});
  RC_ASSERT(connected_parts(more.graph()).size() == 1U);
  RC_ASSERT(connected_parts(with_failures(whole, {0, links, seed, true}).graph()).size() == 1U);
  RC_ASSERT(diff(with_failures(whole, {links - 1, 0, seed, true}), more).cabling_differences() == 1U);
  FabricDraft reversed = whole.draft();
  std::ranges::reverse(reversed.cables);
  RC_ASSERT(diff(more, with_failures(Fabric(reversed), {links, 0, seed, true})).empty());
}

RC_GTEST_PROP(Summary, BridgesAreTheCablesWhoseLossSplits, (std::uint64_t seed)) {
  static const Fabric whole = load_fabric("torus:dims=2x6,hosts=0");
  const Fabric fabric = with_failures(whole, {*rc::gen::inRange(0U, 24U), 0, seed});
  std::size_t splitting = 0;
  for (const CableId id : fabric.cables().ids()) {
    splitting +=
        connected_parts(without(fabric, {}, {id}).graph()).size() - connected_parts(fabric.graph()).size();
  }
  RC_ASSERT(bridge_channels(fabric.graph()).size() == splitting);
}

TEST(Summary, Structure) {
  EXPECT_DOUBLE_EQ(summarize(load_fabric("mesh:dims=200")).distances.mean, 201.0 / 3);
  EXPECT_EQ(summarize(load_fabric("fattree:radix=12,taper=3")).oversubscription, 3);
  EXPECT_TRUE(summarize(load_fabric("fattree:radix=8,levels=3")).anomalies.empty());
}

TEST(Summary, NamesEachAnomaly) {
  FabricDraft draft = load_fabric("fattree:radix=8").draft();
  draft.cables.back().rate = {LinkWidth::X1, LinkSpeed::Sdr};
  draft.cables.erase(draft.cables.end() - 2);
  const NodeId island = draft.add_node(NodeKind::Switch, Guid{0x10}, "twin", 4);
  const NodeId islet = draft.add_node(NodeKind::Switch, Guid{0x20}, "twin", 4);
  const NodeId a = draft.add_node(NodeKind::Adapter, Guid{0x30}, "a", 1);
  const NodeId b = draft.add_node(NodeKind::Adapter, Guid{0x40}, "b", 1);
  draft.add_node(NodeKind::Adapter, Guid{0x50}, "alone", 1);
  draft.nodes[b].ports.back().guid = Guid{0x31};
  draft.cables.push_back({{island, PortNumber{1}}, {islet, PortNumber{1}}});
  draft.cables.push_back({{island, PortNumber{2}}, {island, PortNumber{3}}});
  draft.cables.push_back({{a, PortNumber{1}}, {b, PortNumber{1}}});
  assign_missing_lids(draft);
  std::vector<std::string> found;
  for (const Anomaly& anomaly : find_anomalies(Fabric(draft))) {
    found.push_back(fmt::format("{} {} {}", anomaly.kind, anomaly.cases.size(), anomaly.cases.front()));
  }
  EXPECT_THAT(
      found, ElementsAre(HasSubstr("split 1 \"twin\""), HasSubstr("duplicate_port_guid 1 0x0000000000000031"),
                         HasSubstr("slow_cable 1 \"leaf0008\""), HasSubstr("single_cable 1 \"twin\""),
                         HasSubstr("few_switch_cables 2 \"leaf0008\""), HasSubstr("loopback_cable 1"),
                         HasSubstr("adapter_cable 1"), HasSubstr("uncabled_node 1 \"alone\""),
                         HasSubstr("shared_description 1 \"twin\" on 2")));
}

}  // namespace
}  // namespace weft::test
