// Judges the union of all choices: a packet may leave any switch by the static port or by any port of the
// group.
//
// For each LID and SL, VLs are carried forward along all choices until no channel gains one. The LIDs of a
// leaf mostly have the same choices, and are then followed once. Destination switches run in parallel.

#include "routing/verify/choice_pass.hpp"

#include <cmath>

#include <boost/range/adaptor/reversed.hpp>

#include "routing/paths/choice_graph.hpp"
#include "routing/paths/destination_tree.hpp"
#include "support/parallel.hpp"

namespace weft::verifier {
namespace {

constexpr LaneBits dropping = lane_bits(drop_lane, true);

/// One thread's share of the destinations.
class ChoiceCounter {
 public:
  explicit ChoiceCounter(const PassInput& input) : totals(input.graph), in_(input) {
    totals.split_loads.resize(graph_.channels().size());
  }

  void count_toward(SwitchId root, Routes routes) {
    bool is_reusable = false;
    for (const EndpointId id : graph_.endpoints_at(root)) {
      if (routes == Routes::Hosts && !in_.subject.hosts[id]) continue;
      const Endpoint& owner = graph_.endpoints()[id];
      for (const Lid lid : owner.lids()) {
        const bool was_host = std::exchange(to_, in_.destination(id, lid)).is_host;
        if (!to_.is_host && in_.subject.routing.groups.toward(lid).empty()) {
          is_reusable = false;
          continue;
        }
        const bool is_new = !is_reusable || was_host != to_.is_host || !choices_.stands_for(owner, lid);
        if (is_new) {
          add_split_loads();
          choices_.grow(owner, lid);
        }
        host_lids_ += to_.is_host ? 1 : 0;
        drops_ = false;
        for (const ServiceLevel level : IdRange<ServiceLevel>(0, service_levels)) {
          if (in_.in_use[raw(level)]) follow(level, is_new);
        }
        const bool loses = (is_new || drops_) && count_losses();
        is_reusable = !loses && !in_.levels.assigned();
      }
    }
    add_split_loads();
  }

  RouteTotals totals;

 private:
  struct Arrival {
    ChannelId channel;
    LaneBits lanes;
  };

  template <class Visit>
  void for_each_way(SwitchId at, const Visit& visit) const {
    if (choices_.is_shared(at)) {
      for (const ChannelId way : choices_.ways(at)) visit(way);
    } else if (const ChannelId way = in_.subject.forwarding.exit(at, to_.target.entries.port_at(at)).channel;
               way != no_channel) {
      visit(way);
    }
  }

  void send(ChannelId channel, LaneBits lanes) {
    if ((lanes &= ~(lanes_on_[channel] | dropping)) == 0) return;
    lanes_on_[channel] |= lanes;
    totals.lanes |= lanes;
    arrivals_.push_back({channel, lanes});
  }

  /// Unless `is_new`, only the switches that differ from those of the last LID are followed again.
  void follow(ServiceLevel level, bool is_new) {
    if (is_new) lanes_on_.assign(graph_.channels().size(), 0);
    for (const SwitchId at : graph_.switches()) {
      if (is_new || choices_.is_shared(at)) continue;
      for (const ChannelId out : graph_.channels_from(at)) lanes_on_[out] = 0;
    }
    for (const SourceId id : in_.sources.list.ids()) {
      const SwitchId at = in_.sources.list[id].at;
      if (at != no_switch && (is_new || !choices_.is_shared(at))) start(id, level);
    }
    for (std::size_t next = 0; next < arrivals_.size();) pass_on(arrivals_[next++], level);  // adds more
    arrivals_.clear();
    if (in_.lanes.is_default() || to_.target.last_port == management_port) return;
    for (const ChannelId back : graph_.channels_from(to_.target.last_switch)) {
      const Channel& channel = graph_.channels()[back];
      const LaneBits held = lanes_on_[channel.reverse];
      if (held == 0) continue;
      const VirtualLane lane =
          in_.subject.forwarding.lane(channel.from, channel.port, to_.target.last_port, level);
      if (lane == drop_lane) note_drop(channel.reverse, to_.target.last_port, level);
      totals.lanes |= lane_bits(lane, lanes_in(held, Routes::Hosts) != 0) & ~dropping;
    }
  }

  void start(SourceId id, ServiceLevel level) {
    const Source& source = in_.sources.list[id];
    const Pairs pairs = to_.pairs_of(id, source);
    const LevelBits levels = to_.levels_of(id, source, pairs) & level_bits(level, true);
    if (levels == 0 || pairs.hosts + pairs.others == 0) return;
    const bool by_hosts = lanes_in(levels, Routes::Hosts) != 0;
    for_each_way(source.at, [&](ChannelId out) {
      const LaneBits lanes = in_.lanes.is_default()
                                 ? lane_bits(default_lane_table[raw(level)], by_hosts)
                                 : toward(by_hosts, in_.first_lanes.channel(id, level, out));
      if ((lanes & dropping) != 0)
        note_loss(RouteEnd::Dropped, source.first, {{source.at, graph_.channels()[out].port}}, level);
      send(out, lanes);
    });
  }

  void pass_on(Arrival arrival, ServiceLevel level) {
    const SwitchId at = graph_.channels()[arrival.channel].to;
    if (in_.lanes.is_default()) {
      return for_each_way(at, [&](ChannelId out) {
        in_.turns.add(at, arrival.channel, out, arrival.lanes);
        send(out, arrival.lanes);
      });
    }
    for_each_way(at, [&](ChannelId out) {
      const VirtualLane lane = in_.turns.add(at, arrival.channel, out, arrival.lanes, level);
      if (lane == drop_lane) note_drop(arrival.channel, graph_.channels()[out].port, level);
      send(out, lane_bits(lane, lanes_in(arrival.lanes, Routes::Hosts) != 0));
    });
  }

  void note_drop(ChannelId in, PortNumber out, ServiceLevel level) {
    const Channel& channel = graph_.channels()[in];
    note_loss(RouteEnd::Dropped, graph_.endpoints_at(channel.from)[0],
              {{channel.from, channel.port}, {channel.to, out}}, level);
  }

  /// The packet is lost at the last of the choices. If all are static ports, it is no fault of a group.
  void note_loss(RouteEnd kind, EndpointId source, const std::vector<SwitchPort>& choices,
                 std::optional<ServiceLevel> level = {}) {
    const auto is_static = [&](SwitchPort choice) {
      return to_.target.entries.port_at(choice.at) == choice.port;
    };
    if (kind == RouteEnd::Dropped) {
      drops_ = true;
      choices_.mark_loss(choices.back().at);
    }
    if (std::ranges::all_of(choices, is_static)) return;
    totals.fault(graph_.node_of(choices.back().at), kind).note({source, to_.lid}, choices, level);
  }

  /// Returns whether the choices lose any route that the static ports deliver.
  bool count_losses() {
    if (choices_.dead_ends().empty() && choices_.order().size() == graph_.switch_count() && !drops_)
      return false;
    tree_.grow(to_.target);
    for (const SwitchPort end : choices_.dead_ends())
      note_loss(dead_end(in_.fabric, graph_.node_of(end.at), end.port), graph_.endpoints_at(end.at)[0],
                {end});
    if (const std::vector<SwitchPort> loop = choices_.loop(); !loop.empty() && tree_.loops().empty()) {
      note_loss(RouteEnd::ForwardingLoop, graph_.endpoints_at(loop.front().at)[0], loop);
      ++totals.forwarding_loops;
    }
    bool loses = drops_;
    for (const SourceId id : in_.sources.list.ids()) {
      const Source& source = in_.sources.list[id];
      if (source.at == no_switch || !choices_.may_lose(source.at)) continue;
      const Pairs pairs = to_.pairs_of(id, source);
      totals.hosts_trapped |= pairs.hosts > 0 && choices_.may_loop(source.at);
      if (!tree_.delivers(source.at)) continue;
      totals.lossy.between_hosts += pairs.hosts;
      totals.lossy.all += pairs.hosts + pairs.others;
      loses = true;
    }
    return loses;
  }

  /// For the host LIDs that `choices_` has stood for.
  void add_split_loads() {
    const unsigned lids = std::exchange(host_lids_, 0);
    if (lids == 0 || in_.use != LevelUse::Own) return;
    IdVector<SwitchId, double> routes(graph_.switch_count());
    for (const Source& source : in_.sources.list) {
      if (source.at != no_switch) routes[source.at] += 1.0 * source.hosts * lids;
    }
    for (const SwitchId at : boost::adaptors::reverse(choices_.order())) {
      if (choices_.ways(at).empty()) continue;
      const double each = routes[at] / static_cast<double>(choices_.ways(at).size());
      const std::uint64_t units = std::llround(each * RouteTotals::split_units);
      for (const ChannelId way : choices_.ways(at)) {
        routes[graph_.channels()[way].to] += each;
        totals.split_loads[way] += units;
      }
    }
  }

  const PassInput& in_;
  const SwitchGraph& graph_ = in_.graph;
  PassTarget to_;
  paths::ChoiceGraph choices_{in_.subject.forwarding};
  paths::DestinationTree tree_{in_.subject.forwarding};
  unsigned host_lids_ = 0;
  bool drops_ = false;  // some choice for the LID at hand maps to lane 15
  IdVector<ChannelId, LaneBits> lanes_on_;
  std::vector<Arrival> arrivals_;
};

}  // namespace

void count_choices(const PassInput& input, Routes routes, RouteTotals& totals) {
  PerWorker<ChoiceCounter> counters;
  run_tasks(input.graph.switch_count(), [&](std::size_t root, std::size_t worker) {
    counters.get(worker, input).count_toward(static_cast<SwitchId>(root), routes);
  });
  counters.for_each([&](const ChoiceCounter& counter) { totals.add(counter.totals); });
}

}  // namespace weft::verifier
