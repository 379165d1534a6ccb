#include "routing/engines/weave/route_tree.hpp"

#include <algorithm>

namespace weft::algorithms::weave {

Targets targets_of(const DestinationGroups& groups) {
  Targets targets;
  for (const DestinationGroup& group : groups) {
    for (const Destination& destination : group.destinations) targets.push_back({destination, group.root});
  }
  return targets;
}

void RouteTree::read(const Turns& turns, std::span<const PortNumber> row, const Target& target) {
  branches.resize(row.size());
  for (const SwitchId at : branches.ids()) {
    const ChannelId out = turns.graph.channel_at(at, row[raw(at)]);
    branches[at] = {.out = out, .next = static_cast<std::uint16_t>(out == no_channel ? at : turns.to(out))};
  }
  branches[target.root].hops = 0;
  order.resize(row.size());
  order[0] = target.root;
  std::size_t placed = 1;
  for (const SwitchId start : branches.ids()) {
    if (branches[start].hops != unreached || branches[start].out == no_channel) continue;
    std::size_t length = 0;
    SwitchId at = start;
    for (; branches[at].hops == unreached; at = next(at)) ++length;
    const std::size_t known = branches[at].hops;
    at = start;
    for (std::size_t left = length; left > 0; --left, at = next(at)) {
      branches[at].hops = known + left;
      order[placed + left - 1] = at;
    }
    placed += length;
  }
  order.resize(placed);
  count_routes(turns.graph, target);
}

void RouteTree::write(const Turns& turns, std::span<PortNumber> row) const {
  for (const SwitchId at : senders()) row[raw(at)] = turns.port(branches[at].out);
}

void RouteTree::count_routes(const SwitchGraph& graph, const Target& target) {
  if (!target.is_host) return;
  for (std::size_t i = order.size(); --i > 0;) {
    Branch& branch = branches[order[i]];
    branch.routes += graph.hosts_at(order[i]);
    branches[SwitchId{branch.next}].routes += branch.routes;
  }
}

}  // namespace weft::algorithms::weave
