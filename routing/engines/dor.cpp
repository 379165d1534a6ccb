// Dimension-order routing: shortest paths that finish one dimension before they start the next.
//
// A cable's dimension is the first coordinate in which its switches differ. Where neither a generator nor the
// cabling gives coordinates, the lowest port comes first. All destination switches are routed in parallel.
//
// A whole mesh, hypercube or HyperX gets no credit loop on one lane. A whole torus takes two, as in OpenSM's
// torus-2QoS: a route's service level has a bit for each ring, set if it crosses the ring's dateline, and the
// SL-to-VL table of each port picks the bit of its own dimension. Hosts must ask for path records to learn
// it.
//
// Dally and Seitz, "Deadlock-free message routing in multiprocessor interconnection networks", 1987.

#include <algorithm>
#include <map>
#include <set>

#include "routing/engines/common/dimension_order.hpp"
#include "routing/engines/common/source_groups.hpp"
#include "routing/engines/engines.hpp"
#include "support/log.hpp"

namespace weft::algorithms {
namespace {

/// The dimensions that are rings of five or more; a shorter one makes no credit loop. None unless the grid is
/// whole, with all rows of a dimension cabled alike.
std::vector<unsigned> long_rings(const SwitchGraph& graph, const graphs::Coordinates& cells,
                                 const IdVector<ChannelId, unsigned>& dimensions) {
  const std::vector<int> sizes = graphs::grid_sizes(cells);
  double places = 1;
  for (const int size : sizes) places *= size;
  if (places != static_cast<double>(std::set(cells.begin(), cells.end()).size()) ||
      places != std::ssize(cells))
    return {};
  std::vector<std::map<int, std::set<int>>> rows(sizes.size());  // the layers beside each layer
  for (const SwitchId at : graph.switches()) {
    std::vector<std::set<int>> beside(sizes.size());
    for (const ChannelId id : graph.channels_from(at)) {
      std::vector<int> far = cells[graph.channels()[id].to];
      if (far == cells[at]) continue;
      beside[dimensions[id]].insert(std::exchange(far[dimensions[id]], cells[at][dimensions[id]]));
      if (far != cells[at]) return {};
    }
    for (std::size_t d = 0; d < sizes.size(); ++d) {
      if (rows[d].emplace(cells[at][d], beside[d]).first->second != beside[d]) return {};
    }
  }
  std::vector<unsigned> rings;
  for (unsigned d = 0; d < sizes.size(); ++d) {
    const auto is_on_ring = [size = sizes[d]](const auto& layer) {
      return layer.second == std::set{(layer.first + 1) % size, (layer.first + size - 1) % size};
    };
    if (sizes[d] >= 5 && std::ranges::all_of(rows[d], is_on_ring)) rings.push_back(d);
  }
  return rings;
}

/// The dateline lies between the last layer and the first.
PathLevels dateline_levels(const SwitchGraph& graph, const SourceGroups& sources,
                           const graphs::Coordinates& cells, const std::vector<unsigned>& rings) {
  const std::vector<int> sizes = graphs::grid_sizes(cells);
  PathLevels levels = sources.blank_levels();
  std::vector<ServiceLevel> row(graph.switch_count());
  for (const SwitchId root : graph.switches()) {
    for (const SwitchId source : graph.switches()) {
      unsigned level = 0;
      for (std::size_t bit = 0; bit < rings.size(); ++bit) {
        const int from = cells[source][rings[bit]], to = cells[root][rings[bit]];
        if (from != to && goes_upward(from, to, sizes[rings[bit]]) != (from < to)) level |= 1U << bit;
      }
      row[raw(source)] = static_cast<ServiceLevel>(level);
    }
    for (const EndpointId id : graph.endpoints_at(root)) {
      for (const Lid lid : graph.endpoints()[id].lids()) std::ranges::copy(row, levels.toward(lid).begin());
    }
  }
  return levels;
}

LaneMap dateline_lanes(const Fabric& fabric, const IdVector<ChannelId, unsigned>& dimensions,
                       const std::vector<unsigned>& rings) {
  LaneMap lanes;
  for (const NodeId node : fabric.nodes().ids()) lanes.set(node, LaneTable{});
  for (const ChannelId id : dimensions.ids()) {
    const std::size_t bit = std::ranges::find(rings, dimensions[id]) - rings.begin();
    if (bit == rings.size()) continue;
    LaneTable table{};
    for (unsigned level = 0; level < service_levels; ++level)
      table[level] = static_cast<VirtualLane>(level >> bit & 1);
    const Channel& channel = fabric.graph().channels()[id];
    for (const PortNumber in : fabric.node(channel.from).ports.ids())
      lanes.set(fabric, fabric.graph().node_of(channel.from), in, channel.port, table);
  }
  return lanes;
}

std::string_view why_no_datelines(const EngineOptions& options, const SwitchGraph& graph,
                                  const SourceGroups& sources, std::size_t rings) {
  if (options.lanes < 2) return "they take two lanes";
  if (rings > 4) return "a service level has bits for only four rings";
  return sources.groups().size() > graph.switch_count() ? "an adapter is cabled to several switches" : "";
}

}  // namespace

Routing route_dor(const Fabric& fabric, const EngineOptions& options) {
  const SwitchGraph& graph = fabric.graph();
  const Adjacency adjacency(graph);
  const graphs::Coordinates cells = ordering_coordinates(fabric);
  const IdVector<ChannelId, unsigned> dimensions = channel_dimensions(adjacency, cells);
  const std::vector<unsigned> rings =
      cells.empty() ? std::vector<unsigned>() : long_rings(graph, cells, dimensions);
  Routing routing{ForwardingTables(fabric)};
  if (!rings.empty()) {
    const SourceGroups sources(fabric);
    if (const std::string_view reason = why_no_datelines(options, graph, sources, rings.size());
        reason.empty()) {
      routing.levels = dateline_levels(graph, sources, cells, rings);
      routing.lanes = dateline_lanes(fabric, dimensions, rings);
    } else {
      warn(fmt::format("dor: this torus gets no datelines, as {}", reason));
    }
  }
  const HalfWay half_way = routing.levels.assigned() ? HalfWay::SameArc : HalfWay::ByHost;
  const Destinations destinations = sort_destinations(fabric, {});
  for (const DestinationGroups& groups : destinations.host_classes)
    route_by_dimension(adjacency, cells, half_way, groups, routing.tables);
  route_by_dimension(adjacency, cells, half_way, destinations.management, routing.tables);
  return routing;
}

}  // namespace weft::algorithms
