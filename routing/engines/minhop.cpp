// Min-hop routing, the baseline: shortest paths, with no regard for credit loops.
//
// Each switch sends a host out of whichever shortest-path port it has given the fewest hosts so far. It never
// learns what other switches chose, so neighbours often pick the same far link. That independence is also the
// parallelism: the DAGs of a few destination switches are built at once, then the switches choose at once.
//
// Each LID offset is counted on its own, and a LID avoids the ports of the lower ones of its host.

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "routing/engines/common/management_routes.hpp"
#include "routing/engines/common/shortest_path_dag.hpp"
#include "routing/engines/engines.hpp"
#include "support/parallel.hpp"

namespace weft::algorithms {
namespace {

struct RootedDag {
  ShortestPathDag dag;
  IdVector<SwitchId, std::uint32_t> position;  // 0 for the root and for switches cut off from it

  void move_root(SwitchId root, std::size_t switch_count) {
    dag.move_root(root);
    position.assign(switch_count, 0);
    for (std::size_t at = 0; at < dag.order().size(); ++at) position[dag.order()[at]] = at;
  }
};

/// Ties start one port further on for each offset, so that in a regular fabric no LID has to give way.
ChannelId least_used_new_port(const SwitchGraph& graph, std::span<const ChannelId> candidates,
                              Destination destination, const IdVector<ChannelId, unsigned>& hosts_sent,
                              const ForwardingTables& tables) {
  const auto use = [&](std::size_t turn) {
    const Channel& channel = graph.channels()[candidates[turn % candidates.size()]];
    return std::pair(std::popcount(lower_lids_by_port(tables, destination, channel.from, channel.port)),
                     hosts_sent[candidates[turn % candidates.size()]]);
  };
  std::size_t best = destination.offset;
  for (std::size_t turn = best + 1; turn < destination.offset + candidates.size(); ++turn) {
    if (use(turn) < use(best)) best = turn;
  }
  return candidates[best % candidates.size()];
}

void choose_ports(const SwitchGraph& graph, SwitchId at, const DestinationGroup& group,
                  const RootedDag& paths, IdVector<ChannelId, unsigned>& hosts_sent,
                  ForwardingTables& tables) {
  const auto candidates = paths.dag.channels_from(paths.position[at]);
  for (const Destination& destination : group.destinations) {
    if (at == group.root) tables.set_port(at, destination.lid, destination.last_port);
    if (candidates.empty()) continue;
    const ChannelId best =
        destination.offset == 0
            ? *std::ranges::min_element(candidates, {}, [&](ChannelId id) { return hosts_sent[id]; })
            : least_used_new_port(graph, candidates, destination, hosts_sent, tables);
    ++hosts_sent[best];
    tables.set_port(at, destination.lid, graph.channels()[best].port);
  }
}

void route_groups(const Adjacency& adjacency, const DestinationGroups& groups,
                  IdVector<ChannelId, unsigned>& hosts_sent, ForwardingTables& tables) {
  constexpr std::size_t dags_at_once = 16;
  constexpr std::size_t switches_per_task = 128;
  const std::size_t switches = adjacency.graph.switch_count();
  std::vector<RootedDag> dags(dags_at_once, {ShortestPathDag(adjacency, groups[0].root), {}});
  for (std::size_t first = 0; first < groups.size(); first += dags_at_once) {
    const std::size_t count = std::min(dags_at_once, groups.size() - first);
    run_tasks(count, [&](std::size_t i, std::size_t /*worker*/) {
      dags[i].move_root(groups[first + i].root, switches);
    });
    run_tasks(1 + switches / switches_per_task, [&](std::size_t task, std::size_t /*worker*/) {
      const IdRange<SwitchId> share(task * switches_per_task,
                                    std::min(switches, (task + 1) * switches_per_task));
      for (std::size_t i = 0; i < count; ++i) {
        for (const SwitchId at : share)
          choose_ports(adjacency.graph, at, groups[first + i], dags[i], hosts_sent, tables);
      }
    });
  }
}

}  // namespace

Routing route_minhop(const Fabric& fabric, const EngineOptions& options) {
  const Destinations destinations = sort_destinations(fabric, options);
  const Adjacency adjacency(fabric.graph());
  ForwardingTables tables(fabric);
  for (const unsigned offset : IdRange<unsigned>(0, lid_offsets(destinations))) {
    IdVector<ChannelId, unsigned> hosts_sent(fabric.graph().channels().size());
    for (const DestinationGroups& groups : hosts_at_offset(destinations, offset))
      route_groups(adjacency, groups, hosts_sent, tables);
  }
  route_management(adjacency, destinations.management, tables);
  return {std::move(tables), {}};
}

}  // namespace weft::algorithms
