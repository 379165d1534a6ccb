// The routes on each direction of a cable.

#include <set>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "analysis/routing_view.hpp"
#include "support/error.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

analysis::ByDirection<std::uint64_t> routes_by_tracing(const Fabric& fabric, const Routing& routing) {
  const auto& endpoints = fabric.graph().endpoints();
  analysis::ByDirection<std::uint64_t> routes(analysis::directions(fabric).size());
  for (const EndpointId from : endpoints.ids()) {
    for (const EndpointId to : endpoints.ids()) {
      if (from == to || !endpoints[from].is_host() || !endpoints[to].is_host()) continue;
      for (const Lid lid : endpoints[to].lids()) {
        const RouteTrace trace = trace_route(fabric, routing, {from, lid});
        if (trace.end != RouteEnd::Delivered) continue;
        for (const Hop& hop : trace.hops)
          ++routes[analysis::direction_from(fabric, {hop.node, hop.out}).value()];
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
    const analysis::CableRoutes counts =
        analysis::count_cable_routes(fabric, routing, verify(fabric, routing, {1, 0}));
    RC_ASSERT(counts.routes == routes_by_tracing(fabric, routing));
  }));
}

}  // namespace
}  // namespace weft::test
