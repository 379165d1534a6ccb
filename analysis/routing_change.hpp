// The routing that a fabric had before, and the change from it: a repair, or anyone's new tables.
#pragma once

#include "analysis/routing_source.hpp"

namespace weft::analysis {

struct EarlierRouting : SourcedRouting {
  std::optional<Routing> origin;  // if repairs made it
};

/// Reads tables that were made before the fabric changed, and gives what its switches hold now. Throws
/// InputError for a damaged table, because the switch's entries are then unknown.
EarlierRouting read_earlier_routing(const Fabric& fabric, const std::string& path, const SiteLanes& site);

/// The same for a routing in memory, which was made for `old`.
EarlierRouting earlier_routing(const Fabric& fabric, const Fabric& old, const SourcedRouting& routing);

/// If there is no repair, `engine` routes from scratch.
SourcedRouting run_repair(const Fabric& fabric, EarlierRouting earlier, const Engine& engine,
                          EngineOptions options, const SiteLanes& site);

/// Notes that `routing`, which was read from `request.tables`, replaces the one in `request.from`.
void add_change(const Fabric& fabric, const RoutingRequest& request, const SiteLanes& site,
                SourcedRouting& routing);

}  // namespace weft::analysis
