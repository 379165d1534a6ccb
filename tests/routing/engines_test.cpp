// The common suite: what every registered engine must do, judged by the verifier.

#include <rapidcheck.h>

#include "support/disjoint_sets.hpp"
#include "support/log.hpp"
#include "support/threads.hpp"
#include "tests/helpers/expect_error.hpp"
#include "tests/routing/engine_helpers.hpp"
#include "topologies/graph/distances.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;
using Pairs = std::vector<std::pair<unsigned, unsigned>>;

/// A fabric by the numbers of its switches.
struct Sketch {
  unsigned switches = 0;
  Pairs cables;
  std::vector<std::vector<unsigned>> adapters;  // the switch of each port
  std::vector<unsigned> aggregation_nodes;
  unsigned lmc = 0;
  bool adapters_back_to_back = false;
  bool mixed_rates = false;
};

Fabric build(const Sketch& sketch) {
  generators::FabricBuilder builder("sketch");
  for (unsigned i = 0; i < sketch.switches; ++i) builder.add_switch(fmt::format("s{}", i), 1);
  for (const auto& [a, b] : sketch.cables) builder.connect(NodeId{a}, NodeId{b});
  for (const std::vector<unsigned>& ports : sketch.adapters) {
    const NodeId adapter = builder.add_adapter("host");
    for (const unsigned at : ports) builder.connect(adapter, NodeId{at});
  }
  for (const unsigned at : sketch.aggregation_nodes) {
    builder.connect(builder.add_adapter("aggregation", NodeKind::Aggregation), NodeId{at});
  }
  if (sketch.adapters_back_to_back) {
    const NodeId first = builder.add_adapter("left");
    builder.connect(first, builder.add_adapter("right"));
  }
  FabricDraft draft = std::move(builder).finish().draft();
  for (const PortRef port : addressed_ports(draft)) {
    Node& node = draft.nodes[port.node];
    node.ports[port.port].lid = no_lid;
    node.ports[port.port].lmc = node.is_switch() ? 0 : sketch.lmc;
  }
  for (const CableId id : draft.cables.ids()) {
    if (sketch.mixed_rates && raw(id) % 3 == 0) draft.cables[id].rate.speed = LinkSpeed::Hdr;
  }
  assign_missing_lids(draft);
  return Fabric(std::move(draft));
}

Sketch with_a_host_each(unsigned switches, Pairs cables) {
  Sketch sketch{switches, std::move(cables)};
  for (unsigned i = 0; i < switches; ++i) sketch.adapters.push_back({i});
  return sketch;
}

const Sketch ring_of_five = with_a_host_each(5, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 0}});

unsigned draw(unsigned least, unsigned most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

/// Random cables, loopback and parallel ones among them, or a ring or a tree that has lost some.
Pairs draw_cables(unsigned switches) {
  Pairs cables;
  const unsigned shape = draw(0, 3);
  const unsigned spines = 1 + switches / 4;
  for (unsigned i = 0; i < switches; ++i) {
    if (shape == 1 && draw(0, 15) > 0) cables.emplace_back(i, (i + 1) % switches);
    if (shape == 2 && i > 0) cables.emplace_back(i, draw(0, i - 1));
    for (unsigned spine = 0; shape == 3 && i >= spines && spine < spines; ++spine) {
      if (draw(0, 2) > 0) cables.emplace_back(i, spine);
    }
  }
  for (unsigned n = draw(0, shape == 0 ? 3 * switches : switches / 2); n > 0; --n) {
    const unsigned from = draw(0, switches - 1);
    cables.emplace_back(from, draw(0, switches - 1));
    if (draw(0, 5) == 0) cables.push_back(cables.back());
  }
  return cables;
}

Sketch draw_sketch() {
  Sketch sketch{draw(1, 28)};
  sketch.cables = draw_cables(sketch.switches);
  sketch.adapters.resize(draw(0, 2 * sketch.switches));
  for (std::vector<unsigned>& ports : sketch.adapters) {
    ports.resize(draw(0, 3) == 0 ? draw(2, 3) : 1);
    for (unsigned& at : ports) at = draw(0, sketch.switches - 1);
  }
  sketch.aggregation_nodes.resize(draw(0, 3));
  for (unsigned& at : sketch.aggregation_nodes) at = draw(0, sketch.switches - 1);
  sketch.lmc = draw(0, 1) * draw(1, 2);
  sketch.adapters_back_to_back = draw(0, 9) == 0;
  sketch.mixed_rates = draw(0, 1) == 1;
  return sketch;
}

EngineOptions draw_options(const Fabric& fabric) {
  EngineOptions options{draw(1, 8), draw(0, 3) == 0, draw(0, 1) == 1};
  if (draw(0, 2) > 0) return options;
  for (const Endpoint& endpoint : fabric.graph().endpoints()) {
    if (draw(0, 2) > 0) continue;
    if (endpoint.kind == NodeKind::Switch) options.root_switches.push_back(endpoint.address.guid);
    if (endpoint.is_host())
      (draw(0, 1) == 0 ? options.compute_nodes : options.io_nodes).push_back(endpoint.address.guid);
  }
  return options;
}

/// Ordered pairs of endpoints that no cables join.
std::uint64_t pairs_apart(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  IdVector<SwitchId, SwitchId> part;
  for (const SwitchId id : graph.switches()) part.push_back(id);
  for (const Channel& channel : graph.channels()) {
    std::ranges::replace(part, SwitchId{part[channel.from]}, SwitchId{part[channel.to]});
  }
  std::uint64_t apart = 0;
  for (const Endpoint& a : graph.endpoints()) {
    for (const Endpoint& b : graph.endpoints()) {
      const bool on_switches = a.attached != no_switch && b.attached != no_switch;
      const bool joined = on_switches ? part[a.attached] == part[b.attached] : fabric.peer(a.port) == b.port;
      apart += joined || &a == &b ? 0 : 1;
    }
  }
  return apart;
}

/// Path-SL files name a source by its node.
bool ports_of_a_node_share_levels(const Fabric& fabric, const PathLevels& levels) {
  const auto& endpoints = fabric.graph().endpoints();
  IdVector<NodeId, EndpointId> one_port(fabric.nodes().size());
  for (const EndpointId id : endpoints.ids()) one_port[endpoints[id].port.node] = id;
  for (const EndpointId id : endpoints.ids()) {
    for (const Lid lid : IdRange<Lid>(1, raw(fabric.top_lid()) + 1)) {
      if (levels.level(id, lid) != levels.level(one_port[endpoints[id].port.node], lid)) return false;
    }
  }
  return true;
}

bool both_directions_share_levels(const Fabric& fabric, const PathLevels& levels) {
  const auto& endpoints = fabric.graph().endpoints();
  for (const EndpointId a : endpoints.ids()) {
    for (const EndpointId b : endpoints.ids()) {
      if (levels.level(a, endpoints[b].address.lid) != levels.level(b, endpoints[a].address.lid))
        return false;
    }
  }
  return true;
}

/// Whether the group has every host's port, and both ends of the cables of one tree over each part.
bool spans_all_hosts(const Fabric& fabric, const MulticastGroup& group) {
  const SwitchGraph& graph = fabric.graph();
  const auto has = [&](SwitchId at, PortNumber port) {
    return std::ranges::count(group.ports, SwitchPort{at, port}) == 1;
  };
  DisjointSets joined(graph.switch_count());
  std::size_t cables = 0;
  for (const Channel& channel : graph.channels()) {
    if (!has(channel.from, channel.port)) continue;
    if (!has(channel.to, graph.channels()[channel.reverse].port)) return false;
    if (channel.from <= channel.to && !joined.join(raw(channel.from), raw(channel.to))) return false;
    cables += channel.from < channel.to ? 1 : 0;
  }
  return cables + graphs::connected_parts(graph).size() == graph.switch_count() &&
         std::ranges::all_of(hosts_of(fabric), [&](const Endpoint& host) {
           return host.attached == no_switch || has(host.attached, host.switch_port);
         });
}

bool is_one_of(const Engine& engine, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, engine.name) != names.end();
}

/// What the engine gets wrong; empty if nothing.
std::string faults_of(const Engine& engine, const Fabric& fabric, const EngineOptions& options,
                      const Routing& routing) {
  const Verdict verdict = verify(fabric, routing, {.bisections = 0});
  std::string faults;
  if (verdict.unreachable + verdict.unreachable_other != pairs_apart(fabric)) faults += "unreachable pairs; ";
  if (verdict.forwarding_loops > 0) faults += "forwarding loops; ";
  if (verdict.lanes > options.lanes) faults += "too many lanes; ";
  if (engine.promises_deadlock_freedom && !verdict.deadlock_free()) faults += "a credit loop; ";
  if (verdict.detours > 0 && !is_one_of(engine, {"updn", "ar_updn", "ftree", "weave"})) faults += "detours; ";
  if (!ports_of_a_node_share_levels(fabric, routing.levels)) faults += "levels differ within a node; ";
  if (engine.name == "lash" && !both_directions_share_levels(fabric, routing.levels))
    faults += "levels differ by direction; ";
  if (is_one_of(engine, {"updn", "ar_updn", "ftree", "weave"})) {
    if (routing.levels.assigned() || !is_safe_for_any_traffic(verdict)) faults += "unsafe for some traffic; ";
    if (!spans_all_hosts(fabric, routing.multicast.at(0))) faults += "no broadcast tree; ";
  }
  return faults;
}

/// Nothing if the engine gives up.
std::optional<Routing> route_on(unsigned threads, const Engine& engine, const Fabric& fabric,
                                const EngineOptions& options = {}) {
  std::optional<Routing> routing;
  try {
    with_threads(threads, [&] { routing = route(fabric, engine, options); });
  } catch (const JobFailure&) {
    return std::nullopt;
  }
  return routing;
}

class EveryEngine : public ::testing::TestWithParam<std::size_t> {
 protected:
  ~EveryEngine() override { set_log_sink(earlier_sink_); }

  void expect_sound(const Fabric& fabric) const {
    EXPECT_EQ(faults_of(engine, fabric, {}, route(fabric, engine)), "");
  }

  const Engine& engine = engines()[GetParam()];

 private:
  LogSink earlier_sink_ = set_log_sink([](LogLevel, std::string_view) {});
};

INSTANTIATE_TEST_SUITE_P(Registered, EveryEngine, ::testing::Range<std::size_t>(0, engines().size()),
                         [](const auto& test) { return std::string(engines()[test.param].name); });

TEST_P(EveryEngine, RoutesSmallAndOddGraphs) {
  const std::vector<std::pair<const char*, Sketch>> graphs{
      {"no switch", {.adapters_back_to_back = true}},
      {"a bare switch", {1}},
      {"one switch", {1, {}, {{0}, {0}}}},
      {"no hosts", {3, {{0, 1}, {1, 2}, {2, 0}}}},
      {"loopback cables", with_a_host_each(2, {{0, 0}, {0, 1}, {1, 1}})},
      {"parallel cables", with_a_host_each(3, {{0, 1}, {0, 1}, {1, 2}, {1, 2}, {1, 2}})},
      {"a ring", ring_of_five},
      {"three parts", with_a_host_each(6, {{0, 2}, {2, 4}, {1, 3}})},
      {"an adapter across two parts", {4, {{0, 1}, {2, 3}}, {{0}, {1, 2}, {3}}}},
      {"aggregation nodes and LMC",
       {4, {{0, 2}, {0, 3}, {1, 2}, {1, 3}}, {{0}, {1}, {0, 1}}, {0, 1, 2, 3}, 3}},
      {"the most ports", with_a_host_each(3, [] {
         Pairs cables(250, {0, 1});
         cables.insert(cables.end(), 3, {1, 2});
         return cables;
       }())}};
  for (const auto& [name, sketch] : graphs) {
    SCOPED_TRACE(name);
    expect_sound(build(sketch));
  }
}

TEST_P(EveryEngine, RoutesGeneratedFabrics) {
  for (const char* spec : {"fattree:radix=8", "fattree:radix=6,levels=3,lmc=1", "fattree:radix=4,levels=4",
                           "fattree:radix=8,levels=3,taper=3,nodes=70", "torus:dims=4x4,hosts=2",
                           "mesh:dims=5x3", "hyperx:dims=4x3,cables=2"}) {
    SCOPED_TRACE(spec);
    expect_sound(load_fabric(spec));
  }
}

TEST_P(EveryEngine, KeepsItsPromiseOnOneLaneOrSaysThatItCannot) {
  const Fabric ring = build(ring_of_five);
  if (is_one_of(engine, {"dfsssp", "lash"})) {
    EXPECT_THAT([&] { route(ring, engine, {.lanes = 1}); },
                ::testing::ThrowsMessage<JobFailure>(HasSubstr("lane")));
  } else {
    // On one lane, shortest paths on this ring always make a credit loop.
    EXPECT_EQ(verify(ring, route(ring, engine, {.lanes = 1})).deadlock_free(),
              engine.promises_deadlock_freedom);
  }
}

TEST_P(EveryEngine, IsSoundAndRepeatableOnRandomDamagedMultigraphs) {
  unsigned routed = 0;
  EXPECT_TRUE(rc::check([&] {
    for (int round = 0; round < 6; ++round) {
      const Fabric fabric = build(draw_sketch());
      const EngineOptions options = draw_options(fabric);
      const std::optional<Routing> routing = route_on(1, engine, fabric, options);
      RC_ASSERT(routing || is_one_of(engine, {"dfsssp", "lash"}));
      if (routing) RC_ASSERT(faults_of(engine, fabric, options, *routing) == "");
      if (round == 0) RC_ASSERT((route_on(2, engine, fabric, options) == routing) == true);
      routed += routing ? 1 : 0;
    }
  }));
  EXPECT_GT(routed, 400);
}

TEST_P(EveryEngine, GivesTheSameTablesAtAnyThreadCount) {
  for (const char* spec :
       {"fattree:radix=12,levels=3", "hyperx:dims=8x6,hosts=3,lmc=1", "torus:dims=4x4x3,hosts=2"}) {
    const Fabric fabric = load_fabric(spec);
    const std::optional<Routing> alone = route_on(1, engine, fabric, {.lanes = max_lanes});
    ASSERT_TRUE(alone) << spec;
    for (const unsigned threads : {2, 8}) {
      EXPECT_TRUE(route_on(threads, engine, fabric, {.lanes = max_lanes}) == alone)
          << spec << ", " << threads;
    }
  }
}

TEST(OutsideEngine, LevelsAndGroupsThatDoNotExistAreRefused) {
  // It uses the level just past its budget and, when spreading, the group just past its only one.
  const Engine careless{"careless", "", false, [](const Fabric& fabric, const EngineOptions& options) {
                          const IdVector<EndpointId, std::uint32_t> groups(fabric.graph().endpoints().size(),
                                                                           options.spread_lanes ? 1 : 0);
                          Routing routing{ForwardingTables(fabric), PathLevels(fabric, groups, 1)};
                          routing.levels.toward(fabric.top_lid())[0] =
                              static_cast<ServiceLevel>(options.lanes);
                          return routing;
                        }};
  const Fabric ring = build(ring_of_five);
  EXPECT_NO_THROW(route(ring, careless, {.lanes = 14}));
  EXPECT_THROW(route(ring, careless, {.lanes = 15}), JobFailure);
  EXPECT_THROW(route(ring, careless, {.spread_lanes = true}), JobFailure);
}

}  // namespace
}  // namespace weft::test
