#pragma once

#include "routing/engines/common/adjacency.hpp"
#include "routing/engines/common/destinations.hpp"
#include "topologies/graph/grid_coordinates.hpp"

namespace weft::algorithms {

/// How a route that goes half way round a ring picks its direction. A ring of 4 is always taken as two
/// dimensions of 2, which is balanced and makes no credit loop.
enum class HalfWay {
  ByHost,   // the hosts of a switch take turns, which balances best
  SameArc,  // both directions of a pair take the same cables
};

/// A grid's coordinates, or else whatever others a generator gave the switches, or else none.
graphs::Coordinates ordering_coordinates(const Fabric& fabric);

/// The first coordinate in which a channel's switches differ. Without coordinates, the lowest port to the
/// same neighbour stands for it.
IdVector<ChannelId, unsigned> channel_dimensions(const Adjacency& adjacency,
                                                 const graphs::Coordinates& cells);

/// Whether the route from layer `from` to layer `to` of a ring goes toward higher layers, under `SameArc`.
bool goes_upward(int from, int to, int ring_size);

/// Routes the destinations along shortest paths, each switch taking the lowest dimension that leads nearer.
/// Destinations take turns at parallel cables. No choice depends on load, so all groups are routed at once.
void route_by_dimension(const Adjacency& adjacency, const graphs::Coordinates& cells, HalfWay half_way,
                        const DestinationGroups& groups, ForwardingTables& tables);

}  // namespace weft::algorithms
