#pragma once

#include "analysis/tracing.hpp"
#include "report/text/rendered.hpp"
#include "routing/paths/trace.hpp"
#include "support/json.hpp"

namespace weft {

/// `"node1 HCA-1" (LID 7)`, for the source or the destination of a route.
std::string describe(const Fabric& fabric, Lid lid);
std::string describe(const Fabric& fabric, Route route);
/// Such as "no table entry", to follow the name of the node where a route ends.
std::string_view end_words(RouteEnd end);

/// {"guid", "description"}
Json node_json(const Node& node);
/// The same, and "port".
Json port_json(const Fabric& fabric, PortRef port);
/// {"source_lid", "destination_lid", "source", "destination"}
/// Null for `no_channel`.
Json channel_json(const Fabric& fabric, ChannelId id);
Json route_json(const Fabric& fabric, Route route);
Json trace_json(const Fabric& fabric, const RouteTrace& trace);

Rendered render(const Fabric& fabric, const analysis::TracedRoute& traced);

}  // namespace weft
