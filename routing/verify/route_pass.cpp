// Returns reachability, hops, loads, lanes and dependencies, summed over every route.
//
// No path is walked. The entries for one LID form a tree, and one pass from its leaves to its root carries
// the number of senders and the lanes in use, so the time is switches x LIDs whatever the number of hosts.
// SL-to-VL tables cost one such pass for each level in use, and a second if they drop that level somewhere.
//
// Destinations run in parallel. Threads share the turns and keep their own sums, which are all integers.

#include "routing/verify/route_pass.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "routing/paths/destination_tree.hpp"
#include "routing/verify/choice_pass.hpp"
#include "support/cancellation.hpp"
#include "topologies/graph/breadth_first.hpp"

namespace weft::verifier {
namespace {

/// The lanes that these levels take by default.
LaneBits default_lanes(LevelBits levels) {
  constexpr ServiceLevel last{service_levels - 1};
  const LevelBits of_last = levels & level_bits(last, true);
  return (levels ^ of_last) | of_last >> (raw(last) - raw(default_lane_table[raw(last)]));
}

/// One thread's share of the destinations.
class RouteCounter {
 public:
  explicit RouteCounter(const PassInput& shared) : totals(shared.graph), in_(shared) {}

  void count_toward(EndpointId id) {
    const Endpoint& endpoint = graph_.endpoints()[id];
    const bool is_host = in_.subject.hosts[id];
    // Only host routes are measured against the shortest; for the rest any order of switches will do.
    if (is_host && endpoint.attached != no_switch && endpoint.attached != measured_from_) {
      distances_.clear();
      distances_.spread(measured_from_ = endpoint.attached, graphs::over_channels(graph_));
    }
    for (const Lid lid : endpoint.lids()) {
      to_ = in_.destination(id, lid);
      tree_.grow(to_.target, distances_.order());
      note_broken_entries();
      in_.lanes.is_default() ? count_unmapped() : count_mapped();
    }
    if (shortest_hops_ > 0) totals.at[endpoint.attached].shortest_hops_to += std::exchange(shortest_hops_, 0);
  }

  RouteTotals totals;

 private:
  static constexpr NodeId nowhere{UINT32_MAX};
  static constexpr EndpointId no_endpoint{UINT32_MAX};

  /// What leaves a switch for the destination.
  struct Flow {
    std::uint32_t senders = 0;
    LaneBits lanes = 0;
  };
  /// A source whose entries lead to the destination, and its host-to-host routes on one level.
  struct Sender {
    SourceId id;
    unsigned hosts;
  };

  Pairs pairs_of(SourceId id) const { return to_.pairs_of(id, in_.sources.list[id]); }

  void note_fault(NodeId node, RouteEnd kind, EndpointId source) {
    totals.fault(node, kind).note({source, to_.lid});
  }

  void note_broken_entries() {
    for (const SwitchId id : tree_.dead_ends()) {
      const EndpointId own = graph_.endpoints_at(id)[0];
      if (in_.sources.part_of[own] != in_.sources.part_of[to_.endpoint]) continue;
      note_fault(graph_.node_of(id), dead_end(in_.fabric, graph_.node_of(id), to_.target.entries.port_at(id)),
                 own);
    }
    for (const SwitchId id : tree_.loops())
      note_fault(graph_.node_of(id), RouteEnd::ForwardingLoop, graph_.endpoints_at(id)[0]);
    totals.forwarding_loops += tree_.loops().size();
  }

  void count_unreachable(SourceId id) {
    const Source& source = in_.sources.list[id];
    const Pairs pairs = pairs_of(id);
    const bool joined = in_.sources.part_of[source.first] == in_.sources.part_of[to_.endpoint];
    if (const SwitchId root = graph_.endpoints()[to_.endpoint].attached; joined && source.at != root) {
      totals.at[source.at].lost_from += pairs.hosts;
      totals.at[root].lost_to += pairs.hosts;
    }
    if (std::exchange(last_failed_[id], to_.endpoint) == to_.endpoint) return;
    totals.unreachable += pairs.hosts;
    totals.unreachable_other += pairs.others;
    if (!joined) totals.disconnected += pairs.hosts;
  }

  void count_lost(SourceId id, SwitchId at) {
    count_unreachable(id);
    if (tree_.traps(at) && pairs_of(id).hosts > 0) totals.hosts_trapped = true;
  }

  /// `at` is a switch, or `nowhere` if each sender's own port drops the packet.
  void count_dropped(SourceId id, NodeId at) {
    for (const EndpointId sender : in_.sources.list[id].members()) {
      if (sender == to_.endpoint) continue;
      note_fault(at == nowhere ? graph_.endpoints()[sender].port.node : at, RouteEnd::Dropped, sender);
      if (at != nowhere) break;
    }
    count_unreachable(id);
  }

  void count_hops(SwitchId at, unsigned senders) {
    if (senders == 0) return;
    flows_[at].senders += senders;
    shortest_hops_ += std::uint64_t{senders} * distances_.hops()[at];
    totals.detours += tree_.hops(at) > distances_.hops()[at] ? senders : 0;
    totals.max_hops = std::max(totals.max_hops, tree_.hops(at));
  }

  /// An adapter cabled to another reaches that one alone.
  void send_without_switch(SourceId id) {
    const EndpointId sender = in_.sources.list[id].first;
    if (sender == to_.endpoint) return;
    if (in_.sources.part_of[sender] != in_.sources.part_of[to_.endpoint]) return count_unreachable(id);
    const VirtualLane lane =
        paths::own_table(in_.lanes, graph_.endpoints()[sender])[raw(to_.levels[in_.sources.list[id].group])];
    if (lane == drop_lane) return count_dropped(id, nowhere);
    totals.lanes |= lane_bits(lane, pairs_of(id).hosts > 0);
  }

  /// Calls `send(id, source, pairs)` for each source whose entries lead to the destination; counts the rest.
  template <class Send>
  void for_each_sender(const Send& send) {
    for (const SourceId id : in_.sources.list.ids()) {
      const Source& source = in_.sources.list[id];
      if (source.at == no_switch) {
        send_without_switch(id);
      } else if (!tree_.delivers(source.at)) {
        count_lost(id, source.at);
      } else if (const Pairs pairs = pairs_of(id); pairs.hosts + pairs.others > 0) {
        send(id, source, pairs);
      }
    }
  }

  /// Moves the flows to the root. `turn(exit, lanes)` returns the lanes that they leave the parent on.
  template <class Turn>
  [[gnu::always_inline]] void drain(const Turn& turn) {
    const std::span<const SwitchId> order = tree_.order();
    if (order.empty()) return;
    for (std::size_t i = order.size() - 1; i > 0; --i) {
      const Flow flow = std::exchange(flows_[order[i]], {});
      if (flow.lanes == 0) continue;
      const paths::Exit exit = tree_.exit(order[i]);
      if (flow.senders > 0) totals.loads[exit.channel] += flow.senders;
      flows_[exit.to].senders += flow.senders;
      flows_[exit.to].lanes |= turn(exit, flow.lanes);
    }
    totals.lanes |= std::exchange(flows_[order[0]], {}).lanes;
  }

  void count_unmapped() {
    for_each_sender([&](SourceId id, const Source& source, Pairs pairs) {
      flows_[source.at].lanes |= to_.levels_of(id, source, pairs);  // level n takes lane n
      count_hops(source.at, pairs.hosts);
    });
    if (in_.in_use[service_levels - 1]) {  // but for the last
      for (Flow& flow : flows_) flow.lanes = default_lanes(flow.lanes);
    }
    drain([&](paths::Exit exit, LaneBits lanes) {
      const ChannelId next = tree_.exit(exit.to).channel;
      if (next != no_channel) in_.turns.add(exit.to, exit.channel, next, lanes);
      return lanes;
    });
  }

  /// Level 0 is sent as the sources come; the others wait for a pass of their own.
  void count_mapped() {
    find_drops(level_zero);
    for_each_sender([&](SourceId id, const Source& source, Pairs pairs) {
      const LevelBits levels = to_.levels_of(id, source, pairs);
      const auto sender = [&](int level) {
        return Sender{id, (lanes_in(levels, Routes::Hosts) >> level & 1) != 0 ? pairs.hosts : 0};
      };
      if ((levels & 1) != 0) send_mapped(sender(0), level_zero);
      for (unsigned rest = lanes_in(levels, Routes::All) & ~1U; rest != 0; rest &= rest - 1)
        waiting_[std::countr_zero(rest)].push_back(sender(std::countr_zero(rest)));
    });
    drain_mapped(level_zero);
    for (const ServiceLevel level : IdRange<ServiceLevel>(1, service_levels)) {
      if (waiting_[raw(level)].empty()) continue;
      find_drops(level);
      for (const Sender sender : waiting_[raw(level)]) send_mapped(sender, level);
      waiting_[raw(level)].clear();
      drain_mapped(level);
    }
  }

  PortNumber port_in(ChannelId id) const { return graph_.channels()[graph_.channels()[id].reverse].port; }

  /// The lane of a packet that leaves `at` for the destination; nothing if that is the switch itself.
  std::optional<VirtualLane> lane_out(SwitchId at, PortNumber in, ServiceLevel level) const {
    const PortNumber out = to_.target.entries.port_at(at);
    if (out == management_port) return std::nullopt;
    return in_.subject.forwarding.lane(at, in, out, level);
  }

  /// The switch that drops a packet that comes into `at`: that one, a later one, or `nowhere`.
  NodeId dropper(SwitchId at, PortNumber in, ServiceLevel level) const {
    return lane_out(at, in, level) == drop_lane ? graph_.node_of(at) : dropped_after_[at];
  }

  void find_drops(ServiceLevel level) {
    if (!in_.dropped[raw(level)]) return;
    for (const SwitchId id : tree_.order()) {
      const paths::Exit exit = tree_.exit(id);
      dropped_after_[id] = exit.to == no_switch ? nowhere : dropper(exit.to, port_in(exit.channel), level);
    }
  }

  /// Counts the source's routes as lost, if they are dropped.
  bool is_dropped(SourceId id, ServiceLevel level) {
    const Endpoint& first = graph_.endpoints()[in_.sources.list[id].first];
    const bool at_once = paths::own_table(in_.lanes, first)[raw(level)] == drop_lane;
    const NodeId at = at_once ? nowhere : dropper(first.attached, first.switch_port, level);
    if (at_once || at != nowhere) count_dropped(id, at);
    return at_once || at != nowhere;
  }

  [[gnu::always_inline]] void send_mapped(Sender sender, ServiceLevel level) {
    if (in_.dropped[raw(level)] && is_dropped(sender.id, level)) return;
    const SwitchId at = in_.sources.list[sender.id].at;
    count_hops(at, sender.hosts);
    const ChannelId out = tree_.exit(at).channel;
    if (out == no_channel) return send_within_switch(sender.id, level);
    totals.lanes |= toward(sender.hosts > 0, in_.first_lanes.own_cables(sender.id, level));
    flows_[at].lanes |= toward(sender.hosts > 0, in_.first_lanes.channel(sender.id, level, out));
  }

  void send_within_switch(SourceId id, ServiceLevel level) {
    for (const EndpointId sender : in_.sources.list[id].members()) {
      if (sender == to_.endpoint) continue;
      const Endpoint& member = graph_.endpoints()[sender];
      const bool by_hosts = to_.is_host && member.is_host();
      if (member.kind != NodeKind::Switch)
        totals.lanes |= lane_bits(paths::own_table(in_.lanes, member)[raw(level)], by_hosts);
      if (const auto lane = lane_out(member.attached, member.switch_port, level))
        totals.lanes |= lane_bits(*lane, by_hosts);
    }
  }

  void drain_mapped(ServiceLevel level) {
    LaneBits used = 0;
    drain([&](paths::Exit exit, LaneBits lanes) -> LaneBits {
      used |= lanes;
      const bool by_hosts = lanes_in(lanes, Routes::Hosts) != 0;
      if (const ChannelId next = tree_.exit(exit.to).channel; next != no_channel)
        return lane_bits(in_.turns.add(exit.to, exit.channel, next, lanes, level), by_hosts);
      const auto last = lane_out(exit.to, port_in(exit.channel), level);
      return last ? lane_bits(*last, by_hosts) : 0;
    });
    totals.lanes |= used;
  }

  const PassInput& in_;
  const SwitchGraph& graph_ = in_.graph;
  PassTarget to_;
  paths::DestinationTree tree_{in_.subject.forwarding};
  graphs::BreadthFirst<> distances_{graph_.switch_count()};
  SwitchId measured_from_ = no_switch;
  std::uint64_t shortest_hops_ = 0;  // to the endpoint at hand
  IdVector<SwitchId, Flow> flows_ = IdVector<SwitchId, Flow>(graph_.switch_count());
  IdVector<SwitchId, NodeId> dropped_after_ = IdVector<SwitchId, NodeId>(graph_.switch_count());
  IdVector<SourceId, EndpointId> last_failed_ =
      IdVector<SourceId, EndpointId>(in_.sources.list.size(), no_endpoint);
  std::array<std::vector<Sender>, service_levels> waiting_;
};

RoutePass count_destinations(const Subject& subject, LevelUse use, Routes routes) {
  const Fabric& fabric = subject.fabric;
  const PathLevels all_zero;
  const LevelSet in_use = use == LevelUse::Level0 ? LevelSet(1) : subject.levels;
  RoutePass found{Turns(fabric.graph(), subject.routing.lanes, in_use), RouteTotals(fabric.graph())};
  const PassInput shared{subject, use, use == LevelUse::Level0 ? all_zero : subject.routing.levels, in_use,
                         found.turns};
  tbb::enumerable_thread_specific<RouteCounter> counters([&] { return RouteCounter(shared); });
  constexpr std::size_t grain = 64;  // neighbouring endpoints share a search for distances
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, fabric.graph().endpoints().size(), grain),
                    [&](const tbb::blocked_range<std::size_t>& range) {
                      RouteCounter& counter = counters.local();
                      for (const EndpointId id : IdRange<EndpointId>(range.begin(), range.end())) {
                        stop_if_cancelled();
                        if (routes == Routes::All || subject.hosts[id]) counter.count_toward(id);
                      }
                    });
  stop_if_cancelled();
  for (const RouteCounter& counter : counters) found.totals.add(counter.totals);
  if (!subject.routing.groups.empty()) count_choices(shared, routes, found.totals);
  return found;
}

}  // namespace

RoutePass count_routes(const Subject& subject, LevelUse use) {
  return count_destinations(subject, use, Routes::All);
}

RouteTotals count_host_routes(const Subject& subject) {
  return count_destinations(subject, LevelUse::Own, Routes::Hosts).totals;
}

}  // namespace weft::verifier
