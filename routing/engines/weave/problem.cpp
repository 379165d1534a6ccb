#include "routing/engines/weave/problem.hpp"

#include <algorithm>

#include "routing/engines/common/management_routes.hpp"
#include "topologies/distances.hpp"

namespace weft::weave {

int Problem::sweeps_for(double work, int fewest, int most) const {
  return static_cast<int>(std::clamp<double>(work / (1 + sweep_work()), fewest, most));
}

Targets Problem::hosts() const {
  Targets all;
  for (const HostClass& hosts : host_classes(destinations, 0))
    all.insert(all.end(), hosts.targets.begin(), hosts.targets.end());
  return all;
}

Targets Problem::hostless_switches() const {
  Targets targets;
  for (const DestinationGroup& group : destinations.management) {
    if (graph.hosts_at(group.root) == 0) targets.push_back({group.destinations.front(), group.root, false});
  }
  return targets;
}

void Problem::copy_management_routes(ForwardingTables& tables) const {
  for (const DestinationGroup& group : destinations.management) {
    const Lid host = first_host_lid(graph, group.root);
    copy_paths(host == no_lid ? group.destinations.front().lid : host, group, tables);
  }
}

HostClasses host_classes(const Destinations& destinations, unsigned lid_offset) {
  HostClasses classes;
  for (DestinationGroups& groups : hosts_at_offset(destinations, lid_offset))
    classes.push_back({std::move(groups)});
  return classes;
}

float load_floor(const Loads& loads, std::span<const HostClass> classes, const ChannelKinds& kinds) {
  const Turns& turns = *loads.turns;
  IdVector<SwitchId, double> targets_at(turns.graph.switch_count());
  for (const HostClass& hosts : classes) {
    for (const Target& target : hosts.targets) ++targets_at[target.root];
  }
  struct Total {
    double routes = 0;
    double capacity = 0;
    double load() const { return routes == 0 ? 0 : routes / capacity; }
  };
  std::vector<Total> by_kind(kinds.empty() ? 1 : std::ranges::max(kinds) + 1);
  double floor = 0;
  for (const std::vector<SwitchId>& part : connected_parts(turns.graph)) {
    double senders = 0, targets = 0;
    for (const SwitchId at : part) senders += turns.graph.hosts_at(at), targets += targets_at[at];
    for (const SwitchId at : part) {
      const double hosts = turns.graph.hosts_at(at);
      Total cut{std::max(hosts * (targets - targets_at[at]), targets_at[at] * (senders - hosts))};
      for (const ChannelId out : turns.leaving(at)) {
        if (turns.to(out) == at) continue;
        Total& kind = by_kind[kinds.empty() ? 0 : kinds[out]];
        kind.routes += loads.routes[out];
        for (Total* total : {&cut, &kind}) total->capacity += 1.0 / (*loads.weights)[out];
      }
      floor = std::max(floor, cut.load());
    }
  }
  for (const Total& kind : by_kind) floor = std::max(floor, kind.load());
  return static_cast<float>(floor);
}

}  // namespace weft::weave
