// Adding hosts to a fabric in service.

#include <set>

#include "tests/planning/helpers.hpp"
#include "topologies/compare/diff.hpp"
#include "topologies/graph/distances.hpp"

namespace weft::plan {
namespace {

class Expanding : public Planning {
 protected:
  PlanRequest adding(unsigned hosts, const std::string& fabric, unsigned adapters = 1,
                     const std::string& parts = small_parts) const {
    PlanRequest request = request_for(hosts, "", parts);
    request.needs.adapters_per_host = adapters;
    request.needs.constraints.max_taper = 1;
    request.expand = fabric;
    return request;
  }

  /// The most adapters of different numbers on one leaf.
  static std::size_t most_rails_on_a_leaf(const Fabric& fabric) {
    std::map<SwitchId, std::set<char>> rails;
    std::size_t most = 0;
    for (const Endpoint& endpoint : fabric.graph().endpoints()) {
      if (endpoint.is_host())
        rails[endpoint.attached].insert(fabric.node(endpoint.port.node).description.back());
      most = std::max(most, rails[endpoint.attached].size());
    }
    return most;
  }
};

TEST_F(Expanding, DoublingATreeAddsSpinesAndMovesHalfItsUplinks) {
  PlanRequest request = adding(16, "fattree:radix=8,nodes=16,rate=HDR");
  request.choose = "expansion-1";
  const Design design = chosen(request);
  EXPECT_THAT(design.structure.switches_by_level, ElementsAre(8, 4));
  // Nothing says how long the 8 moved cables are, so they are bought anew.
  EXPECT_EQ(counts_of(design.bill->orders[0]), (Counts{{"s8", 4 + 2}, {"card", 16}, {"short", 16 + 16 + 8}}));
  EXPECT_EQ(design.bill->orders[0].moved_cables, 8U);
  EXPECT_EQ(design.performance->shift_gbps, 200);
  const compare::FabricDiff changes =
      compare::diff(load_fabric(request.expand), load_fabric(stored(request)));
  EXPECT_EQ(changes.missing_nodes.size() + changes.changed_lids.size(), 0U);
  EXPECT_EQ(changes.extra_nodes.size(), 16U + 6);
}

TEST_F(Expanding, AMovedCableIsKeptOnlyIfItStillReaches) {
  PlanRequest base = request_for(16, "fattree-1");
  const Order near = chosen(adding(16, stored(base))).bill->orders[0];
  EXPECT_EQ(std::pair(near.moved_cables, near.replaced_cables), std::pair(8UL, 0UL));
  EXPECT_EQ(counts_of(near)["short"], 32U);

  // Three leaves stand next to the new spines' rack, and the fourth stands one rack further on.
  base.needs.racks = {.hosts_per_rack = 16, .host_units = 0, .rack_units = 3, .rack_width_m = 1.5};
  const Order far = chosen(adding(16, stored(base))).bill->orders[0];
  EXPECT_THAT(folder.read("order/cables.csv"), Not(HasSubstr("long")));
  EXPECT_EQ(std::tuple(far.moved_cables, far.replaced_cables, far.left_over), std::tuple(8UL, 2UL, 2UL));
  EXPECT_EQ(counts_of(far)["short"] + counts_of(far)["long"], 32U + 2);
}

TEST_F(Expanding, PastTwoLevelsItAddsAThird) {
  const Plan plan = make_plan(adding(48, stored(request_for(16, "fattree-1"))));
  const Design& design = plan.designs.at(plan.chosen.value());
  EXPECT_THAT(design.structure.switches_by_level, ElementsAre(16, 16, 8));
  EXPECT_EQ(design.performance->shift_gbps, 200);
  EXPECT_THAT(design_named(plan, "expansion-1").problems,
              ElementsAre(HasSubstr("no switch above them in common")));
}

TEST_F(Expanding, ALoneSwitchBecomesALeaf) {
  const Design design = chosen(adding(8, stored(request_for(8, "fattree-1"))));
  EXPECT_THAT(design.structure.switches_by_level, ElementsAre(4, 2));
  EXPECT_EQ(design.bill->orders[0].moved_cables, 4U);
  EXPECT_EQ(design.performance->shift_gbps, 200);
}

TEST_F(Expanding, RailsAndPlanesStayApart) {
  for (const auto& [id, planes] : {std::pair("rail-1", 1U), {"rail-only-1", 2U}}) {
    PlanRequest base = request_for(10, id);
    base.needs.adapters_per_host = 2;
    const Fabric grown = load_fabric(stored(adding(26, stored(base), 2), "grown"));
    EXPECT_EQ(grown.graph().host_count(), 72U);
    EXPECT_EQ(most_rails_on_a_leaf(grown), 1U) << id;
    EXPECT_EQ(graphs::connected_parts(grown.graph()).size(), planes);
  }
}

TEST_F(Expanding, UsesFreePortsOrNewGroups) {
  EXPECT_EQ(chosen(adding(3, "fattree:radix=8,nodes=13,rate=HDR")).bill->cost(), 3 * (200 + 10));
  const Plan plan = make_plan(adding(16, "fattree:radix=8,levels=3,nodes=48,rate=HDR"));
  const Design& design = plan.designs.at(plan.chosen.value());
  EXPECT_THAT(design.structure.switches_by_level, ElementsAre(16, 16, 8));
  EXPECT_EQ(design.bill->orders[0].moved_cables, 0U);
  EXPECT_THAT(design_named(plan, "expansion-1").problems, Contains(HasSubstr("free ports at level 2")));
}

TEST_F(Expanding, EthernetSwitchesAreNotAddedToInfiniBand) {
  const std::string ethernet =
      "kind,name,speed,ports,reach_m,price,watts\nswitch,e8,200G,8,,1,1\ncable,c,200G,,50,1,0\n";
  const std::string fabric = stored(request_for(16, "fattree-1"));
  EXPECT_THROW(make_plan(adding(16, fabric, 1, ethernet)), JobFailure);
  stored(request_for(16, "fattree-1", ethernet));
  EXPECT_EQ(first_order(adding(16, fabric, 1, ethernet))["e8"], 6U);
}

TEST_F(Expanding, NewHostsAreLikeTheStoredOnes) {
  PlanRequest base = request_for(0, "fattree-1");
  base.needs.groups = {{.hosts = 4, .units = 8, .watts = 1000}};
  base.needs.racks.rack_watts = 2500;
  EXPECT_EQ(chosen(adding(4, stored(base))).bill->racks(), 4U);
}

TEST_F(Expanding, AFreeLegOfASplitterIsUsed) {
  EXPECT_EQ(first_order(adding(1, stored(request_for(3, "fattree-1", twin_parts)), 1, twin_parts)),
            (Counts{{"card", 1}}));
}

TEST(Plan, ExpandsARealMachine) {
  CAPTURE_OR_SKIP(capture, "ib/ndr-40.txt");
  const Plan plan = make_plan({.needs = {.hosts = 100,
                                         .catalogues = {source_path("examples/planning/catalogue.json")},
                                         .switches = {"ndr-64"},
                                         .seeds = 1},
                               .expand = capture});
  ASSERT_TRUE(plan.passed());
  EXPECT_EQ(plan.designs[*plan.chosen].structure.adapters, load_fabric(capture).graph().host_count() + 100);
}

}  // namespace
}  // namespace weft::plan
