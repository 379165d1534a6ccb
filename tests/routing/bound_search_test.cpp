#include "routing/verify/bound_search.hpp"

#include <cmath>
#include <set>

#include <gtest/gtest.h>

#include "routing/engine.hpp"
#include "routing/verify/verify.hpp"
#include "support/quick_random.hpp"
#include "support/threads.hpp"
#include "tests/routing/exact_loads.hpp"
#include "topologies/builder.hpp"
#include "topologies/load.hpp"

namespace weft::test {
namespace {

using Cables = std::vector<std::pair<unsigned, unsigned>>;

Fabric cabled(const std::vector<unsigned>& hosts, const Cables& cables, std::uint8_t lmc = 0) {
  generators::FabricBuilder builder("cabled");
  std::vector<NodeId> switches;
  for (const unsigned count : hosts)
    builder.attach_hosts(switches.emplace_back(builder.add_switch("switch")), count);
  for (const auto& [a, b] : cables) builder.connect(switches.at(a), switches.at(b));
  for (Node& node : builder.draft().nodes) {
    for (PortAddress& address : node.ports) address.lmc = node.is_switch() ? 0 : lmc;
  }
  return std::move(builder).finish();
}

/// As a capture has it, without what its generator knew.
Fabric captured(const std::string& spec) {
  FabricDraft draft = load_fabric(spec).draft();
  draft.family.clear();
  for (Node& node : draft.nodes) node.coordinates.clear();
  return Fabric(std::move(draft));
}

Routing routed(const Fabric& fabric) { return route(fabric, find_engine("minhop")); }

LoadBound bound_of(const Fabric& fabric) { return verify(fabric, routed(fabric), {.bisections = 0}).bound; }

std::vector<LoadBound> all_bounds(const Fabric& fabric, const Routing& routing) {
  const verifier::Subject subject{fabric, routing};
  return load_bounds(subject, count_host_routes(subject));
}

/// Before any rounding.
double split_load(const LoadBound& bound) {
  return static_cast<double>(bound.routes) / static_cast<double>(bound.channels);
}

/// May be split, with parallel and loopback cables, switches without hosts, and an LMC.
Fabric random_fabric(QuickRandom& random, unsigned most_switches, unsigned most_hosts) {
  std::vector<unsigned> hosts(2 + random.below(most_switches - 1));
  const bool even = random.below(3) == 0;
  for (unsigned& count : hosts) count = even ? 2 * random.below(2) : random.below(most_hosts + 1);
  Cables cables;
  for (unsigned i = 1; i < hosts.size(); ++i) {
    if (random.below(10) > 0) cables.emplace_back(i, random.below(i));
  }
  for (unsigned extra = random.below(hosts.size() + 1); extra > 0; --extra) {
    const unsigned from = random.below(hosts.size());
    cables.emplace_back(from, random.below(hosts.size()));
  }
  return cabled(hosts, cables, random.below(4) == 0 ? 1 : 0);
}

/// Half have some entries changed at random, which loses routes and sends others the long way.
Routing random_routing(QuickRandom& random, const Fabric& fabric) {
  Routing routing = routed(fabric);
  if (random.below(2) == 0) return routing;
  for (const Endpoint& endpoint : fabric.graph().endpoints()) {
    for (PortNumber& port : routing.tables.toward(endpoint.address.lid)) {
      if (random.below(8) == 0) port = static_cast<PortNumber>(random.below(6));
    }
  }
  return routing;
}

TEST(BoundSearch, NoCutOrMeanIsAboveTheLinearProgram) {
  std::set<CutKind> kinds;
  unsigned complete = 0, met = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    QuickRandom random(seed);
    const Fabric fabric =
        seed % 6 > 0 ? random_fabric(random, 10, 3)
                     : load_fabric(fmt::format(
                           "{},fail_links=2,fail_seed={}",
                           std::array{"torus:dims=4x3", "mesh:dims=3x4,hosts=2", "hyperx:dims=4x3",
                                      "fattree:radix=4,levels=3", "dragonfly:routers=3,global=1"}[seed % 5],
                           seed));
    const Routing routing = random_routing(random, fabric);
    const double least = least_split_load(fabric.graph(), arriving_routes(fabric, routing));
    double highest = 0;
    for (const LoadBound& bound : all_bounds(fabric, routing)) {
      ASSERT_LE(split_load(bound), least + 1e-9) << "seed " << seed << ", " << to_string(bound.kind);
      if (bound.gate == no_switch && bound.multiple_of == 1) {
        ASSERT_LE(bound.load, std::ceil(least - 1e-9)) << "seed " << seed;
      }
      highest = std::max(highest, split_load(bound));
      kinds.insert(bound.kind);
    }
    if (verify(fabric, routing, {.bisections = 0}).loses_routes()) continue;
    ++complete;
    met += highest > least - 1e-9 ? 1 : 0;
    EXPECT_GE(highest, 0.9 * least) << "seed " << seed;
  }
  EXPECT_EQ(kinds.size(), 8);
  EXPECT_GT(met, 0.9 * complete);
}

TEST(BoundSearch, EqualsTheLinearProgramOnRegularFamilies) {
  for (const char* spec :
       {"fattree:radix=6", "fattree:radix=8,taper=3", "fattree:radix=4,levels=3", "fattree:radix=6,lmc=1",
        "torus:dims=7", "torus:dims=5x3,hosts=2", "torus:dims=4x4", "torus:dims=4x2x2", "mesh:dims=6,hosts=3",
        "mesh:dims=5x3", "mesh:dims=3x3x2,cables=2", "hyperx:dims=5x3,hosts=2", "hyperx:dims=3x3x2",
        "flatfly:k=4,n=3", "slimfly:q=3", "dragonfly+:leaves=2", "rail:radix=8,rails=2"}) {
    for (const Fabric& fabric : {load_fabric(spec), captured(spec)}) {
      const Routing routing = routed(fabric);
      EXPECT_NEAR(split_load(std::ranges::max(all_bounds(fabric, routing), {}, split_load)),
                  least_split_load(fabric.graph(), arriving_routes(fabric, routing)), 1e-9)
          << spec;
    }
  }
}

TEST(BoundSearch, NoTablesGetBelowIt) {
  unsigned by_gate = 0, by_multiple = 0;
  for (unsigned seed = 0; seed < 3000; ++seed) {
    QuickRandom random(seed);
    const Fabric fabric = random_fabric(random, 4, 2);
    const Routing routing = random_routing(random, fabric);
    const LoadBound bound = verify(fabric, routing, {.bisections = 0}).bound;
    const std::vector<RoutesToLid> routes = arriving_routes(fabric, routing);
    if (bound.load == 0 || routes.size() > 8) continue;
    ASSERT_FALSE(some_tables_reach(fabric.graph(), routes, bound.load - 1)) << "seed " << seed;
    by_gate += bound.gate != no_switch ? 1 : 0;
    by_multiple += bound.multiple_of > 1 ? 1 : 0;
  }
  EXPECT_GT(by_gate, 10);
  EXPECT_GT(by_multiple, 5);
}

/// Expects the bound, and that some tables meet it.
LoadBound expect_least(const Fabric& fabric, std::uint64_t load) {
  LoadBound bound = bound_of(fabric);
  EXPECT_EQ(bound.load, load);
  const std::vector<RoutesToLid> routes = arriving_routes(fabric, routed(fabric));
  EXPECT_TRUE(some_tables_reach(fabric.graph(), routes, load));
  EXPECT_FALSE(some_tables_reach(fabric.graph(), routes, load - 1));
  return bound;
}

TEST(BoundSearch, OneSpineCannotDivideTheRoutesToAHost) {
  // Three hosts behind two cables: one cable takes two hosts' routes from the four others.
  const LoadBound bound =
      expect_least(cabled({3, 0, 2, 2}, {{0, 1}, {0, 1}, {1, 2}, {1, 2}, {1, 3}, {1, 3}}), 8);
  EXPECT_EQ(split_load(bound), 6);
  EXPECT_EQ(bound.gate, SwitchId{1});
  EXPECT_EQ(bound.side, std::vector{SwitchId{0}});
}

TEST(BoundSearch, TwoSpinesCan) {
  EXPECT_EQ(expect_least(cabled({3, 2, 2}, {{0, 1}, {0, 2}, {1, 2}}), 6).gate, no_switch);
}

TEST(BoundSearch, AnLmcMultipliesTheRoutesButLetsASpineDivideThem) {
  expect_least(cabled({3, 4}, {{0, 1}, {0, 1}}), 8);
  expect_least(cabled({3, 4}, {{0, 1}, {0, 1}}, 1), 12);
}

TEST(BoundSearch, TheHostsOfASwitchMoveTogether) {
  const LoadBound bound = expect_least(cabled({3, 3}, {{0, 1}, {0, 1}}), 6);
  EXPECT_EQ(split_load(bound), 4.5);
  EXPECT_EQ(bound.multiple_of, 3);
}

TEST(BoundSearch, LeavesOutLoopbackCablesAndOtherParts) {
  expect_least(cabled({2, 3, 1, 1, 5}, {{0, 1}, {0, 0}, {2, 3}, {2, 3}}), 6);
  EXPECT_EQ(bound_of(cabled({4, 0}, {{0, 1}})).load, 0);
}

TEST(BoundSearch, CountsOnlyTheRoutesThatArrive) {
  const Fabric line = cabled({2, 2, 2}, {{0, 1}, {1, 2}});
  EXPECT_EQ(bound_of(line).load, 8);
  Routing routing = routed(line);
  for (const Endpoint& endpoint : line.graph().endpoints())
    routing.tables.toward(endpoint.address.lid)[2] = no_route;
  EXPECT_EQ(verify(line, routing).bound.load, 4);
}

TEST(BoundSearch, FindsTheFewCablesBetweenTwoRandomHalves) {
  Cables cables{{0, 50}, {7, 61}, {23, 88}};
  const Fabric half = load_fabric("random:switches=50,degree=6");
  for (const Channel& channel : half.graph().channels()) {
    for (const unsigned first : {0, 50}) {
      if (channel.from < channel.to) cables.emplace_back(first + raw(channel.from), first + raw(channel.to));
    }
  }
  const LoadBound bound = bound_of(cabled(std::vector(100, 1U), cables));
  EXPECT_EQ(bound.kind, CutKind::Bisection);
  EXPECT_EQ(bound.load, (50 * 50 + 2) / 3);
}

TEST(BoundSearch, NamesTheCutFromTheCablingAlone) {
  struct Case {
    const char* spec;
    CutKind kind;
    std::uint64_t load;
  };
  for (const Case& known :
       std::vector<Case>{{"torus:dims=8x8", CutKind::Mean, 64},
                         {"fattree:radix=8,levels=3", CutKind::Tier, 128 - 4},
                         {"fattree:radix=8,fail_links=1", CutKind::Switch, 4 * 10},  // 28 LIDs over 3 uplinks
                         {"hyperx:dims=12x8,hosts=7", CutKind::Dimension, 84 * 84 / 12},
                         {"lomonosov2", CutKind::Dimension, 384 * 384 / 48},
                         {"mesh:dims=6x6x6,hosts=2", CutKind::Slice, 216 * 216 / 36},
                         {"slimfly:q=3,hosts=1", CutKind::Groups, 7},
                         {"dragonfly:routers=6,global=1,hosts=2", CutKind::Groups, 12 * 12},
                         {"dragonfly:routers=6,global=1,hosts=2,fail_links=10", CutKind::Pod, 12 * 72 / 4},
                         {"dragonfly+:leaves=4,global=1,hosts=1", CutKind::Tier, 4 * 16 / 4}}) {
    const LoadBound bound = bound_of(captured(known.spec));
    EXPECT_EQ(to_string(bound.kind), to_string(known.kind)) << known.spec;
    EXPECT_EQ(bound.load, known.load) << known.spec;
  }
}

TEST(BoundSearch, IsTheSameForEveryEngineAndThreadCount) {
  const Fabric fabric = load_fabric("random:switches=60,degree=3,hosts=2");
  const LoadBound first = bound_of(fabric);
  for (const unsigned threads : {1, 8}) {
    with_threads(threads, [&] {
      const Verdict verdict = verify(fabric, route(fabric, find_engine("updn")));
      EXPECT_GT(verdict.detours, 0);
      EXPECT_EQ(verdict.bound.load, first.load);
      EXPECT_EQ(verdict.bound.side, first.side);
    });
  }
}

}  // namespace
}  // namespace weft::test
