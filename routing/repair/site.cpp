#include "routing/repair/site.hpp"

#include <utility>

#include <boost/range/adaptor/reversed.hpp>

#include "topologies/graph/tiers.hpp"

namespace weft::repairing {

Site::Site(const Fabric& damaged, bool ignore_rates)
    : graph(damaged.graph()),
      weights(algorithms::channel_weights(graph, !ignore_rates)),
      tiers(graphs::switch_tiers(damaged)),
      part(graph.switch_count()),
      is_shunned(graph.channels().size()),
      is_returned(is_shunned) {
  for (const std::vector<SwitchId>& members : graphs::connected_parts(graph)) {
    for (const SwitchId id : members) part[id] = members.front();
  }
}

ShortestPaths::ShortestPaths(const Site& site) : site_(site), search_(site.graph.switch_count()) {}

void ShortestPaths::aim_at(SwitchId root) {
  if (std::exchange(root_, root) == root) return;
  const auto neighbours = [&](SwitchId at, const auto& visit) {
    for (const ChannelId out : site_.turns.leaving(at)) {
      if (!site_.is_shunned[out]) visit(site_.turns.to(out));
    }
  };
  search_.clear();
  search_.spread(root, neighbours);
  is_carrier_.assign(site_.graph.switch_count(), 0);
  for (const SwitchId at : boost::adaptors::reverse(order())) {
    if (site_.graph.hosts_at(at) == 0 && !is_carrier(at)) continue;
    is_carrier_[at] = 1;
    neighbours(at, [&](SwitchId next) { is_carrier_[next] |= hops(next) < hops(at) ? 1 : 0; });
  }
  has_new_path_.assign(site_.graph.switch_count(), 0);
  for (const SwitchId at : order()) {
    for (const ChannelId out : site_.turns.leaving(at)) {
      const SwitchId next = site_.turns.to(out);
      if (hops(next) < hops(at) && (has_new_path(next) || site_.is_returned[out])) has_new_path_[at] = 1;
    }
  }
}

}  // namespace weft::repairing
