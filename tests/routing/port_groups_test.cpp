// The groups that engines find, and the verifier's view of any groups against a walk over every path.

#include <map>
#include <random>
#include <set>

#include <gmock/gmock.h>
#include <tbb/global_control.h>

#include "routing/engine.hpp"
#include "routing/repair/carry_over.hpp"
#include "routing/repair/repair.hpp"
#include "routing/verify/verify.hpp"
#include "support/error.hpp"
#include "topologies/load.hpp"

namespace weft {
namespace {

using enum ForwardingMode;

Routing routed(const Fabric& fabric, const char* engine, ForwardingMode mode, unsigned lanes = 8) {
  return route(fabric, find_engine(engine), {.lanes = lanes, .forwarding = mode});
}

Verdict judged(const Fabric& fabric, const Routing& routing) {
  return verify(fabric, routing, {.bisections = 2, .bound = false});
}

std::set<PortNumber> ports_of(const Routing& routing, SwitchId at, Lid lid) {
  std::set<PortNumber> ports{routing.tables.port(at, lid)};
  const PortSet& group = routing.groups.ports(at, routing.groups.group(at, lid));
  for (unsigned port = 0; port < 40; ++port) {
    if (group[port]) ports.insert(static_cast<PortNumber>(port));
  }
  return ports;
}

void add_port(const Fabric& fabric, Routing& routing, SwitchId at, Lid lid, PortNumber port) {
  if (routing.groups.empty()) routing.groups = PortGroups(fabric);
  GroupRow row(routing.groups.toward(lid).begin(), routing.groups.toward(lid).end());
  row.resize(fabric.graph().switch_count());
  row[at] = routing.groups.add(at, PortSet(routing.groups.ports(at, row[at])).set(raw(port)));
  routing.groups.assign(lid, row);
  routing.forwarding = Sprayed;
}

/// Walks every path of every route.
struct EveryPath {
  using Buffer = std::pair<ChannelId, VirtualLane>;

  EveryPath(const Fabric& given, const Routing& tables) : fabric(given), routing(tables) {
    for (const EndpointId from : graph.endpoints().ids()) {
      const Endpoint& source = graph.endpoints()[from];
      for (const Endpoint& owner : graph.endpoints()) {
        for (const Lid lid : &owner == &source ? IdRange<Lid>(0, 0) : owner.lids()) {
          const double share = source.is_host() && owner.is_host() ? 1 : 0;
          std::vector<SwitchId> path;
          lossy += walk({&owner, lid, routing.levels.level(from, lid)}, source.attached, source.switch_port,
                        {}, share, path)
                       ? 0
                       : 1;
        }
      }
    }
  }

  struct Packet {
    const Endpoint* owner;
    Lid lid;
    ServiceLevel level;
  };

  bool walk(Packet packet, SwitchId at, PortNumber in, std::optional<Buffer> held, double share,
            std::vector<SwitchId>& path) {
    if (std::ranges::count(path, at) > 0) {
      has_forwarding_loop = true;
      return false;
    }
    path.push_back(at);
    bool arrives = true;
    const std::set<PortNumber> ports = ports_of(routing, at, packet.lid);
    for (const PortNumber port : ports) {
      const ChannelId out = graph.channel_at(at, port);
      if (out == no_channel) {
        arrives = arrives && at == packet.owner->attached && port == packet.owner->switch_port;
        continue;
      }
      const Buffer next{out, routing.lanes.lane(graph.node_of(at), in, port, packet.level)};
      if (held) waits[*held].insert(next);
      loads[out] += share / ports.size();
      const Channel& back = graph.channels()[graph.channels()[out].reverse];
      arrives = walk(packet, back.from, back.port, next, share / ports.size(), path) && arrives;
    }
    path.pop_back();
    return arrives;
  }

  bool has_credit_loop() const {
    auto left = waits;
    const auto is_free = [&](const auto& wait) {
      return std::ranges::none_of(wait.second, [&](Buffer next) { return left.contains(next); });
    };
    while (std::erase_if(left, is_free) > 0) {
    }
    return !left.empty();
  }

  const Fabric& fabric;
  const Routing& routing;
  const SwitchGraph& graph = fabric.graph();
  std::map<Buffer, std::set<Buffer>> waits;
  IdVector<ChannelId, double> loads = IdVector<ChannelId, double>(graph.channels().size());
  std::uint64_t lossy = 0;
  bool has_forwarding_loop = false;
};

TEST(GroupVerdict, AgreesWithAWalkOverEveryPath) {
  std::mt19937_64 random(1);
  std::set<std::tuple<bool, bool, bool>> outcomes;
  for (const char* spec :
       {"torus:dims=4x3,hosts=2", "fattree:radix=4,levels=3,fail_links=3,seed=2",
        "random:switches=8,degree=3,hosts=1,lmc=1", "dragonfly:routers=2,global=1,hosts=2"}) {
    const Fabric fabric = load_fabric(spec);
    const SwitchGraph& graph = fabric.graph();
    for (const Routing& start : {routed(fabric, "weave", Adaptive), routed(fabric, "weave", Sprayed, 1),
                                 routed(fabric, "minhop", Hashed), routed(fabric, "dfsssp", Static)}) {
      for (unsigned trial = 0; trial < 12; ++trial) {
        SCOPED_TRACE(fmt::format("{}, trial {}", spec, trial));
        Routing routing = start;
        for (unsigned added = 0; added < (trial + 3) / 4; ++added) {
          const auto at = static_cast<SwitchId>(random() % graph.switch_count());
          add_port(fabric, routing, at, graph.endpoints().at(random() % graph.endpoints().size()).address.lid,
                   static_cast<PortNumber>(1 + random() % fabric.node(at).port_count()));
        }
        const EveryPath walked(fabric, routing);
        const Verdict verdict = judged(fabric, routing);
        EXPECT_EQ(verdict.lossy.all, walked.lossy);
        EXPECT_EQ(verdict.forwarding_loops > 0, walked.has_forwarding_loop);
        outcomes.emplace(walked.lossy > 0, walked.has_forwarding_loop, walked.has_credit_loop());
        for (const TableFault& fault : verdict.faults) EXPECT_EQ(fault.example.end, fault.kind);
        for (const Dependency& step :
             walked.has_forwarding_loop ? std::vector<Dependency>() : verdict.credit_loops.own) {
          if (step.route) {
            EXPECT_TRUE(walked.waits.at({step.from.channel, step.from.lane})
                            .contains({step.to.channel, step.to.lane}));
          }
        }
        if (walked.has_forwarding_loop) continue;
        EXPECT_EQ(verdict.credit_loop_all, walked.has_credit_loop());
        if (walked.lossy == 0) {
          EXPECT_NEAR(verdict.max_even_split.load, std::ranges::max(walked.loads), 1e-3);
        }
      }
    }
  }
  EXPECT_GE(outcomes.size(), 5U);
}

TEST(GroupVerdict, AGroupPortWhoseVlDropsLosesRoutes) {
  const Fabric fabric = load_fabric("fattree:radix=4,levels=2");
  Routing routing = routed(fabric, "weave", Adaptive);
  const Endpoint& from = *std::ranges::find_if(fabric.graph().endpoints(), &Endpoint::is_host);
  const IdRange<ChannelId> uplinks = fabric.graph().channels_from(from.attached);
  const PortNumber kept = fabric.graph().channels()[uplinks[0]].port;
  for (const Endpoint& owner : fabric.graph().endpoints()) {
    if (owner.attached != from.attached && owner.is_host())
      routing.tables.set_port(from.attached, owner.address.lid, kept);
  }
  LaneTable dropping;
  dropping.fill(drop_lane);
  routing.lanes.set(fabric, fabric.graph().node_of(from.attached), from.switch_port,
                    fabric.graph().channels()[uplinks[1]].port, dropping);
  const Verdict verdict = judged(fabric, routing);
  EXPECT_EQ(verdict.unreachable, 0U);
  EXPECT_FALSE(verdict.complete_between_hosts());
}

TEST(GroupVerdict, AllShortestPortsOfATorusLoopOnOneLane) {
  const Fabric fabric = load_fabric("torus:dims=4x4,hosts=1");
  EXPECT_TRUE(judged(fabric, routed(fabric, "minhop", Adaptive)).credit_loop_hosts);
  const Fabric mesh = load_fabric("mesh:dims=3x3,hosts=1");
  EXPECT_FALSE(judged(mesh, routed(mesh, "dor", Static)).credit_loop_hosts);
  EXPECT_TRUE(judged(mesh, routed(mesh, "dor", Adaptive)).credit_loop_hosts);
}

TEST(PortGroups, NoEngineThatPromisesSafetyLosesItWithGroups) {
  for (const char* spec :
       {"torus:dims=5x4", "torus:dims=4x4x3,hosts=1,fail_links=4", "hyperx:dims=4x3,hosts=2,lmc=1",
        "slimfly:q=5,hosts=1", "dragonfly:routers=4,global=2,hosts=2", "dragonfly+:leaves=3,groups=4",
        "fattree:radix=6,levels=3,fail_links=15%", "fattree:radix=8,levels=2,fail_links=30%",
        "random:switches=24,degree=4,hosts=1", "mesh:dims=4x4,fail_switches=2"}) {
    const Fabric fabric = load_fabric(spec);
    for (const auto& [engine, lanes] : {std::pair("weave", 1U), {"weave", 2}, {"weave", 8}, {"ar_updn", 1}}) {
      const Routing fixed = routed(fabric, engine, Static, lanes);
      for (const ForwardingMode mode : {Hashed, Adaptive}) {
        SCOPED_TRACE(fmt::format("{}, {} on {} lanes, {}", spec, engine, lanes, to_string(mode)));
        const Routing routing = routed(fabric, engine, mode, lanes);
        const Verdict verdict = judged(fabric, routing);
        EXPECT_EQ(verdict.safe, all_or_none({true, true, true}));
        EXPECT_EQ(verdict.lossy.all, 0U);
        EXPECT_LE(verdict.lanes, lanes);
        EXPECT_TRUE(routing.tables == fixed.tables);
      }
    }
  }
}

TEST(PortGroups, AnIntactTreeOffersAllItsUplinksFromOneGroupASwitch) {
  const Fabric fabric = load_fabric("fattree:radix=8,levels=3");
  const Routing routing = routed(fabric, "weave", Adaptive);
  std::set<const GroupId*> rows;
  for (const Endpoint& to : fabric.graph().endpoints()) {
    if (!to.is_host()) continue;
    rows.insert(routing.groups.toward(to.address.lid).data());
    for (const SwitchId at : fabric.graph().switches()) {
      EXPECT_LE(routing.groups.groups_of(at).size(), 2U);
      if (fabric.graph().hosts_at(at) == 0 || at == to.attached) continue;
      EXPECT_EQ(ports_of(routing, at, to.address.lid).size(), 4U);
    }
  }
  EXPECT_EQ(rows.size(), 32U);  // one for each leaf
  EXPECT_EQ(judged(fabric, routing).max_even_split.load, 128 - 4);
}

TEST(PortGroups, NoShortestPortOfATorusCouldBeAdded) {
  const Fabric fabric = load_fabric("torus:dims=4x3,hosts=1");
  const Routing routing = routed(fabric, "weave", Adaptive, 1), all = routed(fabric, "minhop", Adaptive);
  ASSERT_EQ(judged(fabric, routing).detours, 0U);
  unsigned refused = 0;
  for (const Endpoint& to : fabric.graph().endpoints()) {
    for (const SwitchId at : to.is_host() ? fabric.graph().switches() : IdRange<SwitchId>(0, 0)) {
      for (const PortNumber port : ports_of(all, at, to.address.lid)) {
        if (ports_of(routing, at, to.address.lid).contains(port)) continue;
        Routing wider = routing;
        add_port(fabric, wider, at, to.address.lid, port);
        EXPECT_FALSE(judged(fabric, wider).deadlock_free());
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 0U);
  EXPECT_FALSE(routing.groups.empty());
}

TEST(PortGroups, ASecondVlOpensAllShortestPathsOfAHyperX) {
  const Fabric fabric = load_fabric("hyperx:dims=4x4,hosts=2");
  EXPECT_EQ(routed(fabric, "weave", Adaptive, 2).groups, routed(fabric, "minhop", Adaptive).groups);
  EXPECT_NE(routed(fabric, "weave", Adaptive, 1).groups, routed(fabric, "minhop", Adaptive).groups);
}

TEST(PortGroups, WeaveNarrowsThemInADamagedTree) {
  const Fabric fabric = load_fabric("fattree:radix=16,levels=2,fail_links=8%");
  const Verdict narrowed = judged(fabric, routed(fabric, "weave", Sprayed));
  EXPECT_LT(narrowed.max_even_split.load, 1.03 * narrowed.max_load);
  EXPECT_LT(1.03 * narrowed.max_load, judged(fabric, routed(fabric, "ar_updn", Sprayed)).max_even_split.load);
}

TEST(PortGroups, AreTheSameOnOneThread) {
  for (const char* spec : {"torus:dims=5x5,hosts=2", "fattree:radix=8,levels=3,fail_links=5%"}) {
    const Fabric fabric = load_fabric(spec);
    const Routing routing = routed(fabric, "weave", Sprayed);
    const Verdict verdict = judged(fabric, routing);
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    EXPECT_TRUE(routed(fabric, "weave", Sprayed) == routing);
    EXPECT_EQ(judged(fabric, routing).max_even_split.load, verdict.max_even_split.load);
    EXPECT_EQ(judged(fabric, routing).ebb.mean, verdict.ebb.mean);
  }
}

TEST(PortGroups, PathLevelsCannotKeepThemSafe) {
  const Fabric fabric = load_fabric("torus:dims=5x5");
  EXPECT_THROW(routed(fabric, "dfsssp", Adaptive), JobFailure);
}

TEST(PortGroups, ARepairGetsSafeOnesOnItsOldVls) {
  const Fabric whole = load_fabric("torus:dims=5x4"), damaged = load_fabric("torus:dims=5x4,fail_links=1");
  const Routing before = carry_over(whole, routed(whole, "weave", Adaptive), damaged);
  const Repair repaired = repair(damaged, before, find_engine("weave"), {.forwarding = Adaptive});
  ASSERT_FALSE(repaired.afresh);
  EXPECT_FALSE(repaired.routing.groups.empty());
  EXPECT_EQ(repaired.routing.lanes, before.lanes);
  const Verdict verdict = judged(damaged, repaired.routing);
  EXPECT_TRUE(verdict.complete() && verdict.deadlock_free());
}

}  // namespace
}  // namespace weft
