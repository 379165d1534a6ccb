// The pass keeps one bit a dependency. The few that get printed are traced back to a route here.

#include <stdexcept>

#include "routing/paths/destination_tree.hpp"
#include "routing/verify/steps.hpp"

namespace weft::verifier {
namespace {

bool takes(const SwitchGraph& graph, const Hop& hop, ChannelLane buffer) {
  const Channel& channel = graph.channels()[buffer.channel];
  return hop.node == graph.node_of(channel.from) && hop.out == channel.port && hop.lane == buffer.lane;
}

bool makes(const SwitchGraph& graph, const RouteTrace& trace, ChannelLane from, ChannelLane to) {
  const auto turn = [&](const Hop& a, const Hop& b) { return takes(graph, a, from) && takes(graph, b, to); };
  return trace.end == RouteEnd::Delivered && std::ranges::adjacent_find(trace.hops, turn) != trace.hops.end();
}

/// The switches whose routes pass through `top`, that one first.
std::vector<SwitchId> subtree(const SwitchGraph& graph, const paths::DestinationTree& tree, SwitchId top) {
  IdVector<SwitchId, std::uint8_t> inside(graph.switch_count());
  std::vector<SwitchId> members;
  for (const SwitchId id : tree.order()) {
    if (id != top && (members.empty() || inside[tree.exit(id).to] == 0)) continue;
    inside[id] = 1;
    members.push_back(id);
  }
  return members;
}

/// The levels that a route may take, its own first.
std::vector<ServiceLevel> levels_of(const Subject& subject, Route route, LevelUse use) {
  if (use == LevelUse::Level0) return {ServiceLevel{0}};
  const PathLevels& paths = subject.routing.levels;
  std::vector<ServiceLevel> levels{paths.level(route.source, route.destination)};
  if (use == LevelUse::Own) return levels;
  const EndpointId owner = subject.fabric.find_endpoint(route.destination).value();
  for (const Lid lid : subject.fabric.graph().endpoints()[route.source].lids())
    levels.push_back(paths.level(owner, lid));
  return levels;
}

}  // namespace

Dependency find_witness(const Subject& subject, Routes routes, LevelUse use, ChannelLane from,
                        ChannelLane to) {
  const Fabric& fabric = subject.fabric;
  const Routing& routing = subject.routing;
  const SwitchGraph& graph = fabric.graph();
  const Channel& in = graph.channels()[from.channel];
  const Channel& out = graph.channels()[to.channel];
  const auto counts = [&](const Endpoint& endpoint) { return routes == Routes::All || endpoint.is_host(); };
  paths::DestinationTree tree(subject.forwarding);
  for (const Endpoint& destination : graph.endpoints()) {
    if (!counts(destination)) continue;
    for (const Lid lid : destination.lids()) {
      const paths::Target target(routing, destination, lid);
      if (target.entries.port_at(in.from) != in.port || target.entries.port_at(out.from) != out.port)
        continue;
      tree.grow(target);
      for (const SwitchId start : subtree(graph, tree, in.from)) {
        for (const EndpointId source : graph.endpoints_at(start)) {
          if (!counts(graph.endpoints()[source])) continue;
          const Route route{source, lid};
          for (const ServiceLevel level : levels_of(subject, route, use)) {
            if (routing.lanes.is_default() && default_lane_table[raw(level)] != from.lane) continue;
            if (makes(graph, trace_route(fabric, routing, route, level), from, to))
              return {from, to, route, no_lid, level};
          }
        }
      }
    }
  }
  throw std::logic_error("the verifier found a dependency that no route makes");
}

}  // namespace weft::verifier
