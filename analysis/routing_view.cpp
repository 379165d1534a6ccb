#include "analysis/routing_view.hpp"

#include <zlib.h>

namespace weft::analysis {
namespace {

std::string pack_host_tables(const Fabric& fabric, const ForwardingTables& tables) {
  const SwitchGraph& graph = fabric.graph();
  if (graph.switch_count() * graph.host_count() > max_view_table_entries) return {};
  std::vector<Bytef> ports;
  for (const Endpoint& endpoint : graph.endpoints()) {
    if (!endpoint.is_host()) continue;
    for (const PortNumber port : tables.toward(endpoint.address.lid)) ports.push_back(raw(port));
  }
  uLongf size = compressBound(ports.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, ports.data(), ports.size(), Z_BEST_SPEED) !=
      Z_OK)
    throw std::bad_alloc();
  return packed.substr(0, size);
}

}  // namespace

std::shared_ptr<const RoutingView> view_routing(const Fabric& fabric, const Routing& routing,
                                                CheckedRouting checked) {
  CableRoutes cables = count_cable_routes(fabric, routing, checked.verdict);
  return std::make_shared<RoutingView>(
      RoutingView{std::move(checked), std::move(cables), pack_host_tables(fabric, routing.tables)});
}

}  // namespace weft::analysis
