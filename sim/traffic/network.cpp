#include "sim/traffic/network.hpp"

#include <array>
#include <numeric>

#include "routing/verify/trace.hpp"
#include "topologies/graph/bisection_bounds.hpp"

namespace weft::traffic {

static_assert(raw(no_link) == raw(no_channel));

Network::Network(Fabric fabric, const Routing& routing)
    : fabric_(std::move(fabric)),
      graph_(&fabric_.graph()),
      routing_(&routing),
      drops_((routing.lanes.dropped_levels() & levels_in_use(fabric_, routing.levels)).any()),
      exits_(*graph_),
      channels_(graph_->channels().size()) {
  for (const Endpoint& endpoint : graph_->endpoints())
    hosts_.push_back(
        {routing.tables.toward(endpoint.address.lid).data(), endpoint.attached, endpoint.switch_port});
  const IdVector<CableId, double> by_cable = graphs::cable_rates(fabric_);
  rates_.resize(channels_ + 2 * hosts_.size());
  for (const LinkId link : rates_.ids()) {
    if (const auto cable = fabric_.cable_at(sender(link))) rates_[link] = by_cable[*cable];
  }
}

PortRef Network::sender(LinkId link) const {
  if (is_channel(link)) {
    const Channel& channel = graph_->channels()[static_cast<ChannelId>(link)];
    return {graph_->node_of(channel.from), channel.port};
  }
  const std::size_t offset = raw(link) - channels_;
  const PortRef host = graph_->endpoints()[static_cast<EndpointId>(offset / 2)].port;
  return offset % 2 == 0 ? host : fabric_.peer(host).value_or(host);
}

bool Network::is_delivered(const Flow& flow) const {
  const Route route{flow.source, graph_->endpoints()[flow.destination].address.lid};
  return trace_route(fabric_, *routing_, route).end == RouteEnd::Delivered;
}

// All flows advance a hop at a time, so that their cache misses in the tables overlap.
void Network::append_paths(std::span<const Flow> flows, Paths& paths) const {
  struct Walker {
    const PortNumber* entries;
    SwitchId at;
    std::uint32_t flow;
  };
  std::array<Walker, flows_at_once> walkers;
  std::array<PortNumber, flows_at_once> ports;
  std::array<std::uint32_t, flows_at_once> lengths;  // 0 for a flow that is lost
  std::size_t walking = 0;
  for (std::uint32_t flow = 0; flow < flows.size(); ++flow) {
    const SwitchId at = hosts_[flows[flow].source].at;
    const bool sound = (at != no_switch && !drops_) || is_delivered(flows[flow]);
    lengths[flow] = sound && at == no_switch ? 1 : 0;
    walkers[walking] = {hosts_[flows[flow].destination].entries, at, flow};
    walking += sound && at != no_switch ? 1 : 0;
  }

  // Row h holds each flow's link out of its h-th switch.
  std::vector<LinkId>& rows = paths.scratch;
  for (std::uint32_t hop = 0; walking > 0 && hop < graph_->switch_count(); ++hop) {
    rows.resize(std::max<std::size_t>(rows.size(), (hop + 1) * flows_at_once));
    LinkId* const row = rows.data() + hop * flows_at_once;
    for (std::size_t i = 0; i < walking; ++i) ports[i] = walkers[i].entries[raw(walkers[i].at)];
    std::size_t kept = 0;
    for (std::size_t i = 0; i < walking; ++i) {
      const Walker walker = walkers[i];
      const verifier::Exit exit = exits_(walker.at, ports[i]);
      if (exit.to == no_switch) {
        const Host& to = hosts_[flows[walker.flow].destination];
        lengths[walker.flow] = walker.at == to.at && ports[i] == to.port ? hop + 2 : 0;
      } else {
        row[walker.flow] = static_cast<LinkId>(exit.channel);
        walkers[kept++] = {walker.entries, exit.to, walker.flow};
      }
    }
    walking = kept;
  }

  std::size_t end = paths.links.size();
  paths.links.resize(std::accumulate(lengths.begin(), lengths.begin() + flows.size(), end));
  for (std::size_t flow = 0; flow < flows.size(); ++flow) {
    LinkId* const links = paths.links.data() + end;
    const std::uint32_t length = lengths[flow];
    paths.first.push_back(end += length);
    if (length == 0) continue;
    links[length - 1] = link_to(flows[flow].destination);
    links[0] = link_from(flows[flow].source);
    for (std::uint32_t hop = 0; hop + 2 < length; ++hop) links[hop + 1] = rows[hop * flows_at_once + flow];
  }
}

void Network::find_paths(std::span<const Flow> flows, Paths& paths) const {
  paths.links.clear();
  paths.first.resize(1);
  for (std::size_t first = 0; first < flows.size(); first += flows_at_once)
    append_paths(flows.subspan(first, std::min(flows_at_once, flows.size() - first)), paths);
}

}  // namespace weft::traffic
