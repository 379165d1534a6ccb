#include "topologies/graph/branches.hpp"

#include <gtest/gtest.h>

#include "tests/topologies/demand_graphs.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

TEST(Branches, AreThePiecesLeftWithoutEachGate) {
  for (unsigned seed = 1; seed <= 30; ++seed) {
    const graphs::DemandGraph graph =
        demand_graph(load_fabric(fmt::format("mesh:dims=5x4,cables=2,fail_links=50%,fail_seed={}", seed)));
    IdVector<graphs::VertexId, std::size_t> pieces(graph.size());
    for (const graphs::Branch& branch : graphs::branches_of(graph)) {
      const graphs::Cut cut = graphs::cut_around(graph, branch);
      EXPECT_FALSE(cut.inside[branch.gate]);
      EXPECT_EQ(branch.demand.hosts, std::ranges::count(cut.inside, true));
      EXPECT_EQ(branch.cables, recounted(graph, cut.inside).channels);
      ++pieces[branch.gate];
    }
    for (const graphs::VertexId gate : graph.vertices()) {
      const graphs::Partition sets =
          graph.joined_by([&](graphs::VertexId a, graphs::VertexId b) { return a != gate && b != gate; });
      EXPECT_EQ(pieces[gate], raw(std::ranges::max(sets))) << "seed " << seed;  // the gate is one more set
    }
  }
}

}  // namespace
}  // namespace weft::test
