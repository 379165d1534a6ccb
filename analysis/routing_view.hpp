// What a page or an export keeps of a routing.
#pragma once

#include <memory>

#include "analysis/cable_values.hpp"
#include "analysis/judging.hpp"

namespace weft::analysis {

/// Past this many switches times hosts, a view holds no tables and its page traces no routes.
constexpr std::size_t max_view_table_entries = 50'000'000;

/// What is kept of a routing once it has been judged.
struct RoutingView {
  CheckedRouting checked;
  CableRoutes cables;
  /// A zlib stream: for each host in endpoint order, every switch's port towards its base LID.
  std::string packed_tables;
};

std::shared_ptr<const RoutingView> view_routing(const Fabric& fabric, const Routing& routing,
                                                CheckedRouting checked);

}  // namespace weft::analysis
