// The verifier on small graphs whose answers can be worked out on paper.

#include "routing/verify/verify.hpp"

#include <gtest/gtest.h>

#include "routing/engine.hpp"
#include "tests/helpers/turn_lanes.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

/// Shortest paths on one VL. In a chain or an odd ring they are the only ones.
struct Routed {
  explicit Routed(const std::string& spec) : fabric(load_fabric(spec)) {}

  const Endpoint& host_at(unsigned at) const {
    return fabric.graph()
        .endpoints()[EndpointId{raw(*fabric.graph().endpoints_at(SwitchId{at}).begin()) + 1}];
  }
  PortNumber port_between(unsigned from, unsigned to) const {
    return routing.tables.port(SwitchId{from}, host_at(to).address.lid);
  }
  void set_entry(unsigned at, unsigned toward, PortNumber port) {
    routing.tables.set_port(SwitchId{at}, host_at(toward).address.lid, port);
  }
  Verdict verdict() const { return verify(fabric, routing); }

  Fabric fabric;
  Routing routing{route(fabric, find_engine("minhop")).tables};
};

TEST(Verify, OneSwitchHasNoLoadAndFullBandwidth) {
  const Verdict verdict = Routed("mesh:dims=1,hosts=4").verdict();
  EXPECT_EQ(verdict.host_pairs, 12U);
  EXPECT_EQ(verdict.max_load, 0U);
  EXPECT_EQ(verdict.ebb.mean, 1);
}

TEST(Verify, ADumbbellCarriesTwoByTwoRoutes) {
  const Verdict verdict = Routed("mesh:dims=2,hosts=2").verdict();
  EXPECT_EQ(verdict.max_load, 4U);
  EXPECT_EQ(verdict.bound.load, 4U);
  // Two pairings in three cross the cable. Their flows go the same way half the time, and then get a half
  // each.
  EXPECT_NEAR(verdict.ebb.mean, 5.0 / 6, 0.03);
}

TEST(Verify, AChainOfFourIsBusiestInTheMiddleAndCannotDeadlock) {
  const Verdict verdict = Routed("mesh:dims=4,hosts=1").verdict();
  EXPECT_EQ(verdict.max_load, 4U);
  EXPECT_DOUBLE_EQ(verdict.mean_load, (3 + 4 + 3) / 3.0);
  EXPECT_EQ(verdict.max_hops, 3U);
  EXPECT_TRUE(verdict.complete() && verdict.deadlock_free(LevelUse::Level0));
}

TEST(Verify, ATriangleHasNoTurnsAndSoNoCreditLoop) {
  const Verdict verdict = Routed("torus:dims=3,hosts=1").verdict();
  EXPECT_EQ(verdict.max_load, 1U);
  EXPECT_TRUE(verdict.deadlock_free());
}

TEST(Verify, ARingOfFiveHasACreditLoopOfFiveChannels) {
  const Verdict verdict = Routed("torus:dims=5,hosts=1").verdict();
  EXPECT_EQ(verdict.max_load, 3U);  // one route of one hop, and two of two
  EXPECT_EQ(verdict.stretch, 1);
  EXPECT_TRUE(verdict.complete() && verdict.credit_loop_hosts && !verdict.deadlock_free());
  EXPECT_EQ(verdict.credit_loops.own.size(), 5U);
}

TEST(Verify, ASecondVlForSecondHopsOpensThatLoop) {
  Routed ring("torus:dims=5,hosts=1");
  ring.routing = route_with_turn_lanes(ring.fabric);
  EXPECT_EQ(ring.verdict().lanes, 2U);
  for (const LevelUse use : level_uses) EXPECT_TRUE(ring.verdict().deadlock_free(use));
}

TEST(Verify, TheLongWayRoundATriangleIsOneDetour) {
  Routed triangle("torus:dims=3,hosts=1");
  triangle.set_entry(0, 1, triangle.port_between(0, 2));
  const Verdict verdict = triangle.verdict();
  EXPECT_EQ(verdict.detours, 1U);
  EXPECT_DOUBLE_EQ(verdict.stretch, 7.0 / 6);
  EXPECT_EQ(verdict.max_load, 2U);
}

TEST(Verify, AMissingEntryInAChainLosesTheHostsBehindIt) {
  Routed chain("mesh:dims=4,hosts=1");
  chain.set_entry(1, 3, no_route);
  const Verdict verdict = chain.verdict();
  EXPECT_EQ(verdict.unreachable, 2U);
  EXPECT_EQ(verdict.unreachable_other, 2U);  // from the two switches themselves
  ASSERT_EQ(verdict.faults.size(), 1U);
  EXPECT_EQ(verdict.faults[0].kind, RouteEnd::MissingEntry);
  EXPECT_EQ(verdict.faults[0].node, chain.fabric.graph().node_of(SwitchId{1}));
}

TEST(Verify, TwoSwitchesThatPointAtEachOtherAreOneForwardingLoop) {
  Routed chain("mesh:dims=4,hosts=1");
  chain.set_entry(2, 3, chain.port_between(2, 1));
  const Verdict verdict = chain.verdict();
  EXPECT_EQ(verdict.forwarding_loops, 1U);
  EXPECT_EQ(verdict.unreachable, 3U);
  EXPECT_FALSE(verdict.deadlock_free());
}

}  // namespace
}  // namespace weft::test
