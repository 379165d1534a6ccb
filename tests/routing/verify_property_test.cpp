// The verifier against a checker that walks every route, on small random fabrics with hostile tables.

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "routing/engine.hpp"
#include "routing/verify/verify.hpp"
#include "support/disjoint_sets.hpp"
#include "support/threads.hpp"
#include "topologies/builder.hpp"

namespace weft {
namespace {

struct Dice {
  std::mt19937_64 random;
  unsigned operator()(std::size_t sides) { return random() % sides; }
};

/// May be split or empty, with loopback and parallel cables, two-port and back-to-back adapters, and an LMC.
Fabric random_fabric(Dice& dice) {
  generators::FabricBuilder builder("random");
  std::vector<NodeId> switches(dice(9));
  for (NodeId& id : switches) id = builder.add_switch("switch", 8);
  const auto any_switch = [&] { return switches[dice(switches.size())]; };
  if (!switches.empty()) {
    if (dice(4) > 0) {
      for (std::size_t i = 0; i < switches.size(); ++i)
        builder.connect(switches[i], switches[(i + 1) % switches.size()]);
    }
    for (unsigned i = dice(5); i > 0; --i) builder.connect(any_switch(), any_switch());
    for (unsigned i = dice(14); i > 0; --i) {
      const NodeId adapter =
          builder.add_adapter("adapter", dice(8) == 0 ? NodeKind::Aggregation : NodeKind::Adapter);
      for (unsigned ports = dice(5) == 0 ? 2 : 1; ports > 0; --ports) builder.connect(adapter, any_switch());
    }
  }
  if (dice(6) == 0) builder.connect(builder.add_adapter("left"), builder.add_adapter("right"));
  if (dice(3) == 0) {
    for (Node& node : builder.draft().nodes) {
      for (PortAddress& address : node.ports) address.lmc = node.is_switch() ? 0 : dice(3);
    }
  }
  return std::move(builder).finish();
}

Routing random_routing(const Fabric& fabric, Dice& dice) {
  const auto& endpoints = fabric.graph().endpoints();
  Routing routing = route(fabric, find_engine("minhop"));
  const unsigned damage = dice(3) * 4;  // per cent
  const unsigned levels = std::array{1, 2, 3, 16}[dice(4)];
  if (levels > 1) {
    IdVector<EndpointId, std::uint32_t> groups(endpoints.size());
    for (std::uint32_t& group : groups) group = dice(3);
    routing.levels = PathLevels(fabric, groups, 3);
  }
  for (const Endpoint& endpoint : endpoints) {
    for (const Lid lid : endpoint.lids()) {
      for (PortNumber& port : routing.tables.toward(lid)) {
        if (dice(100) < damage)
          port = dice(8) == 0 ? no_route : static_cast<PortNumber>(dice(2) == 0 ? dice(4) : dice(12));
      }
      if (!routing.levels.assigned()) continue;
      for (ServiceLevel& level : routing.levels.toward(lid)) level = static_cast<ServiceLevel>(dice(levels));
    }
  }
  return routing;
}

LaneMap random_lane_map(const Fabric& fabric, Dice& dice) {
  LaneMap map;
  if (dice(2) == 0) return map;
  const bool drops = dice(2) == 0;
  const auto random_table = [&] {
    LaneTable table;
    for (VirtualLane& lane : table)
      lane = drops && dice(30) == 0 ? drop_lane : static_cast<VirtualLane>(dice(2));
    return table;
  };
  const unsigned exceptions = std::array{0, 3, 100}[dice(3)];  // per cent of port pairs
  const std::array common{random_table(), random_table()};
  for (const NodeId id : fabric.nodes().ids()) {
    map.set(id, common[fabric.node(id).is_switch() ? 1 : 0]);
    for (const PortNumber in : fabric.node(id).ports.ids()) {
      for (const PortNumber out : fabric.node(id).ports.ids()) {
        if (dice(100) < exceptions) map.set(fabric, id, in, out, random_table());
      }
    }
  }
  return map;
}

/// Some groups are trees, and others any ports at all.
std::vector<MulticastGroup> random_groups(const Fabric& fabric, Dice& dice) {
  const SwitchGraph& graph = fabric.graph();
  std::vector<MulticastGroup> groups;
  for (unsigned count = dice(2) * (1 + dice(2)); groups.size() < count;) {
    DisjointSets joined(graph.switch_count());
    std::vector<ChannelId> tree;
    for (std::size_t tries = 2 * graph.channels().size(); tries > 0; --tries) {
      const auto id = static_cast<ChannelId>(dice(graph.channels().size()));
      if (joined.join(raw(graph.channels()[id].from), raw(graph.channels()[id].to))) tree.push_back(id);
    }
    std::set<SwitchPort> ports;
    const bool sound = dice(4) > 0;
    if (sound) std::ranges::copy(broadcast_group(graph, tree).ports, std::inserter(ports, ports.end()));
    for (const SwitchId at : graph.switches()) {
      for (const PortNumber port : fabric.node(at).ports.ids()) {
        if ((!sound || port == management_port) && dice(2) == 0) ports.insert({at, port});
      }
    }
    groups.push_back({static_cast<Lid>(raw(broadcast_lid) + groups.size()), {ports.begin(), ports.end()}});
  }
  return groups;
}

using Buffer = std::pair<ChannelId, VirtualLane>;
using Edges = std::set<std::pair<Buffer, Buffer>>;

Buffer plain(ChannelLane buffer) { return {buffer.channel, buffer.lane}; }

/// The length of the shortest cycle; 0 if there is none.
std::size_t girth(const Edges& edges) {
  std::map<Buffer, std::vector<Buffer>> next;
  for (const auto& [from, to] : edges) next[from].push_back(to);
  std::size_t best = 0;
  for (const auto& edge : edges) {
    std::set<Buffer> seen;
    std::vector<std::pair<Buffer, std::size_t>> queue{{edge.second, 1}};
    for (std::size_t i = 0; i < queue.size(); ++i) {
      const auto [at, length] = queue[i];
      if (at == edge.first && (best == 0 || length < best)) best = length;
      for (const Buffer& to : next[at]) {
        if (seen.insert(to).second) queue.emplace_back(to, length + 1);
      }
    }
  }
  return best;
}

Edges operator|(Edges some, const Edges& more) {
  some.insert(more.begin(), more.end());
  return some;
}

struct Walk {
  bool arrives = false;
  std::vector<Buffer> buffers;
  std::set<VirtualLane> lanes;
};

struct PlainChecker {
  const Fabric& fabric;
  const Routing& routing;
  const VerifyOptions& options;
  const SwitchGraph& graph = fabric.graph();

  Verdict expected{};
  std::uint64_t hops = 0;
  std::uint64_t shortest_hops = 0;
  std::array<std::set<VirtualLane>, 2> lanes{};  // all routes, then host routes
  ByLevelUse<std::array<Edges, 2>> edges{};
  std::array<bool, 2> trapped{};  // in a forwarding loop
  Edges trees{};

  /// If the checker is given compute nodes, it takes only those for hosts.
  bool is_host(const Endpoint& endpoint) const {
    const std::vector<Guid>& listed = options.compute_nodes;
    return endpoint.is_host() && (listed.empty() || std::ranges::count(listed, endpoint.address.guid) > 0 ||
                                  std::ranges::count(listed, fabric.node(endpoint.port.node).guid) > 0);
  }

  std::set<ServiceLevel> levels(EndpointId source, Lid lid, LevelUse use) const {
    if (use == LevelUse::Level0) return {ServiceLevel{0}};
    std::set<ServiceLevel> all{routing.levels.level(source, lid)};
    for (const Lid back : graph.endpoints()[source].lids()) {
      if (use == LevelUse::Connections)
        all.insert(routing.levels.level(fabric.find_endpoint(lid).value(), back));
    }
    return all;
  }

  bool circles(SwitchId at, Lid lid) const {
    for (std::size_t step = 0; step <= graph.switch_count() && at != no_switch; ++step) {
      const ChannelId next = graph.channel_at(at, routing.tables.port(at, lid));
      at = next == no_channel ? no_switch : graph.channels()[next].to;
    }
    return at != no_switch;
  }

  /// Each run of two channels that a packet of the group can take, from wherever it can enter the first
  /// switch.
  Edges edges_of(const MulticastGroup& group) const {
    const auto sends = [&](PortRef port) {
      return std::ranges::count(group.ports, SwitchPort{graph.switch_of(port.node), port.port}) > 0;
    };
    Edges found;
    for (const Channel& first : graph.channels()) {
      const NodeId node = graph.node_of(first.from);
      const PortRef middle = fabric.peer({node, first.port}).value();
      for (const PortNumber in : fabric.node(node).ports.ids()) {
        const auto before = fabric.peer({node, in});
        const bool enters =
            before ? sends(*before) || sends({node, in}) : in == management_port && sends({node, in});
        if (!enters || in == first.port || !sends({node, first.port})) continue;
        for (const ChannelId second : graph.channels_from(first.to)) {
          const PortNumber out = graph.channels()[second].port;
          const Buffer held{graph.channel_at(first.from, first.port),
                            routing.lanes.table(node, in, first.port)[0]};
          const Buffer wanted{second, routing.lanes.table(middle.node, middle.port, out)[0]};
          if (out != middle.port && sends({middle.node, out}) && held.second != drop_lane &&
              wanted.second != drop_lane)
            found.emplace(held, wanted);
        }
      }
    }
    return found;
  }

  Walk walk(EndpointId source, Lid lid) const { return walk(source, lid, routing.levels.level(source, lid)); }
  Walk walk(EndpointId source, Lid lid, ServiceLevel level) const {
    const PortRef goal = graph.endpoints()[fabric.find_endpoint(lid).value()].port;
    Walk result;
    PortRef out = graph.endpoints()[source].port;
    PortNumber in = management_port;
    for (std::size_t step = 0; step < graph.switch_count() + 2; ++step) {
      const SwitchId at = graph.switch_of(out.node);
      if (at != no_switch) out.port = routing.tables.port(at, lid);
      result.arrives = out == goal;
      const auto next = fabric.peer(out);
      if (result.arrives || !next) break;
      const VirtualLane lane = routing.lanes.lane(out.node, in, out.port, level);
      if (lane == drop_lane) break;
      result.lanes.insert(lane);
      if (!fabric.node(next->node).is_switch()) {
        result.arrives = *next == goal;
        break;
      }
      if (at != no_switch) result.buffers.emplace_back(graph.channel_at(at, out.port), lane);
      out.node = next->node;
      in = next->port;
    }
    return result;
  }

  /// Between switches; -1 if no cables join the two.
  int distance(const Endpoint& from, const Endpoint& to) const {
    if (from.attached == no_switch) return fabric.peer(from.port) == to.port ? 0 : -1;
    std::set<SwitchId> within{from.attached};
    for (int hop = 0; hop <= static_cast<int>(graph.switch_count()); ++hop) {
      if (within.contains(to.attached)) return hop;
      const std::set<SwitchId> before = within;
      for (const Channel& channel : graph.channels()) {
        if (before.contains(channel.from)) within.insert(channel.to);
      }
    }
    return -1;
  }

  void add_dependencies(EndpointId source, Lid lid, bool host_pair) {
    for (std::size_t set = 0; set < (host_pair ? 2 : 1); ++set) {
      trapped[set] = trapped[set] || circles(graph.endpoints()[source].attached, lid);
      for (const LevelUse use : level_uses) {
        for (const ServiceLevel level : levels(source, lid, use)) {
          const Walk route = walk(source, lid, level);
          for (std::size_t i = 1; route.arrives && i < route.buffers.size(); ++i)
            edges[use][set].emplace(route.buffers[i - 1], route.buffers[i]);
        }
      }
    }
  }

  void add_pair(EndpointId source, const Endpoint& to) {
    const bool host_pair = is_host(graph.endpoints()[source]) && is_host(to);
    const int least = host_pair ? distance(graph.endpoints()[source], to) : 0;
    bool lost = false;
    for (const Lid lid : to.lids()) {
      add_dependencies(source, lid, host_pair);
      const Walk route = walk(source, lid);
      lost = lost || !route.arrives;
      if (!route.arrives) continue;
      for (std::size_t set = 0; set < (host_pair ? 2 : 1); ++set)
        lanes[set].insert(route.lanes.begin(), route.lanes.end());
      if (!host_pair) continue;
      for (const Buffer& buffer : route.buffers) ++expected.loads[buffer.first];
      hops += route.buffers.size();
      shortest_hops += least;
      expected.detours += std::ssize(route.buffers) > least ? 1 : 0;
      expected.max_hops = std::max<unsigned>(expected.max_hops, route.buffers.size());
    }
    (host_pair ? expected.unreachable : expected.unreachable_other) += lost ? 1 : 0;
    expected.disconnected += least < 0 ? 1 : 0;
  }

  void add_all_pairs() {
    expected.loads.resize(graph.channels().size());
    for (const MulticastGroup& group : routing.multicast) trees = trees | edges_of(group);
    for (const EndpointId from : graph.endpoints().ids()) {
      for (const EndpointId to : graph.endpoints().ids()) {
        if (from != to) add_pair(from, graph.endpoints()[to]);
      }
    }
  }

  double bandwidth() const {
    std::vector<EndpointId> hosts;
    for (const EndpointId id : graph.endpoints().ids()) {
      if (is_host(graph.endpoints()[id])) hosts.push_back(id);
    }
    if (hosts.size() < 2) return 0;
    std::ranges::sort(hosts, {}, [&](EndpointId id) {
      return std::pair(fabric.node(graph.endpoints()[id].port.node).guid, graph.endpoints()[id].address.lid);
    });
    std::mt19937_64 random(options.seed);
    double sum = 0;
    std::size_t pairs = 0;
    for (unsigned run = 0; run < options.bisections; ++run) {
      std::ranges::shuffle(hosts, random);
      std::vector<Walk> arrived;
      std::map<ChannelId, int> flows;
      for (std::size_t i = 0; i + 1 < hosts.size(); i += 2, ++pairs) {
        const Walk route = walk(hosts[i], graph.endpoints()[hosts[i + 1]].address.lid);
        if (!route.arrives) continue;
        arrived.push_back(route);
        for (const Buffer& buffer : route.buffers) ++flows[buffer.first];
      }
      for (const Walk& route : arrived) {
        int worst = 1;
        for (const Buffer& buffer : route.buffers) worst = std::max(worst, flows[buffer.first]);
        sum += 1.0 / worst;
      }
    }
    return sum / static_cast<double>(pairs);
  }
};

void check_balance(const PlainChecker& checker, const Balance& balance) {
  const auto counts = [](const Balance& b) {
    return std::tuple(b.unreachable, b.disconnected, b.detours, b.max_hops);
  };
  RC_ASSERT(counts(balance) == counts(checker.expected));
  RC_ASSERT(std::vector(balance.loads) == std::vector(checker.expected.loads));
  if (checker.shortest_hops > 0)
    RC_ASSERT(balance.stretch ==
              static_cast<double>(checker.hops) / static_cast<double>(checker.shortest_hops));
  RC_ASSERT(std::abs(balance.ebb.mean - checker.bandwidth()) < 1e-12);
  RC_ASSERT(balance.bound.load <= balance.max_load);
  RC_ASSERT(static_cast<double>(balance.bound.load) >= balance.mean_shortest_load);
}

/// Among some hosts, named by node or by port.
void check_compute_nodes(const Fabric& fabric, const Routing& routing, VerifyOptions options, Dice dice) {
  for (const Endpoint& endpoint : fabric.graph().endpoints()) {
    if (endpoint.is_host() && dice(3) > 0)
      options.compute_nodes.push_back(dice(2) == 0 ? endpoint.address.guid
                                                   : fabric.node(endpoint.port.node).guid);
  }
  const std::optional<Balance> balance = verify(fabric, routing, options).among_compute_nodes;
  RC_ASSERT(balance.has_value() == !options.compute_nodes.empty());
  if (!balance) return;
  PlainChecker checker{fabric, routing, options};
  checker.add_all_pairs();
  check_balance(checker, *balance);
}

void check_figures(const PlainChecker& checker, const Verdict& verdict) {
  check_balance(checker, verdict);
  RC_ASSERT(verdict.unreachable_other == checker.expected.unreachable_other);
  RC_ASSERT(verdict.lanes == checker.lanes[0].size());
  RC_ASSERT(verdict.lanes_hosts == checker.lanes[1].size());
  for (const TableFault& fault : verdict.faults) {
    RC_ASSERT(raw(fault.example.end) == raw(fault.kind) || !checker.routing.lanes.is_default());
    RC_ASSERT(!checker.walk(fault.example.route.source, fault.example.route.destination).arrives);
  }
}

void check_step(const PlainChecker& checker, const Dependency& step, LevelUse use) {
  const std::array turn{plain(step.from), plain(step.to)};
  if (!step.route) {
    const MulticastGroup& group = checker.routing.multicast.at(raw(step.group) - raw(broadcast_lid));
    RC_ASSERT(checker.edges_of(group).contains({turn[0], turn[1]}));
    return;
  }
  RC_ASSERT(checker.levels(step.route->source, step.route->destination, use).contains(step.level));
  const Walk route = checker.walk(step.route->source, step.route->destination, step.level);
  RC_ASSERT(route.arrives);
  RC_ASSERT(std::search(route.buffers.begin(), route.buffers.end(), turn.begin(), turn.end()) !=
            route.buffers.end());
}

void check_deadlock(const PlainChecker& checker, const Verdict& verdict, LevelUse use) {
  const auto& [all, hosts] = checker.edges[use];
  // In the order in which a witness is chosen.
  const std::array girths{girth(hosts), girth(hosts | checker.trees), girth(all), girth(all | checker.trees)};
  RC_ASSERT(verdict.deadlock_free(use) == (girths[3] == 0 && !checker.trapped[0]));
  RC_ASSERT(verdict.safe_between_hosts(use) == (girths[1] == 0 && !checker.trapped[1]));
  if (use == LevelUse::Own) {
    RC_ASSERT(verdict.credit_loop_all == (girths[2] > 0));
    RC_ASSERT(verdict.credit_loop_hosts == (girths[0] > 0));
  }
  const std::vector<Dependency>& loop = verdict.credit_loops[use];
  const auto first = std::ranges::find_if(girths, std::identity{});
  RC_ASSERT(loop.size() == (first == girths.end() ? 0 : *first));
  for (std::size_t i = 0; i < loop.size(); ++i) {
    RC_ASSERT(plain(loop[i].to) == plain(loop[(i + 1) % loop.size()].from));
    check_step(checker, loop[i], use);
  }
}

/// A certificate changes no verdict, and proves one just when each of its dependencies goes forward in it.
ByLevelUse<bool> check_certificate(const PlainChecker& checker, const Verdict& searched, ChannelOrder order) {
  std::map<Buffer, std::size_t> rank;
  for (const ChannelLane entry : order) rank.emplace(plain(entry), rank.size());
  const auto holds = [&](const Edges& edges) {
    return std::ranges::all_of(edges, [&](const auto& edge) {
      return rank.contains(edge.first) && rank.contains(edge.second) && rank[edge.first] < rank[edge.second];
    });
  };
  const Verdict verdict = verify(checker.fabric, checker.routing, {1, 0, std::move(order)});
  const bool confirmed = holds(checker.edges.own[0]) && searched.deadlock_free();
  RC_ASSERT((verdict.certificate == CertificateStatus::Confirmed) == confirmed);
  for (const LevelUse use : level_uses) {
    RC_ASSERT(raw(verdict.safe[use]) == raw(searched.safe[use]));
    RC_ASSERT(verdict.certified[use] == (confirmed && holds(checker.edges[use][0] | checker.trees)));
  }
  if (verdict.against_certificate) check_step(checker, *verdict.against_certificate, LevelUse::Own);
  return verdict.certified;
}

void note_cases(const Verdict& verdict, std::set<std::string>& met) {
  for (const TableFault& fault : verdict.faults) met.emplace(to_string(fault.kind));
  if (verdict.credit_loop_all) met.insert(verdict.credit_loop_hosts ? "host loop" : "other loop");
  if (verdict.detours > 0) met.insert("detour");
  if (verdict.disconnected > 0) met.insert("split");
  if (verdict.safe.own > verdict.safe.connections) met.insert("loop of connections");
  if (verdict.safe.connections > verdict.safe.level0) met.insert("loop on SL 0");
  if (!verdict.credit_loop_all && !verdict.credit_loops.own.empty()) met.insert("multicast loop");
  if (verdict.forwarding_loops > 0 && verdict.safe_between_hosts()) met.insert("loop that no host meets");
}

TEST(Verify, AgreesWithWalkingEveryRoute) {
  std::set<std::string> met;
  EXPECT_TRUE(rc::check([&] {
    Dice dice{std::mt19937_64(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())))};
    for (int round = 0; round < 6; ++round) {
      const Fabric fabric = random_fabric(dice);
      Routing routing = random_routing(fabric, dice);
      routing.lanes = random_lane_map(fabric, dice);
      routing.multicast = random_groups(fabric, dice);
      const VerifyOptions options{dice(100), 5};
      PlainChecker checker{fabric, routing, options};
      checker.add_all_pairs();
      Verdict verdict;
      with_threads(1 + dice(3), [&] { verdict = verify(fabric, routing, options); });
      check_figures(checker, verdict);
      for (const LevelUse use : level_uses) check_deadlock(checker, verdict, use);
      ChannelOrder order = verdict.channel_order;
      const ByLevelUse<bool> certified = check_certificate(checker, verdict, order);
      RC_ASSERT(certified.own == verdict.deadlock_free());
      RC_ASSERT(certified.connections == verdict.deadlock_free(LevelUse::Connections));
      if (!order.empty()) std::swap(order[dice(order.size())], order.back());
      check_certificate(checker, verdict, order);
      note_cases(verdict, met);
      check_compute_nodes(fabric, routing, options, dice);
    }
  }));
  EXPECT_EQ(met.size(), 13) << "the random cases no longer cover every kind of fault: "
                            << ::testing::PrintToString(met);
}

}  // namespace
}  // namespace weft
