#include "routing/plugin.hpp"

#include <functional>

#include <gmock/gmock.h>

#include "support/error.hpp"
#include "tests/helpers/turn_lanes.hpp"
#include "topologies/load.hpp"

namespace weft {
namespace {

using ::testing::HasSubstr;

/// Why a sound routing of a ring is refused after `spoil`; empty if it is not.
std::string refusal(const std::function<void(Routing&)>& spoil) {
  const Fabric ring = load_fabric("torus:dims=5");
  Routing routing = test::route_with_turn_lanes(ring);
  spoil(routing);
  try {
    check_plugin_routing(ring, test::turn_lanes_engine, routing);
  } catch (const JobFailure& failure) {
    return failure.what();
  }
  return "";
}

TEST(PluginRouting, MayHaveLanesAndATree) {
  EXPECT_EQ(refusal([](Routing&) {}), "");
}

TEST(PluginRouting, IsRefusedForALaneOrNodeThatDoesNotExist) {
  EXPECT_THAT(refusal([](Routing& r) { r.lanes.set(NodeId{0}, {VirtualLane{16}}); }), HasSubstr("lane 16"));
  EXPECT_THAT(refusal([](Routing& r) { r.lanes.set(NodeId{99}, {}); }), HasSubstr("that the fabric lacks"));
  EXPECT_THAT(refusal([](Routing& r) {
                r.lanes = test::route_with_turn_lanes(load_fabric("torus:dims=3,hosts=2")).lanes;
              }),
              HasSubstr("that the fabric lacks"));
}

TEST(PluginRouting, IsRefusedForAMalformedGroup) {
  EXPECT_THAT(refusal([](Routing& r) { r.multicast[0].ports.back().port = PortNumber{99}; }),
              HasSubstr("port 99"));
  EXPECT_THAT(refusal([](Routing& r) { r.multicast[0].ports.back().at = no_switch; }),
              HasSubstr("the fabric lacks"));
  EXPECT_THAT(refusal([](Routing& r) { std::ranges::reverse(r.multicast[0].ports); }),
              HasSubstr("out of order"));
  EXPECT_THAT(refusal([](Routing& r) { r.multicast[0].lid = Lid{7}; }), HasSubstr("no multicast LID"));
  EXPECT_THAT(refusal([](Routing& r) { r.multicast.push_back({broadcast_lid}); }), HasSubstr("twice"));
}

}  // namespace
}  // namespace weft
