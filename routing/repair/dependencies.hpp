// What the traffic of a routing waits for, and whether a new entry may add to that. SLs and SL-to-VL tables
// are fixed: a turn whose VL changed would have both VLs during the change-over, so nothing would be gained.
#pragma once

#include <array>
#include <bit>
#include <optional>

#include "routing/repair/buffer_graph.hpp"
#include "routing/routing.hpp"

namespace weft::repairing {

/// The traffic that must stay free of credit loops.
struct Cover {
  bool hosts = true;       // routes between hosts, on their own SLs
  bool management = true;  // also those from and to switches, aggregation nodes and routers
  bool multicast = true;
  bool connections = true;  // a route may take the SL of its reverse route
  bool level0 = true;       // or SL 0
  bool operator==(const Cover&) const = default;
};

/// What a route would add to the dependencies, from the least harmful to the most.
enum class Novelty : std::uint8_t {
  None,
  Turn,
  Valley,  // a turn from down to up in a tree, which can forbid up/down turns that hosts need later
};

/// When a dependency must fit.
enum class When : std::uint8_t { Always, AtEnd, Meanwhile };

class Dependencies {
 public:
  /// Only the SLs and SL-to-VL tables of `routing` are read.
  Dependencies(const Turns& turns, const IdVector<SwitchId, unsigned>& tiers, const Routing& routing,
               LevelSet levels, Cover cover);

  /// Calls `visit(wait)` for the dependencies of all routes in a row. Safe from many threads.
  template <class Visit>
  void for_each_wait(const Target& target, const RouteRow& row, const Visit& visit) const {
    for (const ServiceLevel level : levels_) {
      IdVector<SwitchId, LaneSet> passing(row.exits.size());
      for (std::size_t i = row.order.size(); i-- > 0;) {
        const ChannelId in = row.exits[row.order[i]];
        if (in == no_channel) continue;
        const Turn turn{in, row.exits[turns_->to(in)]};
        if (turn.out == no_channel) continue;
        const LaneSet held = passing[row.order[i]] | first_lanes(target, in, level),
                      next = lane_of(turn, level);
        if (held == 0 || next == 0) continue;
        visit(Wait{turn, held, static_cast<unsigned>(std::countr_zero(next))});
        passing[turns_->to(in)] |= next;
      }
    }
  }

  /// Runs `work`, and takes back all that it admitted if it returns false. Calls may nest.
  template <class Work>
  bool attempt(const Work& work) {
    return at_end.attempt([&] { return meanwhile ? meanwhile->attempt(work) : work(); });
  }

  // In these three, packets for `target` leave by `out` and then follow `exits`.
  /// Of the routes that start at the switch of `out`.
  Novelty novelty(const Target& target, const Exits& exits, ChannelId out) const;
  /// Admits all dependencies of those routes, or none.
  bool admit_sources(const Target& target, const Exits& exits, ChannelId out, When when);
  /// The same, and also for the routes that `exits` bring to that switch.
  bool admit_entry(const Target& target, const Exits& exits, ChannelId out, When when);

  Novelty novelty(Wait wait) const;
  /// No bit if the port drops the SL.
  LaneSet lane_of(SwitchId at, PortNumber in, PortNumber out, ServiceLevel level) const {
    const VirtualLane lane = routing_->lanes.lane(turns_->graph.node_of(at), in, out, level);
    return lane == drop_lane ? 0 : 1U << raw(lane);
  }

  Cover cover;
  /// Covers the new routing. Unless there is a second graph, it also covers the old one and the change-over.
  BufferGraph at_end;
  /// Covers those two if old routes must give way, so that no single graph without cycles can hold all.
  std::optional<BufferGraph> meanwhile;

 private:
  bool admit(Wait wait, When when);
  LaneSet lane_of(Turn turn, ServiceLevel level) const {
    return lane_of(turns_->from(turn.out), turns_->far_port(turn.in), turns_->port(turn.out), level);
  }
  bool is_covered(const Endpoint& endpoint) const {
    return endpoint.is_host() ? cover.hosts : cover.management;
  }
  LevelSet levels_sent(const Target& target, SwitchId from) const;
  LaneSet first_lanes(const Target& target, ChannelId out, ServiceLevel level) const {
    if (!target.is_host && !cover.management) return 0;
    if (levels_.size() > 1 && !levels_sent(target, turns_->from(out))[raw(level)]) return 0;
    return first_lanes_[raw(level)][out];
  }
  LaneSet lanes_on(const Target& target, const Exits& exits, ChannelId channel, ServiceLevel level,
                   SwitchId skipped) const;
  template <class Visit>
  bool follow(const Exits& exits, Turn turn, LaneSet held, ServiceLevel level, const Visit& visit) const;
  template <class Visit>
  bool follow_sources(const Target& target, const Exits& exits, ChannelId out, const Visit& visit) const;

  const Turns* turns_;
  const IdVector<SwitchId, unsigned>* tiers_;
  const Routing* routing_;
  std::vector<ServiceLevel> levels_;
  /// By SL, the VLs on which the covered endpoints of a switch start.
  std::array<IdVector<ChannelId, LaneSet>, service_levels> first_lanes_;
};

}  // namespace weft::repairing
