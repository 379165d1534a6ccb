#include <algorithm>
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

std::vector<Dependency> multicast_dependencies(const Fabric& fabric,
                                               const std::vector<MulticastGroup>& groups,
                                               std::initializer_list<const LaneMap*> maps) {
  const SwitchGraph& graph = fabric.graph();
  const auto lanes = [&](SwitchId at, PortNumber in, PortNumber out) {
    unsigned any = 0;
    for (const LaneMap* map : maps) any |= 1U << raw(map->lane(graph.node_of(at), in, out, ServiceLevel{0}));
    return any & ~(1U << raw(drop_lane));
  };
  std::map<std::tuple<ChannelId, VirtualLane, ChannelId, VirtualLane>, Lid> found;
  for (const MulticastGroup& group : groups) {
    const MulticastGroup entries = ways_in(fabric, group);
    for (const auto [at, port] : group.ports) {
      const ChannelId held = graph.channel_at(at, port);
      if (held == no_channel) continue;
      unsigned held_lanes = 0;
      for (const SwitchPort entry : entries.ports_at(at))
        held_lanes |= entry.port == port ? 0 : lanes(at, entry.port, port);

      const Channel& back = graph.channels()[graph.channels()[held].reverse];
      for (const SwitchPort out : group.ports_at(back.from)) {
        const ChannelId wanted = graph.channel_at(out.at, out.port);
        if (wanted == no_channel || out.port == back.port) continue;
        for_each_lane(held_lanes, [&](VirtualLane held_lane) {
          for_each_lane(lanes(out.at, back.port, out.port), [&](VirtualLane next) {
            found.try_emplace({held, held_lane, wanted, next}, group.lid);
          });
        });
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
