#include "routing/paths/forwarding.hpp"

#include "support/quick_random.hpp"

namespace weft::paths {

FlowHash flow_hash(std::uint64_t seed, Lid source, Lid destination, std::uint32_t connection) {
  const std::uint64_t flow =
      std::uint64_t{connection} << 32 | std::uint64_t{raw(source)} << 16 | raw(destination);
  return FlowHash{split_mix(split_mix(seed + split_mix_step) + flow)};
}

/// Each switch salts the hash, or else the choices along a path would follow from the first.
PortNumber PortChoices::by_hash(FlowHash hash, SwitchId at) const {
  return (*this)[(split_mix(raw(hash) + (raw(at) + 1) * split_mix_step) >> 32) * size() >> 32];
}

Forwarding::Forwarding(const SwitchGraph& graph, const Routing& routing)
    : graph_(&graph), routing_(&routing) {
  for (const Channel& channel : graph.channels()) unused_ = std::max(unused_, raw(channel.port) + 1U);
  exits_.resize(graph.switch_count() * (unused_ + 1));
  for (const ChannelId id : graph.channels().ids()) {
    const Channel& channel = graph.channels()[id];
    exits_[slot(channel.from, channel.port)] = {channel.to, id};
  }
  if (routing.groups.empty()) return;
  for (const SwitchId at : graph.switches()) {
    first_group_.push_back(first_member_.size() - 1);
    for (const GroupId id : routing.groups.groups_of(at)) {
      const PortSet& ports = routing.groups.ports(at, id);
      for (unsigned port = 0, left = ports.count(); left > 0; ++port) {
        if (!ports[port]) continue;
        members_.push_back(static_cast<PortNumber>(port));
        --left;
      }
      first_member_.push_back(members_.size());
    }
  }
}

}  // namespace weft::paths
