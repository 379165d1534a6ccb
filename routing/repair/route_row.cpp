#include "routing/repair/route_row.hpp"

#include <boost/range/adaptor/reversed.hpp>

#include "support/cancellation.hpp"

namespace weft::repairing {

std::vector<Target> targets_of(const SwitchGraph& graph) {
  std::vector<Target> targets;
  for (const SwitchId root : graph.switches()) {
    for (const EndpointId id : graph.endpoints_at(root)) {
      const Endpoint& owner = graph.endpoints()[id];
      std::uint8_t offset = 0;
      for (const Lid lid : owner.lids())
        targets.push_back({lid, id, root, owner.switch_port, owner.is_host(), offset++});
    }
  }
  return targets;
}

void RouteRow::read(const Turns& turns, const Target& target, std::span<const PortNumber> ports) {
  exits.resize(ports.size());
  for (const SwitchId at : exits.ids()) exits[at] = turns.graph.channel_at(at, ports[raw(at)]);
  trace(turns, target, ports[raw(target.root)] == target.last_port);
}

void RouteRow::trace(const Turns& turns, const Target& target, bool root_delivers) {
  stop_if_cancelled();
  hops.assign(exits.size(), lost);
  visits_.assign(exits.size(), Visit::None);
  routes.assign(exits.size(), 0);
  order.clear();
  if (root_delivers) hops[target.root] = 0;
  for (const SwitchId start : exits.ids()) {
    SwitchId end = start;
    for (; visits_[end] == Visit::None && exits[end] != no_channel; end = turns.to(exits[end])) {
      visits_[end] = Visit::Begun;
      path_.push_back(end);
    }
    if (visits_[end] == Visit::None) {
      visits_[end] = Visit::Ordered;
      order.push_back(end);
    }
    for (; !path_.empty(); end = path_.back(), path_.pop_back()) {
      if (visits_[end] != Visit::Ordered) continue;
      const SwitchId at = path_.back();
      visits_[at] = Visit::Ordered;
      order.push_back(at);
      if (arrives(end)) hops[at] = hops[end] + 1;
    }
  }
  if (!target.is_host) return;
  for (const SwitchId at : boost::adaptors::reverse(order)) {
    if (exits[at] != no_channel) routes[turns.to(exits[at])] += routes[at] += turns.graph.hosts_at(at);
  }
}

void RouteRow::write(const Turns& turns, const Target& target, std::span<PortNumber> ports) const {
  for (const SwitchId at : exits.ids())
    ports[raw(at)] = exits[at] == no_channel ? no_route : turns.port(exits[at]);
  ports[raw(target.root)] = target.last_port;
}

}  // namespace weft::repairing
