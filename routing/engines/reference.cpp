// SSSP as its paper gives it, to test and time the tuned engines against: shortest paths, credit loops
// allowed.
//
// One Dijkstra search from Boost.Graph for each LID, on one thread. A channel weighs more than any load can,
// so that fewer hops always win, plus the host routes that it carries so far.
//
// Hoefler, Schneider and Lumsdaine, "Optimized routing for large-scale InfiniBand networks", 2009.

#include <algorithm>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>

#include "routing/engines/common/destinations.hpp"
#include "routing/engines/engines.hpp"
#include "support/cancellation.hpp"

namespace weft::algorithms {
namespace {

/// Searches run outward from the destination, so an arc points against its channel.
struct Arc {
  ChannelId channel{};
  std::uint64_t weight = 0;
};
using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Arc>;

struct Tree {
  std::vector<std::size_t> order;              // nearest first
  std::vector<Graph::edge_descriptor> arc_to;  // by switch
};

struct TreeRecorder : boost::default_dijkstra_visitor {
  void examine_vertex(std::size_t vertex, const Graph& /*graph*/) const { tree->order.push_back(vertex); }
  void edge_relaxed(Graph::edge_descriptor arc, const Graph& graph) const {
    tree->arc_to[target(arc, graph)] = arc;
  }
  Tree* tree;
};

Graph reversed_graph(const SwitchGraph& switches) {
  // With 49,151 LIDs, the loads along a path add up to less than this, and a path's weight fits 64 bits.
  constexpr std::uint64_t hop_weight = std::uint64_t{1} << 47;
  Graph graph(switches.switch_count());
  for (const Channel& channel : switches.channels()) {
    add_edge(raw(channel.from), raw(channel.to), Arc{channel.reverse, hop_weight}, graph);
  }
  return graph;
}

void route_group(const SwitchGraph& switches, const DestinationGroup& group, bool to_hosts, Graph& graph,
                 ForwardingTables& tables) {
  for (const Destination destination : group.destinations) {
    stop_if_cancelled();
    Tree tree{{}, std::vector<Graph::edge_descriptor>(switches.switch_count())};
    boost::dijkstra_shortest_paths_no_color_map(
        graph, raw(group.root), boost::weight_map(get(&Arc::weight, graph)).visitor(TreeRecorder{{}, &tree}));
    IdVector<SwitchId, std::uint64_t> routes(switches.switch_count());
    for (std::size_t i = tree.order.size(); --i > 0;) {
      Arc& arc = graph[tree.arc_to[tree.order[i]]];
      const Channel& channel = switches.channels()[arc.channel];
      tables.set_port(channel.from, destination.lid, channel.port);
      routes[channel.from] += to_hosts ? switches.hosts_at(channel.from) : 0;
      routes[channel.to] += routes[channel.from];
      arc.weight += routes[channel.from];
    }
    tables.set_port(group.root, destination.lid, destination.last_port);
  }
}

}  // namespace

Routing route_reference(const Fabric& fabric, const EngineOptions& options) {
  const Destinations destinations = sort_destinations(fabric, options);
  ForwardingTables tables(fabric);
  for (const unsigned offset : IdRange<unsigned>(0, lid_offsets(destinations))) {
    Graph graph = reversed_graph(fabric.graph());
    for (DestinationGroups& hosts : hosts_at_offset(destinations, offset)) {
      for (DestinationGroup& group : hosts) {
        // Each offset is balanced on its own. Another order of the hosts gives their LIDs other paths.
        std::vector<Destination>& order = group.destinations;
        std::rotate(order.begin(), order.begin() + offset % std::ssize(order), order.end());
        route_group(fabric.graph(), group, true, graph, tables);
      }
    }
    if (offset > 0) continue;
    for (const DestinationGroup& group : destinations.management)
      route_group(fabric.graph(), group, false, graph, tables);
  }
  return {std::move(tables), {}};
}

}  // namespace weft::algorithms
