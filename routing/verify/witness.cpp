// The pass keeps one bit a dependency. The few that get printed are traced back to a route here.

#include <stdexcept>

#include "routing/paths/destination_tree.hpp"
#include "routing/verify/steps.hpp"
#include "topologies/graph/breadth_first.hpp"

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

/// Looks for a route to one LID that makes a dependency under some choice of ports.
struct ChoiceWitness {
  bool may_take(ChannelId id) const {
    const Channel& channel = graph.channels()[id];
    const paths::PortChoices choices = subject.forwarding.choices(channel.from, lid);
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (choices[i] == channel.port) return true;
    }
    return false;
  }

  /// `port` is that by which its packets come to the switch of `from`; each source's own if there is none.
  std::optional<Dependency> among_sources(SwitchId at, std::optional<PortNumber> port) const {
    const Channel &in = graph.channels()[from.channel], &out = graph.channels()[to.channel];
    const paths::Forwarding& forwarding = subject.forwarding;
    for (const EndpointId id : graph.endpoints_at(at)) {
      const Endpoint& source = graph.endpoints()[id];
      if (routes == Routes::Hosts && !source.is_host()) continue;
      for (const ServiceLevel level : levels_of(subject, {id, lid}, use)) {
        if (forwarding.lane(in.from, port.value_or(source.switch_port), in.port, level) == from.lane &&
            forwarding.lane(in.to, graph.channels()[in.reverse].port, out.port, level) == to.lane) {
          return Dependency{from, to, Route{id, lid}, no_lid, level};
        }
      }
    }
    return std::nullopt;
  }

  std::optional<Dependency> find() const {
    if (!may_take(from.channel) || !may_take(to.channel)) return std::nullopt;
    const SwitchId start = graph.channels()[from.channel].from;
    if (const auto found = among_sources(start, {})) return found;
    const auto feeders = [&](SwitchId at, const auto& visit) {
      for (const ChannelId back : graph.channels_from(at)) {
        if (may_take(graph.channels()[back].reverse)) visit(graph.channels()[back].to);
      }
    };
    for (const ChannelId id : graph.channels_from(start)) {
      const Channel& back = graph.channels()[id];
      if (!may_take(back.reverse)) continue;
      graphs::BreadthFirst upstream(graph.switch_count());
      for (const SwitchId at : upstream.spread(back.to, feeders)) {
        if (const auto found = among_sources(at, back.port)) return found;
      }
    }
    return std::nullopt;
  }

  const Subject& subject;
  Routes routes;
  LevelUse use;
  ChannelLane from;
  ChannelLane to;
  Lid lid;
  const SwitchGraph& graph = subject.fabric.graph();
};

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
  for (const Endpoint& destination : graph.endpoints()) {
    for (const Lid lid : counts(destination) ? destination.lids() : IdRange<Lid>(0, 0)) {
      if (const auto found = ChoiceWitness{subject, routes, use, from, to, lid}.find()) return *found;
    }
  }
  throw std::logic_error("the verifier found a dependency that no route makes");
}

}  // namespace weft::verifier
