// Routes and counters on cables, and layouts.

#include <cmath>
#include <set>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "report/fabric_view.hpp"
#include "report/layout/layout.hpp"
#include "support/error.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/helpers/paths.hpp"
#include "topologies/generator.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

ByDirection<std::uint64_t> routes_by_tracing(const Fabric& fabric, const Routing& routing) {
  const auto& endpoints = fabric.graph().endpoints();
  ByDirection<std::uint64_t> routes(directions(fabric).size());
  for (const EndpointId from : endpoints.ids()) {
    for (const EndpointId to : endpoints.ids()) {
      if (from == to || !endpoints[from].is_host() || !endpoints[to].is_host()) continue;
      for (const Lid lid : endpoints[to].lids()) {
        const RouteTrace trace = trace_route(fabric, routing, {from, lid});
        if (trace.end != RouteEnd::Delivered) continue;
        for (const Hop& hop : trace.hops) ++routes[direction_from(fabric, {hop.node, hop.out}).value()];
      }
    }
  }
  return routes;
}

TEST(CableRoutes, EqualThoseTracedOneByOneEvenInDamagedTables) {
  EXPECT_TRUE(rc::check([] {
    const Fabric fabric = load_fabric(fmt::format("random:switches=6,degree=3,hosts=2,seed={},lmc={}",
                                                  *rc::gen::inRange(1, 99), *rc::gen::inRange(0, 2)));
    const SwitchGraph& graph = fabric.graph();
    Routing routing = route(fabric, find_engine("minhop"));
    for (int faults = *rc::gen::inRange(0, 8); faults > 0; --faults) {
      routing.tables.set_port(graph.switches()[*rc::gen::inRange(0, 6)],
                              graph.endpoints().at(*rc::gen::inRange(0, 18)).address.lid,
                              static_cast<PortNumber>(*rc::gen::inRange(0, 7)));
    }
    const CableRoutes counts = count_cable_routes(fabric, routing.tables, verify(fabric, routing, {1, 0}));
    RC_ASSERT(counts.routes == routes_by_tracing(fabric, routing));
  }));
}

/// One switch, 0xa1, with a host on each of ports 1 and 2, and nothing on port 3.
Fabric small_fabric() {
  FabricDraft draft;
  const NodeId hub = draft.add_node(NodeKind::Switch, Guid{0xa1}, "hub", 3);
  for (const std::uint8_t port : {1, 2}) {
    const NodeId host = draft.add_node(NodeKind::Adapter, Guid{0xb00U + 16U * port}, "host", 1);
    draft.cables.push_back({{hub, PortNumber{port}}, {host, PortNumber{1}}});
  }
  assign_missing_lids(draft);
  return Fabric(std::move(draft));
}

Counters counters(const std::string& text, const CounterColumns& columns = {}) {
  return read_counters({"c.csv", text}, small_fabric(), columns);
}

/// The first metric out of the switch's port 1.
double first_value(const std::string& text, const CounterColumns& columns = {}) {
  return counters(text, columns).metrics.at(0).values.at(0).value_or(-1);
}

TEST(Counters, JoinByNodeOrPortGuidAndCountTheRest) {
  const Counters read = counters(
      "Node,GUID,LID,Port,PortXmitData,SymbolErrors,port_rcv_data_bytes\n"
      "hub,0xa1,1,1,10,3,10\nhost,0xb10,2,1,20,N/A,\nhost,0xb21,3,1,30,0,\n"
      "hub,0xa1,1,3,1,1,1\nhub,0xa1,1,ALL,1,1,1\n\"MF0;gone\",0xdead,9,1,1,1,1\n");
  ASSERT_EQ(read.metrics.size(), 3U);
  EXPECT_THAT(read.metrics[0].values, ElementsAre(40, 80, std::nullopt, 120));
  EXPECT_THAT(read.metrics[1].values, ElementsAre(3, std::nullopt, std::nullopt, 0));
  EXPECT_EQ(read.metrics[2].values.at(0), 10);
  EXPECT_EQ(read.metrics[0].unit, "B");
  EXPECT_TRUE(read.metrics[1].counts_errors());
  EXPECT_EQ(read.join.unmatched(), 3U);
  EXPECT_THAT(read.join.unknown_guids, ElementsAre("line 7: 0xdead"));
  EXPECT_THAT(read.join.uncabled_ports, ElementsAre(HasSubstr("port 3")));
}

TEST(Counters, ColumnsGoByHeadingOrNumber) {
  EXPECT_EQ(first_value("a1,1,1000,7\n", {.metrics = {"PortRcvData=4"}}), 28);
  EXPECT_EQ(first_value("1,5,0xa1\n", {.guid = "3", .port = "1"}), 5);
  EXPECT_EQ(first_value("p,wait,id\n1,5,0xa1\n", {.guid = "3", .port = "1", .metrics = {"Wait"}}), 5);
  EXPECT_EQ(first_value("p,wait,id\n1,5,0xa1\n", {.guid = "ID", .port = "p"}), 5);
  EXPECT_EQ(first_value("0xa1,1,50,10\n0xa1,1,70,20\n", {.time = "4"}), 2);
}

TEST(Counters, SpreadsheetFormsReadTheSame) {
  for (const char* text : {
           "guid;port;wait\r\n0xA1;1;1.234,5\r\n",
           "Port counters\n\nguid\tport\twait\n00000000000000a1\t1.0\t1,234.5\n\t\t\n",
           "\"GUID\",\"Port\",\"Wait\"\n\"0000:0000:0000:00a1\",\"1\",\"1,234.5\"\nTotal,,1234.5\n",
           "guid,port,wait\n161,1,1.2345E+03\nguid,port,wait\n161,1,1234.5\n",
       }) {
    EXPECT_EQ(first_value(text), 1234.5) << text;
  }
}

TEST(Counters, TimeStampsGiveRates) {
  for (const auto& [first, second] :
       std::vector<std::pair<std::string, std::string>>{{"0", "120"},
                                                        {"1700000000000", "1700000120000"},
                                                        {"1700000000000000000", "1700000120000000000"},
                                                        {"2025-01-31T23:59:00Z", "2025-02-01T01:01:00+01:00"},
                                                        {"31.01.2025 23:59", "01.02.2025 00:01"},
                                                        {"1/31/2025 11:59:00 PM", "2/1/2025 12:01:00 AM"},
                                                        {"1/2/25 10:00", "1/2/25 10:02"}}) {
    EXPECT_EQ(
        first_value(fmt::format("time,guid,port,XmtData\n{},0xa1,1,700\n{},0xa1,1,100\n", second, first)), 20)
        << first;
  }
}

TEST(Counters, RatesLeaveOutResetsAndFullCounters) {
  const Counters read = counters(
      "guid,port,time,wait\n0xa1,1,0,100\n0xa1,1,10,150\n0xa1,1,20,5\n0xa1,1,30,55\n0xa1,1,40,4294967295\n"
      "0xa1,2,0,9\n");
  EXPECT_THAT(read.metrics.at(0).values, ElementsAre(5, std::nullopt, std::nullopt, std::nullopt));
  EXPECT_EQ(read.metrics[0].unit, "/s");
  EXPECT_EQ(read.join.skipped_intervals, 2U);
  EXPECT_EQ(read.join.lone_samples, 1U);
}

TEST(Counters, WhatCannotBeReadIsNamed) {
  for (const auto& [rows, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "no rows"},
           {"0xee,1,0,5\n", "1 of 1 rows match no cable"},
           {"2.02E+15,1,0,5\n", "c.csv:2: expected a GUID, found '2.02E+15'; a spreadsheet"},
           {"0xa1,1.5,0,5\n", "c.csv:2: expected a port number, found '1.5'"},
           {"0xa1,1,0,5\n0xa1,2,0,#REF!\n", "c.csv:3: wait: expected a number, found '#REF!'"},
           {"0xa1,1,0,5\n0xa1,1,0,6\n", "c.csv:3: line 2 has another wait"},
           {"0xa1,1,0,1,500\n", "5 cells under 4 headings"},
           {"0xa1,1,1/2/2025,5\n0xa1,1,2/2/2025,6\n", "day or the month first"},
           {"0xa1,1,45700.5,5\n", "count of days"},
           {"0xa1,1,2025-02-30,5\n", "is no date"}}) {
    const std::string text = "guid,port,time,wait\n" + rows;
    EXPECT_INPUT_ERROR(counters(text), message);
  }
  EXPECT_INPUT_ERROR(counters("guid,port,wait\n0xa1,1,5\n", {.metrics = {"wiat"}}), "has no column 'wiat'");
  EXPECT_INPUT_ERROR(counters("a,b\nc,d\n"), "--guid-column");
}

/// As a scan would give it.
Fabric captured(const std::string& spec) {
  FabricDraft draft = load_fabric(spec).draft();
  draft.family.clear();
  for (Node& node : draft.nodes) node.coordinates.clear();
  return Fabric(std::move(draft));
}

double closest_pair(const Places& places) {
  double closest = INFINITY;
  for (const Point& a : places) {
    for (const Point* b = &a + 1; b != places.data() + places.size(); ++b) {
      const double distance = std::hypot(a.x - b->x, a.y - b->y);
      if (!std::isfinite(distance)) return 0;
      closest = std::min(closest, distance);
    }
  }
  return closest;
}

TEST(Layout, SuitsTheFabricWithOrWithoutCoordinates) {
  for (const auto& [spec, shape] : std::vector<std::pair<std::string, Shape>>{
           {"fattree:radix=8,levels=3", Shape::Tiers},
           {"fattree:radix=8,levels=3,fail_links=9", Shape::Tiers},
           {"torus:dims=5", Shape::Grid},
           {"torus:dims=5x6x3", Shape::Grid},
           {"torus:dims=4x4x4", Shape::Grid},
           {"mesh:dims=3x4", Shape::Grid},
           {"hyperx:dims=7", Shape::Grid},
           {"dragonfly:routers=6,fail_links=3%", Shape::Groups},
           {"hyperx:dims=5x4", Shape::Grid},
           {"dragonfly:routers=6", Shape::Groups},
           {"dragonfly+:leaves=3", Shape::Groups},
           {"random:switches=80,degree=4", Shape::Spectral},
           {"random:switches=30,degree=3,fail_links=25", Shape::Spectral}}) {
    for (const Fabric& fabric : {load_fabric(spec), captured(spec)}) {
      const Layout layout = lay_out(fabric);
      EXPECT_EQ(to_string(layout.structure.shape), to_string(shape)) << spec;
      EXPECT_GT(closest_pair(layout.places), 0.4) << spec;
    }
  }
}

TEST(Layout, GivesEachSwitchOfEveryGeneratorAPlaceOfItsOwn) {
  for (const Generator& generator : generators())
    EXPECT_GT(closest_pair(lay_out(load_fabric(std::string(generator.example))).places), 0.4)
        << generator.name;
}

/// The switches in each tier, once the hosts of the first few leaves are off and no name tells anything.
std::vector<unsigned> tier_sizes(const std::string& spec, unsigned emptied_leaves) {
  const Fabric whole = load_fabric(spec);
  FabricDraft draft = whole.draft();
  std::erase_if(draft.cables, [&](const Cable& cable) {
    return !whole.node(cable.a.node).is_switch() &&
           whole.node(cable.b.node).description <= fmt::format("leaf{:04}", emptied_leaves);
  });
  for (Node& node : draft.nodes) node.description = "unnamed";
  std::vector<unsigned> sizes;
  for (const unsigned tier : switch_tiers(Fabric(draft))) {
    sizes.resize(std::max<std::size_t>(sizes.size(), tier + 1));
    ++sizes[tier];
  }
  return sizes;
}

TEST(Tiers, ALeafOrAPodWhoseHostsAreOffKeepsItsPlace) {
  EXPECT_THAT(tier_sizes("fattree:radix=8", 1), ElementsAre(8, 4));
  for (const unsigned emptied : {0, 1, 4, 9})
    EXPECT_THAT(tier_sizes("fattree:radix=8,levels=3", emptied), ElementsAre(32, 32, 16)) << emptied;
  EXPECT_THAT(tier_sizes("fattree:radix=4,levels=4", 4), ElementsAre(16, 16, 16, 8));
}

TEST(Tiers, ASpineWithAServiceHostStaysASpine) {
  FabricDraft draft;
  const NodeId spine = draft.add_node(NodeKind::Switch, Guid{1}, "a", 8);
  const auto add_hosts = [&](NodeId at, std::uint8_t count) {
    for (std::uint8_t port = 1; port <= count; ++port) {
      const NodeId host = draft.add_node(NodeKind::Adapter, Guid{16 * draft.nodes.size()}, "host", 1);
      draft.cables.push_back({{at, PortNumber{port}}, {host, PortNumber{1}}});
    }
  };
  add_hosts(spine, 1);
  for (const std::uint8_t port : {2, 3}) {
    const NodeId leaf = draft.add_node(NodeKind::Switch, Guid{port}, "b", 8);
    draft.cables.push_back({{spine, PortNumber{port}}, {leaf, PortNumber{8}}});
    add_hosts(leaf, 6);
  }
  assign_missing_lids(draft);
  EXPECT_THAT(switch_tiers(Fabric(draft)), ElementsAre(1, 0, 0));
}

TEST(Tiers, SeleneHasThree) {
  CAPTURE_OR_SKIP(selene, "ib/selene-compute.txt");
  const auto tiers = switch_tiers(load_fabric(selene));
  EXPECT_EQ(std::ranges::max(tiers), 2U);
  EXPECT_EQ(std::ranges::count(tiers, 2U), 140);
}

/// Whether it is drawn as a grid of these sizes, in which no more than `strays` cables change two
/// coordinates.
bool is_drawn_as_grid(const Fabric& fabric, const std::vector<int>& sizes, std::size_t strays = 0) {
  const Structure found = find_structure(fabric);
  if (found.shape != Shape::Grid || grid_sizes(found.coordinates) != sizes) return false;
  std::size_t slanted = 0;
  for (const Channel& channel : fabric.graph().channels()) {
    int changes = 0;
    for (std::size_t d = 0; d < sizes.size(); ++d)
      changes += found.coordinates[channel.from][d] == found.coordinates[channel.to][d] ? 0 : 1;
    slanted += changes == 1 ? 0 : 1;
  }
  return slanted <= 2 * strays;
}

TEST(Layout, FindsAGridThatLacksCablesAndSwitches) {
  for (const auto& [spec, sizes] :
       std::vector<std::pair<std::string, std::vector<int>>>{{"torus:dims=8x10", {10, 8}},
                                                             {"torus:dims=6x5x7", {7, 6, 5}},
                                                             {"torus:dims=4x4x4", {4, 4, 4}},
                                                             {"torus:dims=3x8x2", {8, 3, 2}},
                                                             {"mesh:dims=9x7", {9, 7}},
                                                             {"mesh:dims=5x4x3", {5, 4, 3}},
                                                             {"hyperx:dims=12x8", {12, 8}},
                                                             {"hyperx:dims=4x3x5", {5, 4, 3}}}) {
    for (int seed = 1; seed <= 6; ++seed) {
      const std::string damaged =
          fmt::format("{},fail_links=3%,fail_switches={},seed={}", spec, seed % 2, seed);
      EXPECT_TRUE(is_drawn_as_grid(captured(damaged), sizes)) << damaged;
    }
  }
}

TEST(Layout, FindsAGridWithTwoCablesSwapped) {
  for (const std::string family : {"torus", "hyperx"}) {
    for (std::size_t first = 0; first < 40; first += 3) {
      const Fabric whole = captured(family + ":dims=8x7");
      FabricDraft draft = whole.draft();
      std::vector<Cable*> inner;
      for (Cable& cable : draft.cables) {
        if (whole.node(cable.a.node).is_switch() && whole.node(cable.b.node).is_switch())
          inner.push_back(&cable);
      }
      std::swap(inner[first]->b, inner[inner.size() - 1 - first / 2]->b);
      EXPECT_TRUE(is_drawn_as_grid(Fabric(draft), {8, 7}, 2)) << family << first;
    }
  }
}

TEST(Layout, KeepsPodsAndPlanesTogetherWhenCablesFail) {
  const Layout layout = lay_out(captured("fattree:radix=12,levels=3,fail_links=3%"));
  EXPECT_EQ(std::set(layout.clusters.begin(), layout.clusters.end()).size(), 12U + 12U + 6U);
}

TEST(Layout, TellsTheCablesThatWrapAround) {
  const auto wrapping = [](const std::string& spec) {
    const Fabric fabric = captured(spec);
    const Layout layout = lay_out(fabric);
    return std::ranges::count_if(fabric.graph().channels(), [&](const Channel& channel) {
      return layout.wraps_around(channel.from, channel.to);
    });
  };
  EXPECT_EQ(wrapping("torus:dims=6x5"), 2 * 11);
  for (const char* spec : {"mesh:dims=6x5", "hyperx:dims=6x5", "torus:dims=6"})
    EXPECT_EQ(wrapping(spec), 0) << spec;
}

TEST(Layout, SpectralPlacesKeepNeighboursClose) {
  const Fabric fabric = load_fabric("mesh:dims=12x12");
  const Places places = spectral_places(fabric.graph());
  double length = 0;
  for (const Channel& channel : fabric.graph().channels())
    length += std::hypot(places[channel.from].x - places[channel.to].x,
                         places[channel.from].y - places[channel.to].y);
  EXPECT_LT(length / fabric.graph().channels().size(), 2.5);  // about 11 for random places
}

}  // namespace
}  // namespace weft::test
