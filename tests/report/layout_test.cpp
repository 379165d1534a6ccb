// Where the map puts each switch.

#include "report/layout/layout.hpp"

#include <cmath>
#include <set>

#include <gmock/gmock.h>

#include "support/error.hpp"
#include "tests/helpers/paths.hpp"
#include "topologies/generator.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;

/// As a scan would give it.
Fabric captured(const std::string& spec) {
  FabricDraft draft = load_fabric(spec).draft();
  draft.family.clear();
  for (Node& node : draft.nodes) node.coordinates.clear();
  return Fabric(std::move(draft));
}

double closest_pair(const layout::Places& places) {
  double closest = INFINITY;
  for (const layout::Point& a : places) {
    for (const layout::Point* b = &a + 1; b != places.data() + places.size(); ++b) {
      const double distance = std::hypot(a.x - b->x, a.y - b->y);
      if (!std::isfinite(distance)) return 0;
      closest = std::min(closest, distance);
    }
  }
  return closest;
}

TEST(Layout, SuitsTheFabricWithOrWithoutCoordinates) {
  for (const auto& [spec, shape] : std::vector<std::pair<std::string, layout::Shape>>{
           {"fattree:radix=8,levels=3", layout::Shape::Tiers},
           {"fattree:radix=8,levels=3,fail_links=9", layout::Shape::Tiers},
           {"torus:dims=5", layout::Shape::Grid},
           {"torus:dims=5x6x3", layout::Shape::Grid},
           {"torus:dims=4x4x4", layout::Shape::Grid},
           {"mesh:dims=3x4", layout::Shape::Grid},
           {"hyperx:dims=7", layout::Shape::Grid},
           {"dragonfly:routers=6,fail_links=3%", layout::Shape::Groups},
           {"hyperx:dims=5x4", layout::Shape::Grid},
           {"dragonfly:routers=6", layout::Shape::Groups},
           {"dragonfly+:leaves=3", layout::Shape::Groups},
           {"random:switches=80,degree=4", layout::Shape::Spectral},
           {"random:switches=30,degree=3,fail_links=25", layout::Shape::Spectral}}) {
    for (const Fabric& fabric : {load_fabric(spec), captured(spec)}) {
      const layout::Layout layout = layout::lay_out(fabric);
      EXPECT_EQ(to_string(layout.structure.shape), to_string(shape)) << spec;
      EXPECT_GT(closest_pair(layout.places), 0.4) << spec;
    }
  }
}

TEST(Layout, GivesEachSwitchOfEveryGeneratorAPlaceOfItsOwn) {
  for (const generators::Generator& generator : generators::generators())
    EXPECT_GT(closest_pair(layout::lay_out(load_fabric(std::string(generator.example))).places), 0.4)
        << generator.name;
}

/// The switches in each tier, once the hosts of the first few leaves are off and no name tells anything.
std::vector<unsigned> tier_sizes(const std::string& spec, unsigned emptied_leaves) {
  const Fabric whole = load_fabric(spec);
  FabricDraft draft = whole.draft();
  std::erase_if(draft.cables, [&](const Cable& cable) {
    return !whole.node(cable.a.node).is_switch() &&
           whole.node(cable.b.node).description <= fmt::format("leaf{:04}", emptied_leaves);
  });
  for (Node& node : draft.nodes) node.description = "unnamed";
  std::vector<unsigned> sizes;
  for (const unsigned tier : graphs::switch_tiers(Fabric(draft))) {
    sizes.resize(std::max<std::size_t>(sizes.size(), tier + 1));
    ++sizes[tier];
  }
  return sizes;
}

TEST(Tiers, ALeafOrAPodWhoseHostsAreOffKeepsItsPlace) {
  EXPECT_THAT(tier_sizes("fattree:radix=8", 1), ElementsAre(8, 4));
  for (const unsigned emptied : {0, 1, 4, 9})
    EXPECT_THAT(tier_sizes("fattree:radix=8,levels=3", emptied), ElementsAre(32, 32, 16)) << emptied;
  EXPECT_THAT(tier_sizes("fattree:radix=4,levels=4", 4), ElementsAre(16, 16, 16, 8));
}

TEST(Tiers, ASpineWithAServiceHostStaysASpine) {
  FabricDraft draft;
  const NodeId spine = draft.add_node(NodeKind::Switch, Guid{1}, "a", 8);
  const auto add_hosts = [&](NodeId at, std::uint8_t count) {
    for (std::uint8_t port = 1; port <= count; ++port) {
      const NodeId host = draft.add_node(NodeKind::Adapter, Guid{16 * draft.nodes.size()}, "host", 1);
      draft.cables.push_back({{at, PortNumber{port}}, {host, PortNumber{1}}});
    }
  };
  add_hosts(spine, 1);
  for (const std::uint8_t port : {2, 3}) {
    const NodeId leaf = draft.add_node(NodeKind::Switch, Guid{port}, "b", 8);
    draft.cables.push_back({{spine, PortNumber{port}}, {leaf, PortNumber{8}}});
    add_hosts(leaf, 6);
  }
  assign_missing_lids(draft);
  EXPECT_THAT(graphs::switch_tiers(Fabric(draft)), ElementsAre(1, 0, 0));
}

TEST(Tiers, SeleneHasThree) {
  CAPTURE_OR_SKIP(selene, "ib/selene-compute.txt");
  const auto tiers = graphs::switch_tiers(load_fabric(selene));
  EXPECT_EQ(std::ranges::max(tiers), 2U);
  EXPECT_EQ(std::ranges::count(tiers, 2U), 140);
}

/// Whether it is drawn as a grid of these sizes, in which no more than `strays` cables change two
/// coordinates.
bool is_drawn_as_grid(const Fabric& fabric, const std::vector<int>& sizes, std::size_t strays = 0) {
  const layout::Structure found = layout::find_structure(fabric);
  if (found.shape != layout::Shape::Grid || graphs::grid_sizes(found.coordinates) != sizes) return false;
  std::size_t slanted = 0;
  for (const Channel& channel : fabric.graph().channels()) {
    int changes = 0;
    for (std::size_t d = 0; d < sizes.size(); ++d)
      changes += found.coordinates[channel.from][d] == found.coordinates[channel.to][d] ? 0 : 1;
    slanted += changes == 1 ? 0 : 1;
  }
  return slanted <= 2 * strays;
}

TEST(Layout, FindsAGridThatLacksCablesAndSwitches) {
  for (const auto& [spec, sizes] :
       std::vector<std::pair<std::string, std::vector<int>>>{{"torus:dims=8x10", {10, 8}},
                                                             {"torus:dims=6x5x7", {7, 6, 5}},
                                                             {"torus:dims=4x4x4", {4, 4, 4}},
                                                             {"torus:dims=3x8x2", {8, 3, 2}},
                                                             {"mesh:dims=9x7", {9, 7}},
                                                             {"mesh:dims=5x4x3", {5, 4, 3}},
                                                             {"hyperx:dims=12x8", {12, 8}},
                                                             {"hyperx:dims=4x3x5", {5, 4, 3}}}) {
    for (int seed = 1; seed <= 6; ++seed) {
      const std::string damaged =
          fmt::format("{},fail_links=3%,fail_switches={},seed={}", spec, seed % 2, seed);
      EXPECT_TRUE(is_drawn_as_grid(captured(damaged), sizes)) << damaged;
    }
  }
}

TEST(Layout, FindsAGridWithTwoCablesSwapped) {
  for (const std::string family : {"torus", "hyperx"}) {
    for (std::size_t first = 0; first < 40; first += 3) {
      const Fabric whole = captured(family + ":dims=8x7");
      FabricDraft draft = whole.draft();
      std::vector<Cable*> inner;
      for (Cable& cable : draft.cables) {
        if (whole.node(cable.a.node).is_switch() && whole.node(cable.b.node).is_switch())
          inner.push_back(&cable);
      }
      std::swap(inner[first]->b, inner[inner.size() - 1 - first / 2]->b);
      EXPECT_TRUE(is_drawn_as_grid(Fabric(draft), {8, 7}, 2)) << family << first;
    }
  }
}

TEST(Layout, KeepsPodsAndPlanesTogetherWhenCablesFail) {
  const layout::Layout layout = layout::lay_out(captured("fattree:radix=12,levels=3,fail_links=3%"));
  EXPECT_EQ(std::set(layout.clusters.begin(), layout.clusters.end()).size(), 12U + 12U + 6U);
}

TEST(Layout, TellsTheCablesThatWrapAround) {
  const auto wrapping = [](const std::string& spec) {
    const Fabric fabric = captured(spec);
    const layout::Layout layout = layout::lay_out(fabric);
    return std::ranges::count_if(fabric.graph().channels(), [&](const Channel& channel) {
      return layout.wraps_around(channel.from, channel.to);
    });
  };
  EXPECT_EQ(wrapping("torus:dims=6x5"), 2 * 11);
  for (const char* spec : {"mesh:dims=6x5", "hyperx:dims=6x5", "torus:dims=6"})
    EXPECT_EQ(wrapping(spec), 0) << spec;
}

TEST(Layout, SpectralPlacesKeepNeighboursClose) {
  const Fabric fabric = load_fabric("mesh:dims=12x12");
  const layout::Places places = layout::spectral_places(fabric.graph());
  double length = 0;
  for (const Channel& channel : fabric.graph().channels())
    length += std::hypot(places[channel.from].x - places[channel.to].x,
                         places[channel.from].y - places[channel.to].y);
  EXPECT_LT(length / fabric.graph().channels().size(), 2.5);  // about 11 for random places
}

}  // namespace
}  // namespace weft::test
