// Reading a routing back by packets, from an emulator whose own manager programmed it.

#include "discovery/ib/routing_reader.hpp"

#include <gmock/gmock.h>

#include "routing/repair/rerouting.hpp"
#include "sim/ib/local_transport.hpp"
#include "sim/ib/node_agent.hpp"
#include "support/error.hpp"
#include "topologies/load.hpp"
#include "wire/ib/table_blocks.hpp"

namespace weft::ib {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// Generated fabrics have their nodes in GUID order, as discovery gives them, and their switches first.
struct Served {
  explicit Served(const char* spec, const std::string& engine = "weave")
      : emulator(load_fabric(spec), {.engine = engine}) {}

  RoutingInForce read() { return read_routing(transport, found); }
  Device& device(unsigned number) { return emulator.subnet().device(NodeId{number}); }

  Emulator emulator;
  LocalTransport transport{emulator, emulator.default_port()};
  Discovery found = discover_by_sweep(transport);
};

void expect_same(const Fabric& fabric, Routing routed, const Routing& read) {
  EXPECT_TRUE(read.tables == routed.tables);
  EXPECT_EQ(read.multicast, routed.multicast);
  routed.lanes.fold(fabric, 8);
  for (const NodeId node : fabric.nodes().ids()) {
    for_each_port_pair(fabric, node, [&](PortNumber in, PortNumber out) {
      EXPECT_EQ(read.lanes.table(node, in, out), routed.lanes.table(node, in, out));
    });
  }
}

TEST(RoutingReader, FindsWhatTheEngineGave) {
  for (const char* engine : {"weave", "dor", "dfsssp", "updn"}) {
    SCOPED_TRACE(engine);
    Served torus("torus:dims=5x2,hosts=17,lmc=1", engine);  // its MFTs have two blocks of ports
    const RoutingInForce read = torus.read();
    const Fabric& fabric = torus.emulator.subnet().design();
    expect_same(fabric, route(fabric, find_engine(engine)), read.routing);
    EXPECT_EQ(read.unknown.count().all, 0);
  }
}

TEST(RoutingReader, FindsTheRepairedRoutingAfterALinkFailed) {
  Served ring("torus:dims=5,hosts=1");
  const Engine& weave = find_engine("weave");
  const RoutedFabric whole{ring.found.fabric, route(ring.found.fabric, weave)};
  ring.emulator.inject("down:port=sw-2/2");
  ring.found = discover_by_sweep(ring.transport);
  const Routing repaired = reroute(whole, ring.found.fabric, weave, {}).routing;
  expect_same(ring.found.fabric, repaired, ring.read().routing);
}

TEST(RoutingReader, APortWithOneLaneOrNoMappingIsNotAskedAndHasEveryLevelOnLane0) {
  Served pair("mesh:dims=2,hosts=1", "minhop");
  const std::uint64_t all = pair.read().requests.sent;
  put(pair.device(0).ports[PortNumber{2}].info, port_info::vl_cap, 1);
  put(pair.device(3).ports[PortNumber{1}].info, port_info::has_sl_mapping, false);
  const RoutingInForce read = pair.read();
  EXPECT_EQ(read.requests.sent, all - 3 - 1);
  EXPECT_THAT(read.routing.lanes.table(NodeId{0}, PortNumber{1}, PortNumber{2}), Each(VirtualLane{0}));
  EXPECT_THAT(read.routing.lanes.table(NodeId{3}, management_port, PortNumber{1}), Each(VirtualLane{0}));
  EXPECT_EQ(read.routing.lanes.lane(NodeId{0}, PortNumber{2}, PortNumber{1}, ServiceLevel{5}),
            VirtualLane{5});
}

TEST(RoutingReader, ALaneThatThePortDoesNotOperateDrops) {
  Served pair("mesh:dims=2,hosts=1", "minhop");
  put(pair.device(0).ports[PortNumber{2}].info, port_info::operational_vls, 2);
  const LaneTable table = pair.read().routing.lanes.table(NodeId{0}, PortNumber{1}, PortNumber{2});
  EXPECT_THAT(std::vector(table.begin(), table.begin() + 3),
              ElementsAre(VirtualLane{0}, VirtualLane{1}, drop_lane));
}

TEST(RoutingReader, TakesGroupsUpToTheSwitchsTopOrElseItsCapacity) {
  Served pair("mesh:dims=2,hosts=1", "minhop");
  const Lid last{0xC3FF};
  Access access{pair.emulator.subnet(),
                {NodeId{1}, management_port},
                MulticastBlock::holding(last, management_port).modifier(),
                true};
  put(access.block, MulticastBlock::bit(last, management_port), true);
  ASSERT_EQ(access_attribute(Attribute::MulticastForwardingTable, access), Status::Ok);
  put(pair.device(1).switch_info, switch_info::multicast_top, raw(last) - 1);
  EXPECT_THAT(pair.read().routing.multicast, IsEmpty());
  put(pair.device(1).switch_info, switch_info::multicast_top, 0);
  EXPECT_THAT(pair.read().routing.multicast,
              ElementsAre(MulticastGroup{last, {{SwitchId{1}, management_port}}}));
}

TEST(RoutingReader, ReadsAHostThatTheTablesLoseAndReportsItsPathsAsMissing) {
  Served pair("mesh:dims=2,hosts=1", "minhop");
  const Fabric& fabric = pair.found.fabric;
  const Lid lost = fabric.node(NodeId{3}).address(PortNumber{1}).lid;
  pair.device(0).forwarding[raw(lost)] = no_route;
  const RoutingInForce read = pair.read();
  EXPECT_EQ(read.unknown.count().all, 2);  // from the first switch and its host
  EXPECT_EQ(read.unknown.count().between_hosts, 1);
  EXPECT_THAT(read.unknown.destinations(EndpointId{0}), ElementsAre(lost));
}

TEST(RoutingReader, ANodeThatFallsSilentFailsTheWhole) {
  for (const unsigned node : {1, 3}) {
    Served pair("mesh:dims=2,hosts=1", "minhop");
    pair.device(node).silent = true;
    EXPECT_THROW(pair.read(), JobFailure);
  }
}

}  // namespace
}  // namespace weft::ib
