// Layered shortest paths: one path for each pair of switches, on the first lane where it closes no cycle.
//
// Paths take the lowest dimension of a grid, or else the lowest port, which keeps the turns few; only
// parallel cables share load. Both directions of a pair get the same service level, as a connection needs. It
// runs on one thread, needs few lanes and balances poorly. It fails if a pair fits no lane of the budget.
//
// Skeie, Lysne and Theiss, "Layered shortest path (LASH) routing in irregular system area networks", 2002.

#include <algorithm>
#include <utility>

#include "routing/engines/common/acyclic_turns.hpp"
#include "routing/engines/common/dimension_order.hpp"
#include "routing/engines/common/management_routes.hpp"
#include "routing/engines/common/shortest_path_dag.hpp"
#include "routing/engines/common/source_groups.hpp"
#include "routing/engines/engines.hpp"
#include "support/error.hpp"

namespace weft::algorithms {
namespace {

void take_lowest_ports(const Adjacency& adjacency, const DestinationGroups& switches,
                       ForwardingTables& tables) {
  const SwitchGraph& graph = adjacency.graph;
  IdVector<ChannelId, unsigned> hosts_sent(graph.channels().size());
  for (const DestinationGroup& group : switches) {
    const ShortestPathDag dag(adjacency, group.root);
    for (std::size_t at = 1; at < dag.order().size(); ++at) {
      ChannelId best = std::ranges::min(dag.channels_from(at));
      for (const ChannelId c : dag.channels_from(at)) {
        if (graph.channels()[c].to == graph.channels()[best].to && hosts_sent[c] < hosts_sent[best]) best = c;
      }
      hosts_sent[best] += graph.hosts_at(group.root);
      tables.set_port(dag.order()[at], group.destinations[0].lid, graph.channels()[best].port);
    }
  }
}

/// Two paths that each go half way round a ring in the same direction fill a lane by themselves. So in a
/// grid, both directions of a pair take the same side.
ForwardingTables choose_paths(const Fabric& fabric) {
  const Adjacency adjacency(fabric.graph());
  const Destinations destinations = sort_destinations(fabric, {});
  DestinationGroups switches = destinations.management;
  for (DestinationGroup& group : switches) group.destinations.resize(1);
  ForwardingTables tables(fabric);
  if (const auto cells = graphs::grid_coordinates(fabric)) {
    route_by_dimension(adjacency, *cells, HalfWay::SameArc, switches, tables);
  } else {
    take_lowest_ports(adjacency, switches, tables);
  }
  const auto share_paths = [&](const DestinationGroups& groups) {
    for (const DestinationGroup& group : groups)
      copy_paths(switches[raw(group.root)].destinations[0].lid, group, tables);
  };
  share_paths(destinations.management);
  std::ranges::for_each(destinations.host_classes, share_paths);
  return tables;
}

/// One lane, and what is known of each path on it, so that paths which end alike are followed only once.
class Layer {
 public:
  Layer(const Fabric& fabric, const ForwardingTables& tables)
      : graph_(fabric.graph()), turns_(graph_), known_(graph_.switch_count() * graph_.switch_count()) {
    for (const SwitchId root : graph_.switches())
      rows_.push_back(tables.toward(fabric.node(root).address(management_port).lid).data());
  }

  /// Adds the paths in both directions between two sets of switches, or none of them.
  bool admit(const std::vector<SwitchId>& these, const std::vector<SwitchId>& those) {
    missing_.clear();
    for (const SwitchId a : these) {
      for (const SwitchId b : those) {
        if (!find_missing_turns(a, b) || !find_missing_turns(b, a)) return false;
      }
    }
    const auto refused = std::ranges::find_if(
        missing_, [&](const Turn& turn) { return !turns_.admit(turn.first, turn.second); });
    if (refused == missing_.end()) return true;
    std::for_each(missing_.begin(), refused,
                  [&](const Turn& turn) { turns_.remove(turn.first, turn.second); });
    return false;
  }

 private:
  using Turn = std::pair<ChannelId, ChannelId>;
  enum class Path : std::uint8_t { Unknown, Allowed, Refused };

  /// False if the path has a turn that the lane has refused.
  bool find_missing_turns(SwitchId source, SwitchId root) {
    Path* const known = &known_[raw(root) * graph_.switch_count()];
    const auto out_of = [&](SwitchId at) { return graph_.channel_at(at, rows_[root][raw(at)]); };
    walked_.clear();
    std::size_t unsettled = 0;  // the first switches walked, up to the last missing turn
    SwitchId at = source;
    while (known[raw(at)] == Path::Unknown) {
      const ChannelId from = out_of(at);
      const ChannelId to = from == no_channel ? no_channel : out_of(graph_.channels()[from].to);
      if (to == no_channel || turns_.refuses(from, to)) {
        known[raw(at)] = to == no_channel ? Path::Allowed : Path::Refused;
        break;
      }
      walked_.push_back(std::exchange(at, graph_.channels()[from].to));
      if (turns_.allows(from, to)) continue;
      missing_.emplace_back(from, to);
      unsettled = walked_.size();
    }
    const Path rest = known[raw(at)];
    for (const SwitchId on : std::span(walked_).subspan(rest == Path::Refused ? 0 : unsettled))
      known[raw(on)] = rest;
    return rest == Path::Allowed;
  }

  const SwitchGraph& graph_;
  IdVector<SwitchId, const PortNumber*> rows_;
  AcyclicTurns turns_;
  std::vector<Path> known_;  // by root, then switch
  std::vector<SwitchId> walked_;
  std::vector<Turn> missing_;
};

}  // namespace

Routing route_lash(const Fabric& fabric, const EngineOptions& options) {
  const SourceGroups sources(fabric);
  const auto& groups = sources.groups();
  Routing routing{choose_paths(fabric), sources.blank_levels()};
  std::vector<Layer> layers;
  std::vector<ServiceLevel> levels(groups.size() * groups.size());
  for (std::size_t a = 0; a < groups.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      std::size_t lane = 0;
      for (;; ++lane) {
        if (lane == options.lanes) {
          throw JobFailure(
              fmt::format("lash is out of lanes: the paths between {} and {} fit on none of the {} VLs",
                          describe(fabric.node(groups[a].switches.front())),
                          describe(fabric.node(groups[b].switches.front())), options.lanes));
        }
        if (lane == layers.size()) layers.emplace_back(fabric, routing.tables);
        if (layers[lane].admit(groups[a].switches, groups[b].switches)) break;
      }
      levels[a * groups.size() + b] = levels[b * groups.size() + a] = static_cast<ServiceLevel>(lane);
    }
  }
  for (const EndpointId id : fabric.graph().endpoints().ids()) {
    for (const Lid lid : fabric.graph().endpoints()[id].lids()) {
      std::copy_n(&levels[routing.levels.group_of(id) * groups.size()], groups.size(),
                  routing.levels.toward(lid).begin());
    }
  }
  return routing;
}

}  // namespace weft::algorithms
