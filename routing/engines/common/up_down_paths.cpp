#include "routing/engines/common/up_down_paths.hpp"

#include <algorithm>

namespace weft {
namespace {

constexpr std::uint32_t unreached = UINT32_MAX;

}  // namespace

UpDownPaths::UpDownPaths(const Adjacency& adjacency, const SwitchRanking& ranking)
    : adjacency_(adjacency),
      rank_(ranking.rank),
      hops_(rank_.size()),
      steps_(rank_.size()),
      loads_(adjacency.graph.channels().size()) {}

void UpDownPaths::move_root(SwitchId root) {
  // Switches that each take their shortest path may leave the top switch none that descends all the way.
  if (!search(root, IdVector<SwitchId, bool>(rank_.size()))) search(root, switches_above(root));
}

/// True if the search reached the top switch, and so the whole part.
bool UpDownPaths::search(SwitchId root, const IdVector<SwitchId, bool>& must_descend) {
  for (const SwitchId id : order_) steps_[id].clear();
  std::ranges::fill(hops_, unreached);
  order_ = {root};
  hops_[root] = 0;
  bool reached_top = false;
  for (std::size_t i = 0; i < order_.size(); ++i) {
    const SwitchId near = order_[i];
    reached_top = reached_top || rank_[near] == 0;
    const bool descends = near == root || std::ranges::any_of(steps_[near], &Step::down);
    for (std::uint32_t e = adjacency_.first[raw(near)]; e < adjacency_.first[raw(near) + 1]; ++e) {
      const SwitchId far{adjacency_.neighbour[e]};
      const bool down = rank_[far] < rank_[near];
      if (hops_[far] <= hops_[near] || (down ? !descends : must_descend[far])) continue;
      if (hops_[far] == unreached) order_.push_back(far);
      hops_[far] = hops_[near] + 1;
      steps_[far].push_back({adjacency_.graph.channels()[adjacency_.channel[e]].reverse, near, down});
    }
  }
  return reached_top;
}

IdVector<SwitchId, bool> UpDownPaths::switches_above(SwitchId root) const {
  IdVector<SwitchId, bool> above(rank_.size());
  for (std::vector<SwitchId> pending{root}; !pending.empty();) {
    const SwitchId at = pending.back();
    pending.pop_back();
    for (const std::uint16_t number : adjacency_.neighbours_of(at)) {
      const SwitchId next{number};
      if (above[next] || rank_[next] > rank_[at]) continue;
      above[next] = true;
      pending.push_back(next);
    }
  }
  return above;
}

void UpDownPaths::route(Destination destination, bool to_host,
                        const IdVector<ChannelId, std::uint32_t>& favour, ForwardingTables& tables) {
  const SwitchGraph& graph = adjacency_.graph;
  IdVector<SwitchId, bool> entered_downward(rank_.size());
  IdVector<SwitchId, std::uint32_t> passing(rank_.size());
  const std::span<PortNumber> ports = tables.toward(destination.lid);
  const auto better = [&](ChannelId a, ChannelId b) {
    return favour[a] != favour[b] ? favour[a] > favour[b] : loads_[a] < loads_[b];
  };
  for (std::size_t i = order_.size(); --i > 0;) {
    const SwitchId at = order_[i];
    const std::vector<Step>& steps = steps_[at];
    std::size_t best = steps.size();
    // Ties start at a place that moves with the LID, so that the LIDs of one port take different paths.
    for (std::size_t tried = 0, s = raw(destination.lid) % steps.size(); tried < steps.size(); ++tried, ++s) {
      if (s == steps.size()) s = 0;
      if (entered_downward[at] && !steps[s].down) continue;
      if (best == steps.size() || better(steps[s].channel, steps[best].channel)) best = s;
    }
    const Step step = steps[best];
    ports[raw(at)] = graph.channels()[step.channel].port;
    if (step.down) entered_downward[step.to] = true;
    const std::uint32_t routes = to_host ? passing[at] + graph.hosts_at(at) : 0;
    loads_[step.channel] += routes;
    passing[step.to] += routes;
  }
  ports[raw(order_.front())] = destination.last_port;
}

void UpDownPaths::route_all(const DestinationGroups& groups, bool to_hosts, ForwardingTables& tables) {
  const IdVector<ChannelId, std::uint32_t> no_favour(loads_.size());
  for (const DestinationGroup& group : groups) {
    move_root(group.root);
    for (const Destination destination : group.destinations) route(destination, to_hosts, no_favour, tables);
  }
}

}  // namespace weft
