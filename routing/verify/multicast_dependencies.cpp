#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "routing/verify/steps.hpp"

namespace weft::verifier {
namespace {

/// The ports by which a group's packets come into a switch: those of its members, and those to which a
/// neighbour sends them. In a consistent table the latter are among the former.
MulticastGroup ways_in(const Fabric& fabric, const MulticastGroup& group) {
  const SwitchGraph& graph = fabric.graph();
  MulticastGroup in{group.lid};
  for (const auto [at, port] : group.ports) {
    if (port == management_port || fabric.cable_at({graph.node_of(at), port})) in.ports.push_back({at, port});
    if (const ChannelId id = graph.channel_at(at, port); id != no_channel)
      in.ports.push_back({graph.channels()[id].to, graph.channels()[graph.channels()[id].reverse].port});
  }
  std::sort(in.ports.begin(), in.ports.end());
  in.ports.erase(std::unique(in.ports.begin(), in.ports.end()), in.ports.end());
  return in;
}

}  // namespace

std::vector<Dependency> multicast_dependencies(const Fabric& fabric, const Routing& routing) {
  const SwitchGraph& graph = fabric.graph();
  const auto lane = [&](SwitchId at, PortNumber in, PortNumber out) {
    return routing.lanes.lane(graph.node_of(at), in, out, ServiceLevel{0});
  };
  std::map<std::tuple<ChannelId, VirtualLane, ChannelId, VirtualLane>, Lid> found;
  for (const MulticastGroup& group : routing.multicast) {
    const MulticastGroup entries = ways_in(fabric, group);
    for (const auto [at, port] : group.ports) {
      const ChannelId held = graph.channel_at(at, port);
      if (held == no_channel) continue;
      unsigned held_lanes = 0;
      for (const SwitchPort entry : entries.ports_at(at))
        held_lanes |= entry.port == port ? 0 : 1U << raw(lane(at, entry.port, port));
      held_lanes &= ~(1U << raw(drop_lane));

      const Channel& back = graph.channels()[graph.channels()[held].reverse];
      for (const SwitchPort out : group.ports_at(back.from)) {
        const ChannelId wanted = graph.channel_at(out.at, out.port);
        const VirtualLane wanted_lane = lane(out.at, back.port, out.port);
        if (wanted == no_channel || out.port == back.port || wanted_lane == drop_lane) continue;
        for (unsigned rest = held_lanes; rest != 0; rest &= rest - 1)
          found.try_emplace({held, static_cast<VirtualLane>(std::countr_zero(rest)), wanted, wanted_lane},
                            group.lid);
      }
    }
  }
  std::vector<Dependency> dependencies;
  for (const auto& [turn, lid] : found) {
    const auto [held, held_lane, wanted, wanted_lane] = turn;
    dependencies.push_back({{held, held_lane}, {wanted, wanted_lane}, std::nullopt, lid});
  }
  return dependencies;
}

}  // namespace weft::verifier
