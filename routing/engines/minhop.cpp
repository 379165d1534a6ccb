// Min-hop routing, the baseline: shortest paths, with no regard for credit loops.
//
// Each switch sends a destination out of whichever shortest-path port it has given the fewest destinations
// so far. It never learns what other switches chose, so neighbours often pick the same far link.

#include <vector>

#include "routing/engines/engines.hpp"

namespace weft {

Routing route_minhop(const Fabric& fabric, const EngineOptions& /*options*/) {
  const SwitchGraph& graph = fabric.graph();
  ForwardingTables tables(fabric);
  IdVector<ChannelId, unsigned> destinations(graph.channels().size());
  for (const SwitchId root : graph.switches()) {
    IdVector<SwitchId, int> hops(graph.switch_count(), -1);
    std::vector<SwitchId> order{root};
    hops[root] = 0;
    for (std::size_t i = 0; i < order.size(); ++i) {
      for (const ChannelId c : graph.channels_from(order[i])) {
        const SwitchId to = graph.channels()[c].to;
        if (hops[to] >= 0) continue;
        hops[to] = hops[order[i]] + 1;
        order.push_back(to);
      }
    }
    for (const EndpointId id : graph.endpoints_at(root)) {
      const Endpoint& endpoint = graph.endpoints()[id];
      for (const Lid lid : endpoint.lids()) {
        tables.set_port(root, lid, endpoint.switch_port);
        for (std::size_t i = 1; i < order.size(); ++i) {
          ChannelId best = no_channel;
          for (const ChannelId c : graph.channels_from(order[i])) {
            if (hops[graph.channels()[c].to] >= hops[order[i]]) continue;
            if (best == no_channel || destinations[c] < destinations[best]) best = c;
          }
          destinations[best] += endpoint.is_host() ? 1 : 0;
          tables.set_port(order[i], lid, graph.channels()[best].port);
        }
      }
    }
  }
  return {std::move(tables), {}};
}

}  // namespace weft
