#include "topologies/graph/cut_search.hpp"

#include <gtest/gtest.h>

#include "tests/topologies/demand_graphs.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

TEST(CutSearch, FindsTheTightestOfAllCutsOfASmallGraph) {
  for (unsigned seed = 1; seed <= 30; ++seed) {
    const graphs::DemandGraph graph =
        demand_graph(load_fabric(fmt::format("random:switches=12,degree=4,seed={},fail_links=3", seed)));
    double tightest = 0;
    for (unsigned bits = 1; bits < 1U << (graph.size() - 1); ++bits) {
      IdVector<graphs::VertexId, bool> inside;
      for (const graphs::VertexId id : graph.vertices()) inside.push_back((bits >> raw(id) & 1) != 0);
      tightest = std::max(tightest, recounted(graph, inside).mean());
    }
    const graphs::Cut cut = graphs::search_cut(graph, {});
    EXPECT_EQ(cut.forced.mean(), tightest) << "seed " << seed;
    EXPECT_EQ(recounted(graph, cut.inside).mean(), tightest) << "seed " << seed;
  }
}

TEST(CutSearch, HalvesALongMeshWithoutItsCoordinates) {
  const graphs::Cut cut = graphs::search_cut(demand_graph(load_fabric("mesh:dims=5x24")), {});
  EXPECT_EQ(cut.forced.channels, 5);
  EXPECT_EQ(cut.forced.routes, 60 * 60);
}

}  // namespace
}  // namespace weft::test
