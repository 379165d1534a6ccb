#include "routing/repair/carry_over.hpp"

#include <algorithm>
#include <map>

#include "support/parallel.hpp"

namespace weft {
namespace {

/// For each node, switch and endpoint of a fabric, the same one in an earlier fabric.
struct Earlier {
  Earlier(const Fabric& from, const Fabric& to) {
    for (const Node& node : to.nodes()) {
      const auto same = from.find_node(node.guid);
      const bool fits =
          same && from.node(*same).kind == node.kind && from.node(*same).port_count() == node.port_count();
      nodes.push_back(fits ? same : std::nullopt);
    }
    for (const SwitchId id : to.graph().switches()) {
      const auto node = nodes[to.graph().node_of(id)];
      switches.push_back(node ? from.graph().switch_of(*node) : no_switch);
    }
    std::map<std::pair<NodeId, PortNumber>, EndpointId> by_port;
    for (const EndpointId id : from.graph().endpoints().ids()) {
      const PortRef port = from.graph().endpoints()[id].port;
      by_port.emplace(std::pair(port.node, port.port), id);
    }
    for (const Endpoint& endpoint : to.graph().endpoints()) {
      const auto node = nodes[endpoint.port.node];
      const auto same = node ? by_port.find({*node, endpoint.port.port}) : by_port.end();
      endpoints.push_back(same == by_port.end() ? std::nullopt : std::optional(same->second));
    }
  }

  IdVector<NodeId, std::optional<NodeId>> nodes;
  IdVector<SwitchId, SwitchId> switches;
  IdVector<EndpointId, std::optional<EndpointId>> endpoints;
};

/// The earlier endpoint whose SLs an endpoint takes: itself, else a host on its switch, else that switch.
std::optional<EndpointId> model_of(const Fabric& to, EndpointId id, const Earlier& earlier) {
  const SwitchId at = to.graph().endpoints()[id].attached;
  if (earlier.endpoints[id] || at == no_switch) return earlier.endpoints[id];
  std::optional<EndpointId> model;
  for (const EndpointId other : to.graph().endpoints_at(at)) {
    if (earlier.endpoints[other] && (!model || to.graph().endpoints()[other].is_host()))
      model = earlier.endpoints[other];
  }
  return model;
}

/// Endpoints without a model are in one further group, and have SL 0 both ways.
PathLevels carry_levels(const Fabric& from, const PathLevels& levels, const Fabric& to,
                        const Earlier& earlier) {
  if (!levels.assigned()) return {};
  const auto groups = static_cast<std::uint32_t>(levels.toward(no_lid).size());
  IdVector<EndpointId, std::optional<EndpointId>> models;
  IdVector<EndpointId, std::uint32_t> group_of;
  for (const EndpointId id : earlier.endpoints.ids()) {
    const auto model = models.emplace_back(model_of(to, id, earlier));
    group_of.push_back(model ? levels.group_of(*model) : groups);
  }
  const std::uint32_t count = groups + (std::ranges::count(group_of, groups) > 0 ? 1 : 0);
  PathLevels carried(to, std::move(group_of), count);
  for (const EndpointId id : models.ids()) {
    const auto model = models[id];
    if (!model) continue;
    const IdRange<Lid> old_lids = from.graph().endpoints()[*model].lids(),
                       lids = to.graph().endpoints()[id].lids();
    for (std::size_t i = 0; i < lids.size(); ++i)
      std::ranges::copy(levels.toward(old_lids[i % old_lids.size()]), carried.toward(lids[i]).begin());
  }
  return carried;
}

LaneMap carry_lanes(const Fabric& to, const LaneMap& lanes, const Earlier& earlier) {
  LaneMap carried;
  if (lanes.is_default()) return carried;
  for (const NodeId id : to.nodes().ids()) {
    if (const auto same = earlier.nodes[id]) carried.copy(id, lanes, *same);
  }
  return carried;
}

std::vector<MulticastGroup> carry_multicast(const Fabric& from, std::vector<MulticastGroup> groups,
                                            const Earlier& earlier) {
  IdVector<SwitchId, SwitchId> later(from.graph().switch_count(), no_switch);
  for (const SwitchId id : earlier.switches.ids()) {
    if (earlier.switches[id] != no_switch) later[earlier.switches[id]] = id;
  }
  // Switches are numbered by GUID, so the ports stay sorted.
  for (MulticastGroup& group : groups) {
    for (SwitchPort& port : group.ports) port.at = later[port.at];
    std::erase_if(group.ports, [](SwitchPort port) { return port.at == no_switch; });
  }
  return groups;
}

}  // namespace

Routing carry_over(const Fabric& from, const Routing& routing, const Fabric& to) {
  const Earlier earlier(from, to);
  Routing carried{.tables = ForwardingTables(to),
                  .levels = carry_levels(from, routing.levels, to, earlier),
                  .lanes = carry_lanes(to, routing.lanes, earlier),
                  .multicast = carry_multicast(from, routing.multicast, earlier)};
  run_tasks(earlier.endpoints.size(), [&](std::size_t index, std::size_t /*worker*/) {
    const auto id = static_cast<EndpointId>(index);
    const auto same = earlier.endpoints[id];
    if (!same) return;
    const IdRange<Lid> old_lids = from.graph().endpoints()[*same].lids();
    const IdRange<Lid> lids = to.graph().endpoints()[id].lids();
    for (std::size_t i = 0; i < std::min(lids.size(), old_lids.size()); ++i) {
      const std::span<const PortNumber> row = routing.tables.toward(old_lids[i]);
      std::ranges::transform(earlier.switches, carried.tables.toward(lids[i]).begin(),
                             [&](SwitchId at) { return at == no_switch ? no_route : row[raw(at)]; });
    }
  });
  return carried;
}

bool keeps_lids(const Fabric& from, const Fabric& to) {
  const Earlier earlier(from, to);
  for (const EndpointId id : earlier.endpoints.ids()) {
    const auto same = earlier.endpoints[id];
    if (same && from.graph().endpoints()[*same].address.lid != to.graph().endpoints()[id].address.lid)
      return false;
  }
  return true;
}

}  // namespace weft
