// The lowest highest load that any routing can have, found by methods too slow for anything but a test.
#pragma once

#include <cstdint>
#include <vector>

#include "routing/routing.hpp"

namespace weft::test {

/// The routes to one LID.
struct RoutesToLid {
  SwitchId to{};
  IdVector<SwitchId, unsigned> from;
};

/// The host-to-host routes between switches that arrive, each traced.
std::vector<RoutesToLid> arriving_routes(const Fabric& fabric, const Routing& routing);

/// If routes may be split over any paths: a minimum-congestion multicommodity flow, solved in rationals.
double least_split_load(const SwitchGraph& graph, const std::vector<RoutesToLid>& routes);

/// Whether any forwarding tables keep every channel at or below `load`. It tries them all.
bool some_tables_reach(const SwitchGraph& graph, const std::vector<RoutesToLid>& routes, std::uint64_t load);

}  // namespace weft::test
