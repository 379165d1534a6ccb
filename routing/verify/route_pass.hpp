#pragma once

#include "routing/paths/forwarding.hpp"
#include "routing/verify/route_totals.hpp"
#include "routing/verify/sources.hpp"
#include "routing/verify/turns.hpp"

namespace weft::verifier {

/// What all steps of one verdict work on.
struct Subject {
  const Fabric& fabric;
  const Routing& routing;
  HostSet hosts = all_hosts(fabric.graph());
  paths::Forwarding forwarding{fabric.graph(), routing};
  LevelSet levels = levels_in_use(fabric, routing.levels);
};

inline constexpr ServiceLevel level_zero{0};

/// A source's pairs with a destination: host to host, and the rest.
struct Pairs {
  unsigned hosts;
  unsigned others;
};

/// The LID whose routes a pass is following.
struct PassTarget {
  Pairs pairs_of(SourceId id, const Source& source) const {
    const unsigned itself = id == own_source ? 1 : 0;
    if (is_host) return {source.hosts - itself, source.others};
    return {0, source.hosts + source.others - itself};
  }

  /// The levels of the source's routes to it.
  LevelBits levels_of(SourceId id, const Source& source, Pairs pairs) const {
    const LevelBits own = level_bits(levels[source.group], pairs.hosts > 0);
    return reverse_levels == nullptr ? own : own | toward(is_host, reverse_levels[raw(id)]);
  }

  EndpointId endpoint{};
  SourceId own_source{};
  Lid lid{};
  bool is_host = false;
  paths::Target target;
  const ServiceLevel* levels = nullptr;
  const LevelBits* reverse_levels = nullptr;  // for connections
};

/// What all threads of one pass read, and the turns that they add to.
struct PassInput {
  PassTarget destination(EndpointId id, Lid lid) const {
    return {id,
            sources.source_of[id],
            lid,
            subject.hosts[id],
            {subject.routing, graph.endpoints()[id], lid},
            levels.assigned() ? levels.toward(lid).data() : &level_zero,
            use == LevelUse::Connections ? reverse.from(levels.group_of(id)) : nullptr};
  }

  const Subject& subject;
  LevelUse use;
  const PathLevels& levels;
  LevelSet in_use;
  Turns& turns;
  const Fabric& fabric = subject.fabric;
  const LaneMap& lanes = subject.routing.lanes;
  const SwitchGraph& graph = fabric.graph();
  LevelSet dropped = lanes.dropped_levels();
  // The members of a source differ in their reverse levels, which must not be paired with another's lanes.
  Sources sources{fabric, subject.hosts, levels, lanes, in_use, use == LevelUse::Connections};
  FirstLanes first_lanes{graph, sources, lanes, in_use};
  ReverseLevels reverse =
      use == LevelUse::Connections ? ReverseLevels(graph, sources, levels) : ReverseLevels();
};

struct RoutePass {
  Turns turns;  // of the routes that arrive
  /// Under `LevelUse::Connections` a route may go by several levels, so only the forwarding loops hold.
  RouteTotals totals;
};

/// Follows every route.
RoutePass count_routes(const Subject& subject, LevelUse use);
/// Follows the routes to the subject's hosts, on their own levels. Only the sums over host pairs hold.
RouteTotals count_host_routes(const Subject& subject);

}  // namespace weft::verifier
