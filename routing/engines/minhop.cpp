// Min-hop routing, the baseline: shortest paths, with no regard for credit loops.
//
// Each switch sends a host out of whichever shortest-path port it has given the fewest hosts so far. It never
// learns what other switches chose, so neighbours often pick the same far link. That independence is also the
// parallelism: the DAGs of a few destination switches are built at once, then the switches choose at once.

#include <algorithm>
#include <vector>

#include <tbb/parallel_for.h>

#include "routing/engines/common/management_routes.hpp"
#include "routing/engines/common/shortest_path_dag.hpp"
#include "routing/engines/engines.hpp"

namespace weft {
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

void choose_ports(const SwitchGraph& graph, SwitchId at, const DestinationGroup& group,
                  const RootedDag& paths, IdVector<ChannelId, unsigned>& hosts_sent,
                  ForwardingTables& tables) {
  const auto candidates = paths.dag.channels_from(paths.position[at]);
  for (const Destination& destination : group.destinations) {
    if (at == group.root) tables.set_port(at, destination.lid, destination.last_port);
    if (candidates.empty()) continue;
    const ChannelId best =
        *std::ranges::min_element(candidates, {}, [&](ChannelId id) { return hosts_sent[id]; });
    ++hosts_sent[best];
    tables.set_port(at, destination.lid, graph.channels()[best].port);
  }
}

}  // namespace

Routing route_minhop(const Fabric& fabric, const EngineOptions& options) {
  constexpr std::size_t dags_at_once = 16;
  constexpr std::size_t switches_per_task = 128;
  const SwitchGraph& graph = fabric.graph();
  const Destinations destinations = sort_destinations(fabric, options);
  const Adjacency adjacency(graph);
  ForwardingTables tables(fabric);
  IdVector<ChannelId, unsigned> hosts_sent(graph.channels().size());
  for (const DestinationGroups& groups : destinations.host_classes) {
    std::vector<RootedDag> dags(dags_at_once, {ShortestPathDag(adjacency, groups[0].root), {}});
    for (std::size_t first = 0; first < groups.size(); first += dags_at_once) {
      const std::size_t count = std::min(dags_at_once, groups.size() - first);
      tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        dags[i].move_root(groups[first + i].root, graph.switch_count());
      });
      tbb::parallel_for(tbb::blocked_range<std::size_t>(0, graph.switch_count(), switches_per_task),
                        [&](const auto& range) {
                          for (const SwitchId at : IdRange<SwitchId>(range.begin(), range.end())) {
                            for (std::size_t i = 0; i < count; ++i)
                              choose_ports(graph, at, groups[first + i], dags[i], hosts_sent, tables);
                          }
                        });
    }
  }
  route_management(adjacency, destinations.management, tables);
  return {std::move(tables), {}};
}

}  // namespace weft
