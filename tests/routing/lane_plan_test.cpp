#include "routing/lane_plan.hpp"

#include <numeric>
#include <random>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "routing/engine.hpp"
#include "routing/verify/verify.hpp"
#include "topologies/load.hpp"

namespace weft {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

dumps::LaneWeight entry(unsigned lane, unsigned weight) {
  return {static_cast<VirtualLane>(lane), static_cast<std::uint8_t>(weight)};
}

dumps::PortQos site(const std::string& options) {
  return dumps::read_qos_options({"", "qos TRUE\nmax_op_vls 4\n" + options}).switch_ports;
}

/// Its switches have a host on port 1. Both weave and dfsssp take two lanes on it.
struct Ring {
  explicit Ring(const char* engine, unsigned lanes = 8)
      : plan(fabric, route(fabric, find_engine(engine)), lanes) {}

  std::vector<unsigned> first_lanes(PortRef out, const LaneTable& table) const {
    const LaneTable lanes = plan.table(out, management_port, table);
    return {raw(lanes[0]), raw(lanes[1]), raw(lanes[2]), raw(lanes[3]), raw(lanes[4]), raw(lanes[5])};
  }

  Fabric fabric = load_fabric("torus:dims=5,hosts=1");
  LanePlan plan;
  PortRef to_host{fabric.graph().node_of(SwitchId{0}), PortNumber{1}};
  PortRef to_switch{to_host.node, PortNumber{2}};
};

TEST(LanePlan, ClassesTakeCopiesOfTheEnginesLanesAndShareThemWhenTheyRunOut) {
  const LaneTable table = site("qos_sl2vl 7,3,15,7,0,1,0,0,0,0,0,0,0,0,0,0\n").sl2vl;
  const Ring wide("weave"), narrow("weave", 4);
  ASSERT_EQ(wide.plan.lanes_used(), 2);
  EXPECT_THAT(wide.first_lanes(wide.to_switch, table), ElementsAre(6, 4, 15, 6, 0, 2));
  EXPECT_THAT(wide.first_lanes(wide.to_host, table), ElementsAre(7, 3, 15, 7, 0, 1));
  // On four lanes VL 7 is VL 3.
  EXPECT_THAT(narrow.first_lanes(narrow.to_switch, table), ElementsAre(0, 0, 15, 0, 0, 2));
  EXPECT_EQ(narrow.plan.classes(table).size(), 3);
}

TEST(LanePlan, TheLevelsOfRoutesTakeTheEnginesLanesOnEveryPort) {
  const Ring ring("dfsssp");
  for (const PortRef out : {ring.to_host, ring.to_switch}) {
    EXPECT_THAT(ring.first_lanes(out, site("qos_sl2vl 5,15,15,0,4,4,0,0,0,0,0,0,0,0,0,0\n").sl2vl),
                ElementsAre(0, 1, 15, 0, 4, 4));
  }
}

TEST(LanePlan, WeightsFollowTheirClassesAndKeepTheirRatio) {
  const Ring ring("weave");
  const dumps::PortQos qos = site(
      "qos_sl2vl 0,3,0,0,0,0,0,0,0,0,0,0,0,0,0,0\nqos_vlarb_high 3:8\nqos_vlarb_low "
      "0:255,3:100,0:255,5:255\n");
  const Arbitration moved = ring.plan.arbitration(ring.to_switch, qos, {8, 8}).value();
  EXPECT_THAT(moved.high, ElementsAre(entry(2, 8), entry(3, 8)));
  EXPECT_THAT(moved.low, ElementsAre(entry(0, 255), entry(1, 255), entry(2, 50), entry(3, 50)));
  EXPECT_THAT(moved.rescued, IsEmpty());
  EXPECT_FALSE(ring.plan.arbitration(ring.to_host, qos, {8, 8}));
}

TEST(LanePlan, ALaneThatFindsNoRoomInTheHighTableGetsALowWeight) {
  const Ring ring("weave");
  const dumps::PortQos qos =
      site("qos_sl2vl 0,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0\nqos_vlarb_high 1:8\nqos_vlarb_low 0:30\n");
  const Arbitration moved = ring.plan.arbitration(ring.to_switch, qos, {1, 8}).value();
  EXPECT_THAT(moved.high, ElementsAre(entry(2, 8)));
  EXPECT_THAT(moved.low, ElementsAre(entry(0, 30), entry(1, 30), entry(3, 30)));
}

TEST(LanePlan, UnderRouteLevelsArbitrationChangesOnlyForAStarvedLane) {
  const Ring ring("dfsssp");
  EXPECT_FALSE(ring.plan.arbitration(ring.to_switch, site(""), {8, 8}));
  const dumps::PortQos qos = site("qos_vlarb_low 5:9,6:20,1:7\n");
  EXPECT_FALSE(ring.plan.arbitration(ring.to_host, qos, {8, 8}));
  EXPECT_THAT(ring.plan.arbitration(ring.to_host, qos, {8, 2}).value().rescued, ElementsAre(VirtualLane{1}));
}

RC_GTEST_PROP(LanePlan, AnySiteTableLeavesWeaveSafeOnAnyMixOfLevelsWithEveryLaneServed,
              (std::uint32_t seed)) {
  static const Fabric torus = load_fabric("torus:dims=5x5,hosts=1");
  static const Routing woven = route(torus, find_engine("weave"), {.lanes = 4});
  std::mt19937 random(seed);
  dumps::PortQos qos{.lanes = *rc::gen::element(4U, 8U, 15U), .vlarb_low = {entry(random() % max_lanes, 1)}};
  for (VirtualLane& lane : qos.sl2vl) lane = static_cast<VirtualLane>(random() % max_lanes);
  const LanePlan plan(torus, woven, qos.lanes);
  Routing routing = woven;
  bool served = true;
  for (const Channel& channel : torus.graph().channels()) {
    const PortRef out{torus.graph().node_of(channel.from), channel.port};
    const dumps::PortQos programmed{.vlarb_low =
                                        plan.arbitration(out, qos, {qos.lanes, qos.lanes}).value().low};
    for (const PortNumber in : torus.node(out.node).ports.ids()) {
      const LaneTable table = plan.table(out, in, qos.sl2vl);
      for (const VirtualLane lane : table)
        served = served && raw(lane) < qos.lanes && programmed.serves(lane);
      routing.lanes.set(torus, out.node, in, out.port, table);
    }
  }
  RC_ASSERT(served);
  const auto& endpoints = torus.graph().endpoints();
  IdVector<EndpointId, std::uint32_t> columns(endpoints.size());
  std::iota(columns.begin(), columns.end(), 0);
  routing.levels = PathLevels(torus, columns, columns.size());
  for (const Endpoint& endpoint : endpoints) {
    for (ServiceLevel& level : routing.levels.toward(endpoint.address.lid))
      level = static_cast<ServiceLevel>(random() % service_levels);
  }
  RC_ASSERT(verify(torus, routing, {.bisections = 0}).deadlock_free(LevelUse::Connections));
}

}  // namespace
}  // namespace weft
