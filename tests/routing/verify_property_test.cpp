// The verifier against a checker that walks every route, on small random fabrics with hostile tables.

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "routing/engine.hpp"
#include "routing/verify/verify.hpp"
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
  FabricBuilder builder("random");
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
  std::array<Edges, 2> edges{};

  Walk walk(EndpointId source, Lid lid) const {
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
      const VirtualLane lane =
          options.lane_map.lane(out.node, in, out.port, routing.levels.level(source, lid));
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

  void add_pair(EndpointId source, const Endpoint& to) {
    const bool host_pair = graph.endpoints()[source].is_host() && to.is_host();
    const int least = host_pair ? distance(graph.endpoints()[source], to) : 0;
    bool lost = false;
    for (const Lid lid : to.lids()) {
      const Walk route = walk(source, lid);
      lost = lost || !route.arrives;
      if (!route.arrives) continue;
      for (std::size_t set = 0; set < (host_pair ? 2 : 1); ++set) {
        lanes[set].insert(route.lanes.begin(), route.lanes.end());
        for (std::size_t i = 1; i < route.buffers.size(); ++i)
          edges[set].emplace(route.buffers[i - 1], route.buffers[i]);
      }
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
    for (const EndpointId from : graph.endpoints().ids()) {
      for (const EndpointId to : graph.endpoints().ids()) {
        if (from != to) add_pair(from, graph.endpoints()[to]);
      }
    }
  }

  double bandwidth() const {
    std::vector<EndpointId> hosts;
    for (const EndpointId id : graph.endpoints().ids()) {
      if (graph.endpoints()[id].is_host()) hosts.push_back(id);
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

void check_figures(const PlainChecker& checker, const Verdict& verdict) {
  const auto counts = [](const Verdict& v) {
    return std::tuple(v.unreachable, v.unreachable_other, v.disconnected, v.detours, v.max_hops);
  };
  RC_ASSERT(counts(verdict) == counts(checker.expected));
  RC_ASSERT(std::vector(verdict.loads) == std::vector(checker.expected.loads));
  if (checker.shortest_hops > 0)
    RC_ASSERT(verdict.stretch ==
              static_cast<double>(checker.hops) / static_cast<double>(checker.shortest_hops));
  RC_ASSERT(verdict.lanes == checker.lanes[0].size());
  RC_ASSERT(verdict.lanes_hosts == checker.lanes[1].size());
  RC_ASSERT(std::abs(verdict.ebb.mean - checker.bandwidth()) < 1e-12);
  for (const TableFault& fault : verdict.faults) {
    RC_ASSERT(raw(fault.example.end) == raw(fault.kind) || !checker.options.lane_map.is_default());
    RC_ASSERT(!checker.walk(fault.example.route.source, fault.example.route.destination).arrives);
  }
}

void check_credit_loop(const PlainChecker& checker, const Verdict& verdict) {
  const std::size_t among_all = girth(checker.edges[0]);
  const std::size_t among_hosts = girth(checker.edges[1]);
  RC_ASSERT(verdict.credit_loop_all == (among_all > 0));
  RC_ASSERT(verdict.credit_loop_hosts == (among_hosts > 0));
  RC_ASSERT(verdict.credit_loop.size() == (among_hosts > 0 ? among_hosts : among_all));
  for (std::size_t i = 0; i < verdict.credit_loop.size(); ++i) {
    const Dependency& step = verdict.credit_loop[i];
    RC_ASSERT(plain(step.to) == plain(verdict.credit_loop[(i + 1) % verdict.credit_loop.size()].from));
    const Walk route = checker.walk(step.route.source, step.route.destination);
    const std::array turn{plain(step.from), plain(step.to)};
    RC_ASSERT(route.arrives);
    RC_ASSERT(std::search(route.buffers.begin(), route.buffers.end(), turn.begin(), turn.end()) !=
              route.buffers.end());
  }
}

/// A certificate is confirmed just when every dependency goes forward in it.
void check_certificate(const PlainChecker& checker, ChannelOrder order, bool must_hold) {
  std::map<Buffer, std::size_t> rank;
  for (const ChannelLane entry : order) rank.emplace(plain(entry), rank.size());
  const bool holds = std::ranges::all_of(checker.edges[0], [&](const auto& edge) {
    return rank.contains(edge.first) && rank.contains(edge.second) && rank[edge.first] < rank[edge.second];
  });
  RC_ASSERT(holds || !must_hold);
  const Verdict verdict =
      verify(checker.fabric, checker.routing, {1, 0, checker.options.lane_map, std::move(order)});
  RC_ASSERT((verdict.certificate == CertificateStatus::Confirmed) ==
            (holds && verdict.forwarding_loops == 0));
}

TEST(Verify, AgreesWithWalkingEveryRoute) {
  std::map<std::string, int> met;
  EXPECT_TRUE(rc::check([&] {
    Dice dice{std::mt19937_64(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())))};
    for (int round = 0; round < 6; ++round) {
      const Fabric fabric = random_fabric(dice);
      const Routing routing = random_routing(fabric, dice);
      const VerifyOptions options{dice(100), 5, random_lane_map(fabric, dice)};
      PlainChecker checker{fabric, routing, options};
      checker.add_all_pairs();
      Verdict verdict;
      with_threads(1 + dice(3), [&] { verdict = verify(fabric, routing, options); });
      check_figures(checker, verdict);
      check_credit_loop(checker, verdict);
      ChannelOrder order = verdict.channel_order;
      check_certificate(checker, order, !verdict.credit_loop_all);
      if (!order.empty()) std::swap(order[dice(order.size())], order.back());
      check_certificate(checker, order, false);

      for (const TableFault& fault : verdict.faults) ++met[std::string(to_string(fault.kind))];
      if (verdict.credit_loop_all) ++met[verdict.credit_loop_hosts ? "host loop" : "other loop"];
      if (verdict.detours > 0) ++met["detour"];
      if (verdict.disconnected > 0) ++met["split"];
    }
  }));
  EXPECT_EQ(met.size(), 9) << "the random cases no longer cover every kind of fault";
}

}  // namespace
}  // namespace weft
