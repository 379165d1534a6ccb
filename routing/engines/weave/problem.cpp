#include "routing/engines/weave/problem.hpp"

#include <algorithm>

#include "routing/engines/common/management_routes.hpp"

namespace weft::algorithms::weave {

int Problem::passes_for(double work, int fewest, int most) const {
  return static_cast<int>(std::clamp<double>(work / (1 + pass_work()), fewest, most));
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

}  // namespace weft::algorithms::weave
