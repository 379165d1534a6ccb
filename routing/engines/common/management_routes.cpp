#include "routing/engines/common/management_routes.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace weft::algorithms {
namespace {

/// Fills a row that holds only `no_route` with a breadth-first tree.
void write_first_found(const Adjacency& adjacency, SwitchId root, std::span<PortNumber> row) {
  std::vector<std::uint16_t> queue(row.size(), static_cast<std::uint16_t>(root));
  const std::uint16_t* const neighbours = adjacency.neighbour.data();  // a write to the row could alias it
  row[raw(root)] = management_port;
  for (std::size_t at = 0, found = 1; at < found && found < row.size(); ++at) {
    const std::size_t last = adjacency.first[queue[at] + 1];
    for (std::size_t i = adjacency.first[queue[at]]; i < last; ++i) {
      if (row[neighbours[i]] != no_route) [[likely]]
        continue;
      row[neighbours[i]] = adjacency.far_port[i];
      queue[found++] = neighbours[i];
    }
  }
}

}  // namespace

void copy_paths(Lid model, const DestinationGroup& group, ForwardingTables& tables) {
  for (const Destination& destination : group.destinations) {
    if (destination.lid != model)
      std::ranges::copy(tables.toward(model), tables.toward(destination.lid).begin());
    tables.set_port(group.root, destination.lid, destination.last_port);
  }
}

void copy_from_lower_lids(const DestinationGroup& group, ForwardingTables& tables) {
  const std::vector<Destination>& destinations = group.destinations;
  for (std::size_t i = 0; i < destinations.size(); ++i) {
    const auto model = static_cast<Lid>(raw(destinations[(i + 1) % destinations.size()].lid) - 1);
    copy_paths(model, {group.root, {destinations[i]}}, tables);
  }
}

Lid first_host_lid(const SwitchGraph& graph, SwitchId at) {
  for (const EndpointId id : graph.endpoints_at(at)) {
    if (graph.endpoints()[id].is_host()) return graph.endpoints()[id].address.lid;
  }
  return no_lid;
}

void route_management(const Adjacency& adjacency, const DestinationGroups& groups, ForwardingTables& tables) {
  run_tasks(groups.size(), [&](std::size_t i, std::size_t /*worker*/) {
    const DestinationGroup& group = groups[i];
    Lid model = first_host_lid(adjacency.graph, group.root);
    if (model == no_lid) {
      model = group.destinations.front().lid;
      write_first_found(adjacency, group.root, tables.toward(model));
    }
    copy_paths(model, group, tables);
  });
}

}  // namespace weft::algorithms
