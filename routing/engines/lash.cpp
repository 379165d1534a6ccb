// Layered shortest paths: one path for each pair of switches, on the first lane where it closes no cycle.
//
// Paths take the lowest port that leads nearer, which keeps the turns few; only parallel cables share load.
// It runs on one thread, needs few lanes and balances poorly. It fails if a path fits no lane of the budget.
//
// Skeie, Lysne and Theiss, "Layered shortest path (LASH) routing in irregular system area networks", 2002.

#include <algorithm>
#include <utility>

#include "routing/engines/common/acyclic_turns.hpp"
#include "routing/engines/common/shortest_path_dag.hpp"
#include "routing/engines/common/source_groups.hpp"
#include "routing/engines/engines.hpp"
#include "support/error.hpp"

namespace weft {
namespace {

using NextChannels = IdVector<SwitchId, ChannelId>;  // `no_channel` at the root and outside its part
using Turn = std::pair<ChannelId, ChannelId>;

NextChannels choose_paths(const Adjacency& adjacency, SwitchId root,
                          IdVector<ChannelId, unsigned>& hosts_sent) {
  const SwitchGraph& graph = adjacency.graph;
  const ShortestPathDag dag(adjacency, root);
  NextChannels next(graph.switch_count(), no_channel);
  for (std::size_t at = 1; at < dag.order().size(); ++at) {
    ChannelId best = std::ranges::min(dag.channels_from(at));
    for (const ChannelId c : dag.channels_from(at)) {
      if (graph.channels()[c].to == graph.channels()[best].to && hosts_sent[c] < hosts_sent[best]) best = c;
    }
    hosts_sent[best] += graph.hosts_at(root);
    next[dag.order()[at]] = best;
  }
  return next;
}

/// Adds the paths from all `sources` to the lane, or none of them.
bool admit(const SwitchGraph& graph, const NextChannels& next, const std::vector<SwitchId>& sources,
           AcyclicTurns& lane) {
  std::vector<Turn> added;
  for (const SwitchId source : sources) {
    for (ChannelId from = next[source], to{}; from != no_channel; from = to) {
      to = next[graph.channels()[from].to];
      if (to == no_channel || lane.allows(from, to)) continue;
      if (!lane.admit(from, to)) {
        for (const Turn& turn : added) lane.remove(turn.first, turn.second);
        return false;
      }
      added.emplace_back(from, to);
    }
  }
  return true;
}

}  // namespace

Routing route_lash(const Fabric& fabric, const EngineOptions& options) {
  const SwitchGraph& graph = fabric.graph();
  const Adjacency adjacency(graph);
  const SourceGroups sources(fabric);
  Routing routing{ForwardingTables(fabric), sources.blank_levels()};
  IdVector<ChannelId, unsigned> hosts_sent(graph.channels().size());
  std::vector<AcyclicTurns> lanes;
  for (const SwitchId root : graph.switches()) {
    const NextChannels next = choose_paths(adjacency, root, hosts_sent);
    std::vector<ServiceLevel> levels;
    for (const SourceGroups::Group& group : sources.groups()) {
      for (std::size_t lane = 0;; ++lane) {
        if (lane == options.lanes) {
          throw JobFailure(fmt::format("lash is out of lanes: the path from {} to {} fits none of the {}",
                                       describe(fabric.node(group.switches.front())),
                                       describe(fabric.node(root)), options.lanes));
        }
        if (lane == lanes.size()) lanes.emplace_back(graph);
        if (!admit(graph, next, group.switches, lanes[lane])) continue;
        levels.push_back(static_cast<ServiceLevel>(lane));
        break;
      }
    }
    for (const EndpointId id : graph.endpoints_at(root)) {
      for (const Lid lid : graph.endpoints()[id].lids()) {
        for (const SwitchId at : graph.switches()) {
          if (next[at] != no_channel) routing.tables.set_port(at, lid, graph.channels()[next[at]].port);
        }
        routing.tables.set_port(root, lid, graph.endpoints()[id].switch_port);
        std::ranges::copy(levels, routing.levels.toward(lid).begin());
      }
    }
  }
  return routing;
}

}  // namespace weft
