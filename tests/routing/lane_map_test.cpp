#include "routing/lane_map.hpp"

#include <gtest/gtest.h>

#include "support/error.hpp"
#include "tests/helpers/turn_lanes.hpp"
#include "topologies/load.hpp"

namespace weft {
namespace {

class LaneMapOfATorus : public ::testing::Test {
 protected:
  const Fabric fabric = load_fabric("torus:dims=5x5,hosts=2");
  const NodeId node = fabric.graph().node_of(SwitchId{3});
  const LaneTable other{VirtualLane{6}, drop_lane};
  LaneMap lanes = test::route_with_turn_lanes(fabric).lanes;
};

TEST_F(LaneMapOfATorus, StoresEqualTablesOnce) { EXPECT_EQ(lanes.tables().size(), 3); }

TEST_F(LaneMapOfATorus, EqualsOneWithTheSameTablesHoweverTheyWereSet) {
  LaneMap changed = lanes;
  changed.set(fabric, node, PortNumber{1}, PortNumber{2}, other);
  EXPECT_FALSE(changed == lanes);
  changed.set(fabric, node, PortNumber{1}, PortNumber{2}, lanes.table(node, PortNumber{1}, PortNumber{2}));
  EXPECT_TRUE(changed == lanes);
}

TEST_F(LaneMapOfATorus, FoldsEveryTableButKeepsLane15) {
  lanes.set(node, other);
  lanes.fold(fabric, 4);
  EXPECT_EQ(lanes.table(node, PortNumber{1}, PortNumber{2}), (LaneTable{VirtualLane{2}, drop_lane}));
  EXPECT_EQ(lanes.dropped_levels(), 0b10);
  const PortRef host = fabric.graph().endpoints().back().port;
  EXPECT_EQ(lanes.lane(host.node, management_port, host.port, ServiceLevel{7}), VirtualLane{3});
}

TEST_F(LaneMapOfATorus, DependsOnTheInPortUnlikeOneOfQosOptions) {
  EXPECT_TRUE(depends_on_in_port(fabric, lanes));
  LaneMap by_out_port;
  for (const PortNumber in : fabric.node(node).external_ports())
    by_out_port.set(fabric, node, in, PortNumber{3}, other);
  EXPECT_FALSE(depends_on_in_port(fabric, by_out_port));
}

TEST_F(LaneMapOfATorus, RefusesAPortOrNodeThatIsNotThere) {
  EXPECT_THROW(lanes.set(fabric, node, PortNumber{1}, PortNumber{200}, other), JobFailure);
  EXPECT_THROW(lanes.set(fabric, NodeId{9999}, PortNumber{0}, PortNumber{1}, other), JobFailure);
}

}  // namespace
}  // namespace weft
