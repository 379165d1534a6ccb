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
  split_loads.resize(std::max(split_loads.size(), part.split_loads.size()));
  for (const ChannelId id : part.split_loads.ids()) split_loads[id] += part.split_loads[id];
  lossy.all += part.lossy.all;
  lossy.between_hosts += part.lossy.between_hosts;
  for (const SwitchId id : at.ids()) {
    at[id].lost_from += part.at[id].lost_from;
    at[id].lost_to += part.at[id].lost_to;
    at[id].shortest_hops_to += part.at[id].shortest_hops_to;
  }
  for (const NodeId node : part.faults.ids()) {
    for (const Fault& other : part.faults[node]) {
      Fault& total = fault(node, other.kind);
      const std::uint32_t lids = total.lids + other.lids;
      if (total.lids == 0 || other.example.destination < total.example.destination) total = other;
      total.lids = lids;
    }
  }
}

}  // namespace weft::verifier
