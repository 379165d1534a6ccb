#include "routing/verify/sources.hpp"

#include <tbb/parallel_for.h>

#include "support/cancellation.hpp"
#include "topologies/graph/breadth_first.hpp"

namespace weft::verifier {
namespace {

constexpr PartId no_part{UINT32_MAX};

IdVector<EndpointId, PartId> find_parts(const Fabric& fabric) {
  const SwitchGraph& graph = fabric.graph();
  IdVector<EndpointId, PartId> part_of(graph.endpoints().size(), no_part);
  graphs::BreadthFirst search(graph.switch_count());
  for (const EndpointId id : graph.endpoints().ids()) {
    if (part_of[id] != no_part) continue;
    const Endpoint& endpoint = graph.endpoints()[id];
    const PartId part{raw(id)};
    part_of[id] = part;
    if (endpoint.attached == no_switch) {
      const PortRef peer = fabric.peer(endpoint.port).value();
      part_of[fabric.find_endpoint(fabric.node(peer.node).address(peer.port).lid).value()] = part;
      continue;
    }
    for (const SwitchId member : search.spread(endpoint.attached, graphs::over_channels(graph))) {
      for (const EndpointId other : graph.endpoints_at(member)) part_of[other] = part;
    }
  }
  return part_of;
}

/// Whether two endpoints of one switch lose the same of these levels at the same ports.
bool drop_alike(const Fabric& fabric, const LaneMap& lanes, LevelSet levels, const Endpoint& a,
                const Endpoint& b) {
  if (levels.none()) return true;
  const auto same = [&](const LaneTable& one, const LaneTable& other) {
    return &one == &other || ((dropped_levels(one) ^ dropped_levels(other)) & levels).none();
  };
  const NodeId node = fabric.graph().node_of(a.attached);
  bool alike = same(paths::own_table(lanes, a), paths::own_table(lanes, b));
  for (const PortNumber out : fabric.node(node).external_ports()) {
    alike = alike && (!fabric.cable_at({node, out}) ||
                      same(lanes.table(node, a.switch_port, out), lanes.table(node, b.switch_port, out)));
  }
  return alike;
}

/// Whether two endpoints of one switch have the same tables toward other switches.
bool map_alike(const SwitchGraph& graph, const LaneMap& lanes, const Endpoint& a, const Endpoint& b) {
  const NodeId node = graph.node_of(a.attached);
  bool alike = true;
  for (const ChannelId id : graph.channels_from(a.attached)) {
    const PortNumber out = graph.channels()[id].port;
    alike = alike && lanes.table(node, a.switch_port, out) == lanes.table(node, b.switch_port, out);
  }
  return alike;
}

}  // namespace

HostSet all_hosts(const SwitchGraph& graph) {
  HostSet hosts;
  for (const Endpoint& endpoint : graph.endpoints()) hosts.push_back(endpoint.is_host());
  return hosts;
}

Sources::Sources(const Fabric& fabric, const HostSet& hosts, const PathLevels& levels, const LaneMap& lanes,
                 LevelSet in_use, bool same_lanes)
    : part_of(find_parts(fabric)) {
  const LevelSet dropped = lanes.dropped_levels() & in_use;
  const auto alike = [&](const Endpoint& a, const Endpoint& b) {
    return drop_alike(fabric, lanes, dropped, a, b) &&
           (!same_lanes || map_alike(fabric.graph(), lanes, a, b));
  };
  const auto& endpoints = fabric.graph().endpoints();
  for (const EndpointId id : endpoints.ids()) {
    const Endpoint& endpoint = endpoints[id];
    const std::uint32_t group = levels.assigned() ? levels.group_of(id) : 0;
    const bool joins_last = endpoint.attached != no_switch && !list.empty() &&
                            list.back().at == endpoint.attached && list.back().group == group &&
                            alike(endpoints[list.back().first], endpoint);
    if (!joins_last) list.push_back({.at = endpoint.attached, .group = group, .first = id});
    ++(hosts[id] ? list.back().hosts : list.back().others);
    source_of.push_back(static_cast<SourceId>(list.size() - 1));
  }
}

FirstLanes::FirstLanes(const SwitchGraph& graph, const Sources& sources, const LaneMap& lanes,
                       LevelSet levels) {
  if (lanes.is_default()) return;
  std::uint32_t size = 0;
  for (const Source& source : sources.list) {
    const IdRange<ChannelId> channels =
        source.at == no_switch ? IdRange<ChannelId>(0, 0) : graph.channels_from(source.at);
    const Row row = rows_.emplace_back(Row{size, size + 1 - raw(channels[0])});
    size += 1 + channels.size();
    for (const ServiceLevel level : IdRange<ServiceLevel>(0, service_levels)) {
      if (!levels[raw(level)]) continue;
      std::vector<LaneBits>& bits = bits_[raw(level)];
      bits.resize(size);
      for (const EndpointId id : source.members()) {
        const Endpoint& member = graph.endpoints()[id];
        if (member.kind != NodeKind::Switch)
          bits[row.first] |= lane_bits(paths::own_table(lanes, member)[raw(level)], member.is_host());
        for (const ChannelId out : channels) {
          const VirtualLane lane =
              lanes.lane(graph.node_of(source.at), member.switch_port, graph.channels()[out].port, level);
          bits[row.origin + raw(out)] |= lane_bits(lane, member.is_host());
        }
      }
    }
  }
}

ReverseLevels::ReverseLevels(const SwitchGraph& graph, const Sources& sources, const PathLevels& levels)
    : sources_(sources.list.size()) {
  const std::size_t groups = levels.toward(no_lid).size();
  bits_.resize(groups * sources_);
  tbb::parallel_for(std::size_t{0}, sources_, [&](std::size_t source) {
    std::vector<LevelBits> column(groups);
    for (const EndpointId id : sources.list[static_cast<SourceId>(source)].members()) {
      const bool is_host = graph.endpoints()[id].is_host();
      for (const Lid lid : graph.endpoints()[id].lids()) {
        const std::span<const ServiceLevel> row = levels.toward(lid);
        for (std::size_t group = 0; group < groups; ++group) column[group] |= level_bits(row[group], is_host);
      }
    }
    for (std::size_t group = 0; group < groups; ++group) bits_[group * sources_ + source] = column[group];
  });
  stop_if_cancelled();
}

}  // namespace weft::verifier
