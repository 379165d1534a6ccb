#include "topologies/graph/distances.hpp"

#include <gtest/gtest.h>

#include "topologies/graph/tiers.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

TEST(FewestHostHops, AgreesWithOneSearchForEachSwitch) {
  for (const char* spec : {"torus:dims=150,hosts=2,fail_links=3",
                           "fattree:radix=12,levels=3,nodes=400,fail_links=30%", "mesh:dims=3,hosts=0"}) {
    const Fabric fabric = load_fabric(spec);
    const SwitchGraph& graph = fabric.graph();
    const graphs::Neighbours neighbours = graphs::neighbours_of(graph);
    std::uint64_t expected = 0;
    for (const SwitchId from : graph.switches()) {
      const auto hops = graphs::hops_from(neighbours, {from});
      for (const SwitchId to : graph.switches())
        expected += hops[to] == graphs::no_tier ? 0 : hops[to] * graph.hosts_at(from) * graph.hosts_at(to);
    }
    EXPECT_EQ(graphs::fewest_host_hops(graph), expected) << spec;
  }
}

}  // namespace
}  // namespace weft::test
