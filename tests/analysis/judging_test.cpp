// What `route` does with a site's QoS options, and with an engine that fails its verdict.

#include "analysis/judging.hpp"

#include <filesystem>

#include <gmock/gmock.h>

#include "analysis/routing_output.hpp"
#include "tests/helpers/paths.hpp"
#include "tests/helpers/turn_lanes.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;

class RouteUnderQos : public ::testing::Test {
 protected:
  analysis::SiteLanesRequest under(const std::string& options) const {
    return {.qos = folder.write("opensm.conf", "qos TRUE\n" + options)};
  }
  analysis::CheckedRouting route_under(const Engine& engine, const std::string& options) const {
    const analysis::SiteLanes site = read_site_lanes(ring, under(options));
    const analysis::SourcedRouting routing = run_engine(ring, engine, engine_options(ring, {}, site), site);
    analysis::CheckedRouting checked = judge(ring, routing, {});
    write_routing(ring, routing, folder.path("out"), folder.path("out/proof"), checked);
    return checked;
  }
  analysis::CheckedRouting check(const analysis::SiteLanesRequest& site) const {
    return judge(ring, read_routing(ring, {folder.path("out")}, read_site_lanes(ring, site)), {});
  }

  const Fabric ring = load_fabric("torus:dims=5");
  ScratchFolder folder;
};

TEST_F(RouteUnderQos, TheBudgetIsTheLowerOfTheFilesAndTheRequests) {
  const analysis::SiteLanes site = analysis::read_site_lanes(ring, under("max_op_vls 3\n"));
  EXPECT_EQ(analysis::engine_options(ring, {}, site).lanes, 4);
  EXPECT_EQ(analysis::engine_options(ring, {{.lanes = 2}}, site).lanes, 2);
}

TEST_F(RouteUnderQos, AnEnginesOwnTablesGoBetweenSwitchesWithTheWeightsOfTheSitesClass) {
  const std::string zeros = "qos_sl2vl 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0\n";
  for (const analysis::CheckedRouting& checked :
       {route_under(turn_lanes_engine, zeros), check(under(zeros)), check({})}) {
    EXPECT_TRUE(checked.passed());
    EXPECT_EQ(checked.verdict.lanes, 2);
    EXPECT_EQ(checked.verdict.multicast_groups, 1);
  }
  EXPECT_THAT(route_under(turn_lanes_engine, zeros + "qos_vlarb_low 0:8\n").starved_lanes, ElementsAre());
  EXPECT_FALSE(check(under("max_op_vls 1\n")).verdict.deadlock_free());
}

TEST_F(RouteUnderQos, WeaveKeepsWhatTheSiteDropsOrStarves) {
  const Engine& weave = find_engine("weave");
  EXPECT_EQ(route_under(weave, "qos_sl2vl 15,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0\n").verdict.unreachable, 20);
  // Toward hosts, SL 0 stays on VL 3. Between switches it is the second class, on VLs 2 and 3.
  const analysis::CheckedRouting second =
      route_under(weave, "qos_sl2vl 3,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0\nqos_vlarb_low 0:8\n");
  EXPECT_TRUE(second.verdict.deadlock_free());
  EXPECT_THAT(second.starved_lanes, ElementsAre(VirtualLane{3}));
  EXPECT_EQ(std::ranges::min(second.verdict.channel_order, {}, &ChannelLane::lane).lane, VirtualLane{2});
}

TEST_F(RouteUnderQos, OnOneLaneTheSitesMappingApplies) {
  const std::string third = "qos_sl2vl 3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3\nqos_vlarb_low 0:8\n";
  EXPECT_THAT(route_under(find_engine("updn"), third).starved_lanes, ElementsAre(VirtualLane{3}));
  EXPECT_EQ(check({}).verdict.channel_order.at(0).lane, VirtualLane{3});
}

TEST_F(RouteUnderQos, ABrokenPromiseWritesNothing) {
  const analysis::CheckedRouting checked = route_under(turn_lanes_engine, "max_op_vls 1\n");
  EXPECT_TRUE(checked.broke_promise());
  EXPECT_TRUE(checked.written.empty());
  EXPECT_FALSE(std::filesystem::exists(folder.path("out")));
  EXPECT_THAT(route_under(find_engine("sssp"), "max_op_vls 1\n").written, ElementsAre(folder.path("out")));
}

}  // namespace
}  // namespace weft::test
