#include "sim/traffic/network.hpp"

#include <array>
#include <map>
#include <numeric>

#include "routing/paths/hashed_walk.hpp"
#include "routing/paths/trace.hpp"
#include "sim/traffic/split_paths.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"
#include "topologies/graph/bisection_bounds.hpp"
#include "topologies/machines.hpp"

namespace weft::traffic {
namespace {

static_assert(raw(no_link) == raw(no_channel));

IdVector<EndpointId, EndpointId> first_ports_of_machines(const Fabric& fabric, bool each_alone) {
  const auto& endpoints = fabric.graph().endpoints();
  IdVector<EndpointId, EndpointId> firsts;
  for (const EndpointId id : endpoints.ids()) firsts.push_back(id);
  if (each_alone) return firsts;
  IdVector<NodeId, Guid> first_adapter(fabric.draft().nodes.size());
  for (const Machine& machine : machines(fabric.draft())) {
    for (const Guid adapter : machine.adapters)
      first_adapter[fabric.find_node(adapter).value()] = machine.adapters[0];
  }
  std::map<Guid, EndpointId> first_port;
  for (const EndpointId id : endpoints.ids()) {
    if (endpoints[id].is_host())
      firsts[id] = first_port.try_emplace(first_adapter[endpoints[id].port.node], id).first->second;
  }
  return firsts;
}

}  // namespace

Network::Network(Fabric fabric, const Routing& routing, const NetworkOptions& options)
    : fabric_(std::move(fabric)),
      options_(options),
      forwarding_(fabric_.graph(), routing),
      drops_((routing.lanes.dropped_levels() & levels_in_use(fabric_, routing.levels)).any()),
      channels_(graph().channels().size()),
      machine_of_(first_ports_of_machines(fabric_, options.through_fabric)) {
  for (const Endpoint& endpoint : graph().endpoints())
    hosts_.emplace_back(routing, endpoint, endpoint.address.lid);
  const IdVector<CableId, double> by_cable = graphs::cable_rates(fabric_);
  rates_.resize(channels_ + 2 * hosts_.size());
  for (const LinkId link : rates_.ids()) {
    if (const auto cable = fabric_.cable_at(sender(link))) rates_[link] = by_cable[*cable];
  }
  const bool detours = options.detours != Detours::None;
  if (detours && (options.all_lids || !routing.groups.empty()))
    throw InputError(
        "valiant and ugal follow static routes to base LIDs, so they take no port groups or --all-lids");
  for (const EndpointId id : graph().endpoints().ids()) {
    if (detours && graph().endpoints()[id].is_host() && hosts_[id].last_switch != no_switch)
      intermediates_.push_back(id);
  }
  if (routing.forwarding != ForwardingMode::Hashed &&
      (detours || options.all_lids || !routing.groups.empty()))
    split_ = std::make_shared<const SplitRoutes>(fabric_, routing);
}

paths::FlowHash Network::hash_of(EndpointId source, EndpointId destination, std::uint32_t connection) const {
  const auto& endpoints = graph().endpoints();
  return paths::flow_hash(options_.seed, endpoints[source].address.lid, endpoints[destination].address.lid,
                          connection);
}

Lid Network::hashed_lid(EndpointId destination, paths::FlowHash hash) const {
  const IdRange<Lid> lids = graph().endpoints()[destination].lids();
  return lids[options_.all_lids ? raw(hash) % lids.size() : 0];
}

PortRef Network::sender(LinkId link) const {
  if (is_channel(link)) {
    const Channel& channel = graph().channels()[static_cast<ChannelId>(link)];
    return {graph().node_of(channel.from), channel.port};
  }
  const std::size_t offset = raw(link) - channels_;
  const PortRef host = graph().endpoints()[static_cast<EndpointId>(offset / 2)].port;
  return offset % 2 == 0 ? host : fabric_.peer(host).value_or(host);
}

void Network::append_paths(std::span<const Flow> flows, Paths& paths) const {
  std::array<std::uint32_t, flows_at_once> lengths;  // 0 for a flow that is lost
  paths.scratch.start(flows.size());
  for (std::uint32_t i = 0; i < flows.size(); ++i) {
    const Flow& flow = flows[i];
    const SwitchId at = hosts_[flow.source].last_switch;
    const bool sound =
        (at != no_switch && !drops_) || delivers(fabric_, routing(), flow.source, flow.destination);
    lengths[i] = sound && at == no_switch ? 1 : 0;
    paths.scratch.add(i, at, hosts_[flow.destination].entries, sound && at != no_switch);
  }
  const auto steps =
      paths.scratch.run(forwarding_, graph().switch_count(),
                        [&](std::uint32_t i, SwitchId at, PortNumber port, std::size_t hops) {
                          lengths[i] = hosts_[flows[i].destination].is_reached_by(at, port) ? hops + 2 : 0;
                        });

  std::size_t end = paths.links.size();
  paths.links.resize(std::accumulate(lengths.begin(), lengths.begin() + flows.size(), end));
  std::array<LinkId*, flows_at_once> last;  // the last link that each flow has been given
  for (std::size_t i = 0; i < flows.size(); ++i) {
    last[i] = paths.links.data() + end;
    paths.first.push_back(end += lengths[i]);
    if (lengths[i] == 0) continue;
    last[i][lengths[i] - 1] = link_to(flows[i].destination);
    last[i][0] = link_from(flows[i].source);
  }
  for (const auto [channel, i] : steps) {
    if (lengths[i] > 0) *++last[i] = static_cast<LinkId>(channel);
  }
}

void Network::find_hashed_paths(std::span<const Flow> flows, Paths& paths) const {
  std::uint32_t connection = 0;
  for (std::size_t i = 0; i < flows.size(); ++i) {
    const EndpointId source = flows[i].source, destination = flows[i].destination;
    const bool repeats = i > 0 && flows[i - 1].source == source && flows[i - 1].destination == destination;
    connection = repeats ? connection + 1 : 0;
    const SwitchId at = hosts_[source].last_switch;
    bool arrives = (at != no_switch && !drops_) || delivers(fabric_, routing(), source, destination);
    paths.links.push_back(link_from(source));
    if (arrives && at != no_switch) {
      const paths::FlowHash hash = hash_of(source, destination, connection);
      arrives =
          walk_hashed(forwarding_, at, graph().endpoints()[destination], hashed_lid(destination, hash), hash,
                      [&](ChannelId channel) { paths.links.push_back(static_cast<LinkId>(channel)); });
      paths.links.push_back(link_to(destination));
    }
    if (!arrives) paths.links.resize(paths.first.back());
    paths.first.push_back(paths.links.size());
  }
}

void Network::find_paths(std::span<const Flow> flows, Paths& paths) const {
  paths.links.clear();
  paths.first.resize(1);
  if (split_) {
    if (!paths.split || paths.split->routes != split_) paths.split = std::make_shared<SplitPaths>(split_);
    return find_split_paths(*this, flows, paths);
  }
  paths.split.reset();
  if (routing().forwarding == ForwardingMode::Hashed) return find_hashed_paths(flows, paths);
  for (std::size_t first = 0; first < flows.size(); first += flows_at_once) {
    stop_if_cancelled();
    append_paths(flows.subspan(first, std::min(flows_at_once, flows.size() - first)), paths);
  }
}

}  // namespace weft::traffic
