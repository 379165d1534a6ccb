// The generators, and the specs that name them.

#include <set>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/helpers/expect_error.hpp"
#include "tests/topologies/helpers.hpp"
#include "topologies/builder.hpp"
#include "topologies/compare/diff.hpp"
#include "topologies/generator.hpp"
#include "topologies/graph/summary.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;

TEST(Generators, EveryExampleIsConnectedManagedAndRepeatable) {
  for (const generators::Generator& generator : generators::generators()) {
    SCOPED_TRACE(generator.example);
    const Fabric fabric = load_fabric(std::string(generator.example));
    EXPECT_EQ(graphs::connected_parts(fabric.graph()).size(), 1U);
    EXPECT_EQ(graphs::count_contents(fabric).ethernet_hosts, graphs::count_contents(fabric).machines);
    std::set<std::vector<int>> places;
    for (const SwitchId id : fabric.graph().switches()) places.insert(fabric.node(id).coordinates);
    EXPECT_EQ(places.size(), fabric.graph().switch_count());
    EXPECT_TRUE(compare::diff(fabric, load_fabric(std::string(generator.example))).empty());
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
    const graphs::FabricCounts counts = graphs::count_contents(fabric);
    const std::array<std::size_t, 4> found{counts.switches, counts.hosts, counts.switch_cables,
                                           graphs::switch_distances(fabric.graph()).diameter};
    EXPECT_EQ(found, shape.switches_hosts_cables_diameter) << shape.spec;
  }
}

TEST(Generators, RailGivesThePublishedSuperPodCounts) {
  const auto levels = [](unsigned radix, unsigned nodes) {
    return graphs::summarize(load_fabric(fmt::format("rail:radix={},nodes={}", radix, nodes)))
        .switches_by_tier;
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
    EXPECT_EQ(graphs::switch_distances(fabric.graph()).diameter, 2U) << q;
    EXPECT_EQ(graphs::count_contents(fabric).switch_cables, q * q * degree) << q;
    EXPECT_EQ(graphs::count_contents(fabric).free_switch_ports, 0U) << q;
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
  RC_ASSERT(graphs::count_contents(fabric).parallel_cables == 0U);
  RC_ASSERT(graphs::connected_parts(fabric.graph()).size() == 1U);
}

TEST(Generators, RandomGraphsAreMixed) {
  const Fabric fabric = load_fabric("random:switches=500,degree=8");
  EXPECT_LE(graphs::switch_distances(fabric.graph()).diameter, 5U);
  EXPECT_GT(compare::diff(fabric, load_fabric("random:switches=500,degree=8,seed=2")).cabling_differences(),
            1000U);
}

RC_GTEST_PROP(Generators, PartlyFilledTreesFitTheirSwitches, ()) {
  const unsigned radix = 2 * *rc::gen::inRange(1U, 5U);
  const unsigned levels = *rc::gen::inRange(2U, 5U);
  unsigned capacity = radix;
  for (unsigned level = 1; level < levels; ++level) capacity *= radix / 2;
  const unsigned nodes = *rc::gen::inRange(1U, capacity + 1);
  const graphs::FabricSummary summary = graphs::summarize(
      load_fabric(fmt::format("fattree:radix={},levels={},nodes={}", radix, levels, nodes)));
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
  const graphs::FabricSummary summary =
      graphs::summarize(load_fabric("torus:dims=3,hosts=2,rate=2xHDR,lmc=2"));
  EXPECT_THAT(summary.cables_by_rate, ElementsAre(std::pair(LinkRate{LinkWidth::X2, LinkSpeed::Hdr}, 9U)));
  EXPECT_EQ(summary.counts.lids, 3 + 6 * 4U);
  EXPECT_EQ(to_string(load_fabric("torus:dims=3,rate=ndr").cables().front().rate), "4xNDR");
}

}  // namespace
}  // namespace weft::test
