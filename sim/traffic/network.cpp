#include "sim/traffic/network.hpp"

#include "routing/verify/trace.hpp"
#include "topologies/bisection_bounds.hpp"

namespace weft::traffic {

static_assert(raw(no_link) == raw(no_channel));

Network::Network(Fabric fabric, const Routing& routing, LaneMap lanes)
    : fabric_(std::move(fabric)),
      graph_(&fabric_.graph()),
      routing_(&routing),
      lanes_(std::move(lanes)),
      exits_(*graph_),
      channels_(graph_->channels().size()) {
  for (const Endpoint& endpoint : graph_->endpoints())
    hosts_.push_back(
        {routing.tables.toward(endpoint.address.lid).data(), endpoint.attached, endpoint.switch_port});
  const IdVector<CableId, double> by_cable = cable_rates(fabric_);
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

bool Network::append_path(const Flow& flow, std::vector<LinkId>& links) const {
  SwitchId at = hosts_[flow.source].at;
  if (at == no_switch || !lanes_.is_default()) {
    const Route route{flow.source, graph_->endpoints()[flow.destination].address.lid};
    if (trace_route(fabric_, *routing_, route, lanes_).end != RouteEnd::Delivered) return false;
  }
  links.push_back(link_from(flow.source));
  if (at == no_switch) return true;
  const Host& to = hosts_[flow.destination];
  for (std::size_t hops = graph_->switch_count(); hops > 0; --hops) {
    const PortNumber port = to.entries[raw(at)];
    const verifier::Exit exit = exits_(at, port);
    if (exit.to == no_switch) {
      links.push_back(link_to(flow.destination));
      return at == to.at && port == to.port;
    }
    links.push_back(static_cast<LinkId>(exit.channel));
    at = exit.to;
  }
  return false;
}

void Network::find_paths(std::span<const Flow> flows, Paths& paths) const {
  paths.links.clear();
  paths.first.resize(1);
  for (const Flow& flow : flows) {
    if (!append_path(flow, paths.links)) paths.links.resize(paths.first.back());
    paths.first.push_back(paths.links.size());
  }
}

}  // namespace weft::traffic
