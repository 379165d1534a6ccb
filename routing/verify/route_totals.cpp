#include "routing/verify/route_totals.hpp"

#include <algorithm>

namespace weft::verifier {

RouteTotals::Fault& RouteTotals::fault(NodeId node, RouteEnd kind) {
  if (raw(node) >= faults.size()) faults.resize(raw(node) + 1);
  std::vector<Fault>& own = faults[node];
  const auto place = std::ranges::lower_bound(own, kind, {}, &Fault::kind);
  return place != own.end() && place->kind == kind ? *place : *own.insert(place, {kind});
}

void RouteTotals::add(const RouteTotals& part) {
  unreachable += part.unreachable;
  unreachable_other += part.unreachable_other;
  disconnected += part.disconnected;
  forwarding_loops += part.forwarding_loops;
  hosts_trapped = hosts_trapped || part.hosts_trapped;
  detours += part.detours;
  max_hops = std::max(max_hops, part.max_hops);
  lanes |= part.lanes;
  for (const ChannelId id : loads.ids()) loads[id] += part.loads[id];
  for (const SwitchId id : at.ids()) {
    at[id].lost_from += part.at[id].lost_from;
    at[id].lost_to += part.at[id].lost_to;
    at[id].shortest_hops_to += part.at[id].shortest_hops_to;
  }
  for (const NodeId node : part.faults.ids()) {
    for (const Fault& other : part.faults[node]) {
      Fault& total = fault(node, other.kind);
      if (total.lids == 0 || other.example.destination < total.example.destination)
        total.example = other.example;
      total.lids += other.lids;
    }
  }
}

}  // namespace weft::verifier
