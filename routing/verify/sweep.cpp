// Returns reachability, hops, loads, lanes and dependencies, summed over every route.
//
// No path is walked. The entries for one LID form a tree, and one pass from its leaves to its root carries
// the number of senders and the lanes in use, so the time is switches x LIDs whatever the number of hosts.
// An SL-to-VL mapping costs one such pass for each level in use.
//
// Destinations run in parallel. Threads share the turns and keep their own sums, which are all integers.

#include "routing/verify/sweep.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "routing/verify/destination_tree.hpp"
#include "routing/verify/sources.hpp"

namespace weft::verifier {
namespace {

struct Shared {
  const Fabric& fabric;
  const Routing& routing;
  const LaneMap& lanes;
  const Exits& exits;
  Turns& turns;
  const SwitchGraph& graph = fabric.graph();
  Sources sources{fabric, routing.levels, lanes};
};

/// One thread's share of the destinations.
class Sweeper {
 public:
  explicit Sweeper(const Shared& shared) : in_(shared) { totals.loads.resize(graph_.channels().size()); }

  void sweep(EndpointId id) {
    const Endpoint& endpoint = graph_.endpoints()[id];
    // Only host routes are measured against the shortest; for the rest any order of switches will do.
    if (endpoint.is_host() && endpoint.attached != no_switch && endpoint.attached != measured_from_)
      distances_.measure_from(measured_from_ = endpoint.attached);
    for (const Lid lid : endpoint.lids()) {
      to_ = {id, in_.sources.source_of[id], lid, endpoint.is_host(), in_.routing.tables.toward(lid)};
      to_.levels = in_.routing.levels.assigned() ? in_.routing.levels.toward(lid).data() : &level_zero;
      tree_.grow(to_.entries, endpoint, distances_.nearest_first());
      note_broken_entries();
      in_.lanes.is_default() ? sweep_unmapped() : sweep_mapped();
    }
  }

  RouteTotals totals;
  std::vector<Turns::LaneChange> lane_changes;

 private:
  static constexpr ServiceLevel level_zero{0};
  static constexpr NodeId nowhere{UINT32_MAX};
  static constexpr EndpointId no_endpoint{UINT32_MAX};

  struct Destination {
    EndpointId endpoint{};
    SourceId own_source{};
    Lid lid{};
    bool is_host = false;
    std::span<const PortNumber> entries;
    const ServiceLevel* levels = nullptr;
  };
  /// What leaves a switch for the destination.
  struct Flow {
    std::uint32_t senders = 0;
    LaneBits lanes = 0;
  };
  /// What a packet meets at a switch and after it, under an SL-to-VL mapping.
  struct Onward {
    std::optional<VirtualLane> lane;  // nothing into the destination switch's own port
    NodeId dropped_at = nowhere;
  };
  /// A source's pairs with the destination: host to host, and the rest.
  struct Pairs {
    unsigned hosts;
    unsigned others;
  };

  Pairs pairs_of(SourceId id) const {
    const Source& source = in_.sources.list[id];
    const unsigned itself = id == to_.own_source ? 1 : 0;
    if (to_.is_host) return {source.hosts - itself, source.others};
    return {0, source.hosts + source.others - itself};
  }

  void note_fault(NodeId node, RouteEnd kind, EndpointId source) {
    totals.fault(node, kind).note({source, to_.lid});
  }

  void note_broken_entries() {
    for (const SwitchId id : tree_.dead_ends()) {
      const EndpointId own = graph_.endpoints_at(id)[0];
      if (in_.sources.part_of[own] != in_.sources.part_of[to_.endpoint]) continue;
      note_fault(graph_.node_of(id), dead_end(in_.fabric, graph_.node_of(id), to_.entries[raw(id)]), own);
    }
    for (const SwitchId id : tree_.loops())
      note_fault(graph_.node_of(id), RouteEnd::ForwardingLoop, graph_.endpoints_at(id)[0]);
    totals.forwarding_loops += tree_.loops().size();
  }

  void count_unreachable(SourceId id) {
    if (std::exchange(last_failed_[id], to_.endpoint) == to_.endpoint) return;
    const Pairs pairs = pairs_of(id);
    totals.unreachable += pairs.hosts;
    totals.unreachable_other += pairs.others;
    if (in_.sources.part_of[in_.sources.list[id].first] != in_.sources.part_of[to_.endpoint])
      totals.disconnected += pairs.hosts;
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
    totals.shortest_hops += std::uint64_t{senders} * distances_[at];
    totals.detours += tree_.hops(at) > distances_[at] ? senders : 0;
    totals.max_hops = std::max(totals.max_hops, tree_.hops(at));
  }

  /// An adapter cabled to another reaches that one alone.
  void send_without_switch(SourceId id) {
    const EndpointId sender = in_.sources.list[id].first;
    if (sender == to_.endpoint) return;
    if (in_.sources.part_of[sender] != in_.sources.part_of[to_.endpoint]) return count_unreachable(id);
    const PortRef port = graph_.endpoints()[sender].port;
    const VirtualLane lane =
        in_.lanes.lane(port.node, management_port, port.port, to_.levels[in_.sources.list[id].group]);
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
        count_unreachable(id);
      } else if (const Pairs pairs = pairs_of(id); pairs.hosts + pairs.others > 0) {
        send(id, source, pairs);
      }
    }
  }

  /// Moves the flows to the root. `turn(switch, exit, lanes)` returns the lanes that they leave the parent
  /// on.
  template <class Turn>
  void drain(const Turn& turn) {
    const std::span<const SwitchId> order = tree_.order();
    if (order.empty()) return;
    for (std::size_t i = order.size() - 1; i > 0; --i) {
      const Flow flow = std::exchange(flows_[order[i]], {});
      if (flow.lanes == 0) continue;
      const Exit exit = tree_.exit(order[i]);
      if (flow.senders > 0) totals.loads[exit.channel] += flow.senders;
      flows_[exit.to].senders += flow.senders;
      flows_[exit.to].lanes |= turn(order[i], exit, flow.lanes);
    }
    totals.lanes |= std::exchange(flows_[order[0]], {}).lanes;
  }

  void sweep_unmapped() {
    for_each_sender([&](SourceId, const Source& source, Pairs pairs) {
      flows_[source.at].lanes |=
          lane_bits(default_lane_table[raw(to_.levels[source.group])], pairs.hosts > 0);
      count_hops(source.at, pairs.hosts);
    });
    drain([&](SwitchId, Exit exit, LaneBits lanes) {
      const ChannelId next = tree_.exit(exit.to).channel;
      if (next != no_channel) in_.turns.add(exit.to, exit.channel, next, lanes);
      return lanes;
    });
  }

  void sweep_mapped() {
    for_each_sender([&](SourceId id, const Source& source, Pairs) {
      senders_by_level_[raw(to_.levels[source.group])].push_back(id);
    });
    for (const ServiceLevel level : IdRange<ServiceLevel>(0, service_levels)) {
      std::vector<SourceId>& senders = senders_by_level_[raw(level)];
      if (senders.empty()) continue;
      onward_[tree_.order()[0]] = {};
      for (const SwitchId id : tree_.order().subspan(1)) {
        const Channel& channel = graph_.channels()[tree_.exit(id).channel];
        onward_[id] = enter(channel.to, graph_.channels()[channel.reverse].port, level);
      }
      for (const SourceId id : senders) send_mapped(id, level);
      senders.clear();
      drain(
          [&](SwitchId id, Exit exit, LaneBits lanes) { return turn_mapped(exit, lanes, onward_[id].lane); });
    }
  }

  Onward enter(SwitchId at, PortNumber in, ServiceLevel level) const {
    const PortNumber out = to_.entries[raw(at)];
    if (out == management_port) return {};
    const VirtualLane lane = in_.lanes.lane(graph_.node_of(at), in, out, level);
    return {lane, lane == drop_lane ? graph_.node_of(at) : onward_[at].dropped_at};
  }

  void send_mapped(SourceId id, ServiceLevel level) {
    const Endpoint& endpoint = graph_.endpoints()[in_.sources.list[id].first];
    const unsigned hosts = pairs_of(id).hosts;
    const Onward onward = enter(endpoint.attached, endpoint.switch_port, level);
    LaneBits own_link = 0;
    if (endpoint.kind != NodeKind::Switch) {
      const VirtualLane lane = in_.lanes.lane(endpoint.port.node, management_port, endpoint.port.port, level);
      if (lane == drop_lane) return count_dropped(id, nowhere);
      own_link = lane_bits(lane, hosts > 0);
    }
    if (onward.dropped_at != nowhere) return count_dropped(id, onward.dropped_at);
    totals.lanes |= own_link;
    if (onward.lane) flows_[endpoint.attached].lanes |= lane_bits(*onward.lane, hosts > 0);
    count_hops(endpoint.attached, hosts);
  }

  LaneBits turn_mapped(Exit exit, LaneBits lanes, std::optional<VirtualLane> next_lane) {
    totals.lanes |= lanes;
    if (!next_lane) return 0;
    if (const ChannelId next = tree_.exit(exit.to).channel; next != no_channel) {
      const LaneBits kept = lanes & lane_bits(*next_lane, true);
      in_.turns.add(exit.to, exit.channel, next, kept);
      for (unsigned rest = lanes_in(lanes & ~kept, Routes::All); rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        const bool by_hosts = (lanes_in(lanes, Routes::Hosts) >> lane & 1) != 0;
        add_lane_change({exit.channel, next, static_cast<VirtualLane>(lane), *next_lane, by_hosts});
      }
    }
    return lane_bits(*next_lane, lanes_in(lanes, Routes::Hosts) != 0);
  }

  void add_lane_change(Turns::LaneChange change) {
    lane_changes.push_back(change);
    if (lane_changes.size() < compact_at_) return;
    Turns::compact(lane_changes);
    compact_at_ = std::max(compact_at_, 2 * lane_changes.size());
  }

  const Shared& in_;
  const SwitchGraph& graph_ = in_.graph;
  Destination to_;
  DestinationTree tree_{graph_, in_.exits};
  Distances distances_{graph_};
  SwitchId measured_from_ = no_switch;
  IdVector<SwitchId, Flow> flows_ = IdVector<SwitchId, Flow>(graph_.switch_count());
  IdVector<SwitchId, Onward> onward_ = IdVector<SwitchId, Onward>(graph_.switch_count());
  IdVector<SourceId, EndpointId> last_failed_ =
      IdVector<SourceId, EndpointId>(in_.sources.list.size(), no_endpoint);
  std::array<std::vector<SourceId>, service_levels> senders_by_level_;
  std::size_t compact_at_ = 1 << 16;
};

}  // namespace

RouteTotals sweep_routes(const Fabric& fabric, const Routing& routing, const LaneMap& lanes,
                         const Exits& exits, Turns& turns) {
  const Shared shared{fabric, routing, lanes, exits, turns};
  tbb::enumerable_thread_specific<Sweeper> sweepers([&] { return Sweeper(shared); });
  constexpr std::size_t grain = 64;  // neighbouring endpoints share a search for distances
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, fabric.graph().endpoints().size(), grain),
                    [&](const tbb::blocked_range<std::size_t>& range) {
                      Sweeper& sweeper = sweepers.local();
                      for (const EndpointId id : IdRange<EndpointId>(range.begin(), range.end()))
                        sweeper.sweep(id);
                    });
  RouteTotals sum;
  sum.loads.resize(fabric.graph().channels().size());
  for (const Sweeper& sweeper : sweepers) {
    sum.add(sweeper.totals);
    turns.add(sweeper.lane_changes);
  }
  return sum;
}

}  // namespace weft::verifier
