#include "routing/engines/common/adjacency.hpp"

#include <algorithm>
#include <utility>

namespace weft {

Adjacency::Adjacency(const SwitchGraph& source) : graph(source), first{0} {
  const auto& channels = graph.channels();
  for (const SwitchId at : graph.switches()) {
    for (const ChannelId id : graph.channels_from(at)) {
      if (channels[id].to != at) channel.push_back(id);
    }
    std::ranges::sort(channel.begin() + first.back(), channel.end(), {},
                      [&](ChannelId id) { return std::pair(channels[id].to, id); });
    first.push_back(channel.size());
  }
  for (const ChannelId id : channel) {
    neighbour.push_back(raw(channels[id].to));
    incoming.push_back(channels[id].reverse);
    far_port.push_back(channels[incoming.back()].port);
  }
}

}  // namespace weft
