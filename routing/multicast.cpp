#include "routing/multicast.hpp"

#include <algorithm>

namespace weft {

std::span<const SwitchPort> MulticastGroup::ports_at(SwitchId at) const {
  return {std::ranges::lower_bound(ports, at, {}, &SwitchPort::at),
          std::ranges::upper_bound(ports, at, {}, &SwitchPort::at)};
}

MulticastGroup broadcast_group(const SwitchGraph& graph, const std::vector<ChannelId>& tree) {
  MulticastGroup group{broadcast_lid};
  for (const ChannelId id : tree) {
    for (const ChannelId way : {id, graph.channels()[id].reverse})
      group.ports.push_back({graph.channels()[way].from, graph.channels()[way].port});
  }
  for (const Endpoint& endpoint : graph.endpoints()) {
    if (endpoint.is_host() && endpoint.attached != no_switch)
      group.ports.push_back({endpoint.attached, endpoint.switch_port});
  }
  std::sort(group.ports.begin(), group.ports.end());
  return group;
}

std::vector<MulticastGroup> common_ports(const std::vector<MulticastGroup>& a,
                                         const std::vector<MulticastGroup>& b) {
  std::vector<MulticastGroup> common;
  for (const MulticastGroup& group : a) {
    const auto other = std::ranges::lower_bound(b, group.lid, {}, &MulticastGroup::lid);
    if (other == b.end() || other->lid != group.lid) continue;
    common.push_back({group.lid});
    std::ranges::set_intersection(group.ports, other->ports, std::back_inserter(common.back().ports));
  }
  return common;
}

}  // namespace weft
