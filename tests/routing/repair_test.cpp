#include "routing/repair/carry_over.hpp"
#include "routing/repair/rerouting.hpp"
#include "routing/verify/change_over_verdict.hpp"
#include "support/threads.hpp"
#include "tests/routing/engine_helpers.hpp"
#include "topologies/failures.hpp"

namespace weft::test {
namespace {

Verdict quick_verdict(const Fabric& fabric, const Routing& routing, unsigned bisections = 0) {
  return verify(fabric, routing, {.bisections = bisections, .bound = false});
}

/// A fabric that changes, and a manager that repairs its routing.
class Managed {
 public:
  explicit Managed(const Fabric& fabric, std::string_view engine = "weave", EngineOptions options = {})
      : now{fabric, route(fabric, find_engine(engine), options)},
        engine_(find_engine(engine)),
        options_(std::move(options)) {}

  /// Checks all that a repair promises, and returns it.
  Rerouting change_to(const Fabric& fabric) {
    Rerouting change = reroute(now, fabric, engine_, options_);
    const Verdict verdict = quick_verdict(fabric, change.routing);
    EXPECT_EQ(verdict.unreachable, verdict.disconnected);
    EXPECT_EQ(verdict.forwarding_loops, 0);
    EXPECT_TRUE(verdict.deadlock_free() || !engine_.promises_deadlock_freedom);
    EXPECT_TRUE(is_safe_for_any_traffic(verdict) || engine_.name != "weave");
    const LevelUse use = change.stays_safe_for_connections ? LevelUse::Connections : LevelUse::Own;
    const ChangeOverVerdict steps =
        verify_change_over(fabric, change.before, change.routing, change.change_over, use);
    EXPECT_TRUE(steps.safe() || !change.stays_deadlock_free);
    EXPECT_EQ(steps.changed_entries, change.change_over.size());
    if (!change.afresh) {
      EXPECT_EQ(change.routing.levels, change.before.levels);
      expect_no_route_is_lost_meanwhile(fabric, change);
    }
    if (verdict.complete() && !change.routing.multicast.empty()) {
      const SwitchGraph& graph = fabric.graph();
      EXPECT_EQ(change.routing.multicast[0].ports.size(),
                graph.host_count() + 2 * (graph.switch_count() - 1));
    }
    now = {fabric, change.routing, change.displaced};
    return change;
  }

  RoutedFabric now;

 private:
  static void expect_no_route_is_lost_meanwhile(const Fabric& fabric, const Rerouting& change) {
    Routing state = change.before;
    for (const EntryChange& entry : change.change_over) {
      const Route route{fabric.graph().endpoints_at(entry.at)[0], entry.lid};
      const RouteEnd earlier = trace_route(fabric, state, route).end;
      state.tables.set_port(entry.at, entry.lid, entry.port);
      ASSERT_TRUE(earlier != RouteEnd::Delivered || trace_route(fabric, state, route).end == earlier);
    }
  }

  const Engine& engine_;
  EngineOptions options_;
};

std::vector<CableId> switch_cables(const Fabric& fabric) {
  std::vector<CableId> cables;
  for (const CableId id : fabric.cables().ids()) {
    const Cable& cable = fabric.cables()[id];
    if (fabric.node(cable.a.node).is_switch() && fabric.node(cable.b.node).is_switch()) cables.push_back(id);
  }
  return cables;
}

const std::vector<std::string> regular_fabrics{"fattree:radix=8,levels=3", "torus:dims=4x4x3,hosts=2",
                                               "dragonfly:routers=4", "hyperx:dims=4x4,hosts=3"};

TEST(Repair, AnUnchangedFabricKeepsItsRouting) {
  for (const std::string& spec : regular_fabrics) {
    for (const char* damage : {"", ",fail_links=3"}) {
      for (const char* engine : {"weave", "minhop", "dfsssp"}) {
        Managed managed(load_fabric(spec + damage), engine);
        const Rerouting change = managed.change_to(managed.now.fabric);
        EXPECT_TRUE(change.routing == change.before) << spec << damage << ' ' << engine;
      }
    }
  }
}

TEST(Repair, OneFailedCableChangesFewEntriesSafelyAndItsReturnRestoresThem) {
  for (const std::string& spec : regular_fabrics) {
    const Fabric whole = load_fabric(spec);
    const Managed intact(whole);
    const std::size_t entries = whole.graph().switch_count() * whole.graph().endpoints().size();
    int restored = 0;
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
      SCOPED_TRACE(fmt::format("{} {}", spec, seed));
      Managed managed = intact;
      const Rerouting change = managed.change_to(with_failures(whole, {.links = 1, .seed = seed}));
      EXPECT_TRUE(change.stays_safe_for_connections);
      EXPECT_LT(change.change_over.size(), entries / 10);
      EXPECT_TRUE(managed.change_to(whole).stays_safe_for_connections);
      EXPECT_LE(100 * quick_verdict(whole, managed.now.routing).max_load,
                110 * quick_verdict(whole, intact.now.routing).max_load);
      restored += managed.now.routing == intact.now.routing && managed.now.displaced.empty() ? 1 : 0;
    }
    // Routes between the top switches of a tree turn at one leaf, and may have no safe way back to it.
    EXPECT_GE(restored, spec.starts_with("fattree") ? 10 : 12) << spec;
  }
}

TEST(Repair, EveryCableOfATreeHasASafeRepairOnOneVl) {
  const Fabric whole = load_fabric("fattree:radix=6,levels=3");
  const Managed intact(whole);
  for (const CableId cable : switch_cables(whole)) {
    const Fabric fabric = without(whole, {}, {cable});
    const Rerouting change = Managed(intact).change_to(fabric);
    EXPECT_TRUE(change.stays_deadlock_free) << raw(cable);
    EXPECT_EQ(quick_verdict(fabric, change.routing).detours, 0) << raw(cable);
  }
}

TEST(Repair, RoutesGiveWayWhereTheOldDependenciesLeaveNoRoom) {
  // On one VL, the graph of a torus is full.
  const Fabric whole = load_fabric("torus:dims=5x5,hosts=2");
  const Managed intact(whole, "weave", {.lanes = 1});
  std::size_t safe = 0;
  for (const CableId cable : switch_cables(whole))
    safe += Managed(intact).change_to(without(whole, {}, {cable})).stays_deadlock_free ? 1 : 0;
  EXPECT_GE(safe, 45);
}

TEST(Repair, AHostThatComesOrGoesChangesOnlyItsOwnEntries) {
  for (const std::string& spec : regular_fabrics) {
    const Fabric whole = load_fabric(spec);
    const Endpoint host = hosts_of(whole)[5];
    Managed managed(whole);
    const double bandwidth = quick_verdict(whole, managed.now.routing, 200).ebb.mean;
    EXPECT_THAT(managed.change_to(without(whole, {host.port.node}, {})).change_over, ::testing::IsEmpty())
        << spec;
    const ChangeOver changes = managed.change_to(whole).change_over;
    EXPECT_EQ(changes.size(), whole.graph().switch_count()) << spec;
    EXPECT_THAT(changes, ::testing::Each(::testing::Field(&EntryChange::lid, host.address.lid)));
    EXPECT_NEAR(quick_verdict(whole, managed.now.routing, 200).ebb.mean, bandwidth, 0.003) << spec;
  }
}

TEST(Repair, AHostThatReturnsTakesSlsThatFit) {
  const Fabric whole = load_fabric("torus:dims=5x5,hosts=2");
  for (const char* engine : {"dfsssp", "lash", "dor"}) {
    Managed managed(whole, engine);
    managed.change_to(without(whole, {hosts_of(whole)[8].port.node}, {}));
    const Rerouting change = managed.change_to(whole);
    EXPECT_TRUE(change.stays_deadlock_free) << engine;
    EXPECT_EQ(change.change_over.size(), 25) << engine;
  }
}

TEST(Repair, UnevenTablesAreNotRewritten) {
  const Fabric whole = load_fabric("fattree:radix=24,levels=2");
  Routing uneven = route(whole, find_engine("weave"));
  uneven.multicast.clear();
  std::mt19937_64 random(1);
  for (const Endpoint& host : hosts_of(whole)) {
    for (const SwitchId at : whole.graph().switches()) {
      const IdRange<ChannelId> up = whole.graph().channels_from(at);
      if (at != host.attached && whole.graph().hosts_at(at) > 0)
        uneven.tables.set_port(at, host.address.lid, whole.graph().channels()[up[random() % up.size()]].port);
    }
  }
  const Fabric fabric = with_failures(whole, {.links = 1});
  const Repair change = repair(fabric, carry_over(whole, uneven, fabric), find_engine("weave"));
  EXPECT_LT(change.change_over.size(), 36 * (36 + 288) / 10);
}

TEST(Repair, HostsThatSwapPlacesAreFoundAtTheirNewPorts) {
  const Fabric whole = load_fabric("fattree:radix=6,levels=3");
  const std::vector<Endpoint> hosts = hosts_of(whole);
  FabricDraft draft = whole.draft();
  const auto end_at = [&](const Endpoint& host) -> PortRef& {
    Cable& cable = draft.cables[whole.cable_at(host.port).value()];
    return cable.a == host.port ? cable.a : cable.b;
  };
  std::swap(end_at(hosts.front()), end_at(hosts.back()));
  const Rerouting change = Managed(whole).change_to(Fabric(std::move(draft)));
  EXPECT_TRUE(change.stays_deadlock_free);
  for (const EntryChange& entry : change.change_over)
    EXPECT_THAT(entry.lid, ::testing::AnyOf(hosts.front().address.lid, hosts.back().address.lid));
}

TEST(Repair, ACableThatTheOldTablesNeverKnewIsTakenUp) {
  const Fabric whole = load_fabric("fattree:radix=12,levels=2");
  Managed managed(with_failures(whole, {.links = 2}));
  const std::uint64_t before = quick_verdict(managed.now.fabric, managed.now.routing).max_load;
  EXPECT_TRUE(managed.change_to(whole).stays_deadlock_free);
  const Verdict after = quick_verdict(whole, managed.now.routing);
  EXPECT_LT(after.max_load, before);
  EXPECT_GT(std::ranges::min(after.loads), after.mean_load / 2);
}

TEST(Repair, RoutesLeaveACableThatHasBecomeSlow) {
  const Fabric whole = load_fabric("fattree:radix=8,levels=2");
  const Fabric slow = with_slow_cable(whole, ChannelId{3}, parse_link_rate("1xSDR").value());
  Managed managed(whole);
  for (int sweep = 0; sweep < 2; ++sweep) {
    EXPECT_TRUE(managed.change_to(slow).stays_deadlock_free);
    EXPECT_EQ(quick_verdict(slow, managed.now.routing).loads[ChannelId{3}], 0);
  }
}

TEST(Repair, EverySlIsAsSafeAsSl0AtASwitchThatReturns) {
  const Fabric whole = load_fabric("torus:dims=5x5,hosts=1");
  Managed managed(with_failures(whole, {.switches = 1}));
  ASSERT_FALSE(managed.now.routing.lanes.is_default());
  ASSERT_FALSE(managed.change_to(whole).afresh);
  for (const NodeId node : whole.nodes().ids()) {
    for_each_port_pair(whole, node, [&](PortNumber in, PortNumber out) {
      const LaneTable& table = managed.now.routing.lanes.table(node, in, out);
      if (whole.node(node).is_switch() && whole.node(whole.peer({node, out}).value().node).is_switch()) {
        EXPECT_THAT(table, ::testing::Each(table[0]));
      }
    });
  }
}

TEST(Repair, QualityDoesNotDecayOverManyFailuresAndReturns) {
  for (const std::string& spec : regular_fabrics) {
    const Fabric whole = load_fabric(spec);
    const std::vector<CableId> cables = switch_cables(whole);
    Managed managed(whole);
    const Verdict fresh = quick_verdict(whole, managed.now.routing, 200);
    std::mt19937_64 random(1);
    std::vector<CableId> down;
    for (int failures = 0; failures < 30 || !down.empty();) {
      if (failures < 30 && down.size() < 3 && (down.empty() || random() % 2 == 0)) {
        down.push_back(cables[random() % cables.size()]);
        ++failures;
      } else {
        down.erase(down.begin() + static_cast<std::ptrdiff_t>(random() % down.size()));
      }
      EXPECT_FALSE(managed.change_to(without(whole, {}, down)).afresh) << spec << ' ' << failures;
    }
    const Verdict last = quick_verdict(whole, managed.now.routing, 200);
    EXPECT_GE(last.ebb.mean, 0.99 * fresh.ebb.mean) << spec;
    EXPECT_LE(10 * last.max_load, 11 * fresh.max_load) << spec;
  }
}

TEST(Repair, AnyEnginesRoutingStaysSoundUnderAnyDamage) {
  std::size_t repairs = 0, changes = 0;
  std::mt19937_64 random(7);
  for (const char* spec :
       {"fattree:radix=4,levels=3,lmc=1", "torus:dims=4x4,hosts=1,lmc=1", "torus:dims=2x2,hosts=2",
        "torus:dims=7,hosts=1", "slimfly:q=5,hosts=1", "dragonfly:routers=4"}) {
    for (const char* engine : {"weave", "dfsssp", "lash", "updn", "minhop"}) {
      const Fabric whole = load_fabric(spec);
      Managed managed(whole, engine);
      for (int event = 0; event < 6; ++event, ++changes) {
        SCOPED_TRACE(fmt::format("{} {} {}", spec, engine, event));
        const Failures failures{random() % 3, random() % 4 == 0 ? 1U : 0U, random()};
        repairs += managed.change_to(with_failures(whole, failures)).afresh ? 0 : 1;
      }
    }
  }
  EXPECT_GT(2 * repairs, changes);
}

TEST(Repair, MendsAForwardingLoopInTheOldTables) {
  const Fabric fabric = load_fabric("fattree:radix=4,levels=2");
  Routing old = route(fabric, find_engine("weave"));
  const std::vector<Endpoint> hosts = hosts_of(fabric);
  const Lid lid = hosts.back().address.lid;
  const ChannelId up = path_of(fabric, old.tables, hosts.front().attached, lid).front();
  const Channel& down = fabric.graph().channels()[fabric.graph().channels()[up].reverse];
  old.tables.set_port(down.from, lid, down.port);
  const Repair change = repair(fabric, old, find_engine("weave"));
  EXPECT_FALSE(change.afresh);
  EXPECT_TRUE(is_safe_for_any_traffic(quick_verdict(fabric, change.routing)));
  EXPECT_FALSE(verify_change_over(fabric, old, change.routing, change.change_over).safe());
}

TEST(Repair, IsTheSameAtAnyThreadCount) {
  const Fabric whole = load_fabric("torus:dims=5x5x3,hosts=2");
  const Fabric fabric = with_failures(whole, {.links = 3});
  const Routing before = carry_over(whole, route(whole, find_engine("weave")), fabric);
  std::vector<ChangeOver> orders;
  for (const unsigned threads : {1, 2, 8})
    with_threads(threads,
                 [&] { orders.push_back(repair(fabric, before, find_engine("weave")).change_over); });
  EXPECT_THAT(orders, ::testing::Each(orders[0]));
}

TEST(Repair, AManagerRoutesFromScratchWhenLidsHaveChanged) {
  const Fabric whole = load_fabric("fattree:radix=4,levels=2");
  FabricDraft draft = whole.draft();
  const PortRef port = hosts_of(whole)[0].port;
  draft.nodes[port.node].ports[port.port].lid = Lid{999};
  EXPECT_TRUE(Managed(whole).change_to(Fabric(std::move(draft))).afresh);
}

}  // namespace
}  // namespace weft::test
