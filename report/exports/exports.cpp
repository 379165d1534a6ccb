#include "report/exports/exports.hpp"

#include <algorithm>
#include <array>

#include "analysis/counters/counter_fields.hpp"
#include "analysis/request_fields.hpp"
#include "report/exports/ethernet.hpp"
#include "support/csv_output.hpp"
#include "support/error.hpp"
#include "topologies/format.hpp"

namespace weft::exports {
namespace {

/// Every device and cable as it is, unmanaged switches included.
eth::Topology cabling_of(const EthernetNetwork& network) {
  eth::Topology topology;
  for (const EthernetDevice& device : network.devices) {
    eth::Node& node = topology.nodes.emplace_back(
        eth::Node{.name = device.name, .is_switch = device.is_switch(), .mac = device.mac()});
    node.is_router = device.is_router();
    if (device.address() != no_ip) node.addresses = {device.address()};
  }
  const auto end = [&](EthernetPortRef at) {
    return eth::End{network.devices[at.device].name, network.port(at).name, network.port(at).mac,
                    raw(at.device)};
  };
  for (const EthernetLink& link : network.links) topology.links.push_back({end(link.a), end(link.b)});
  return topology;
}

std::string export_only_ethernet(const Fabric& fabric, const std::string& format, bool has_data) {
  if (has_data) throw InputError(fabric.name(), "has no InfiniBand nodes, so it has no routes or counters");
  if (std::ranges::count(ethernet_formats(), format) == 0) {
    throw InputError(fabric.name(),
                     fmt::format("has no InfiniBand nodes, which the {} format needs", format));
  }
  const eth::Topology topology = cabling_of(fabric.ethernet());
  return ethernet_export_for("", format).write({fabric.name(), topology, eth::known_ports(topology)});
}

}  // namespace

std::span<const Export> exports() {
  static constexpr auto registry = std::to_array<Export>({
      {"tlp", true, write_tlp},
      {"graphml", true, write_graphml},
      {"dot", true, write_dot},
      {"slurm", false, write_slurm_topology},
      {"slurm-yaml", false, write_slurm_yaml},
      {"csv", true, write_cable_list},
  });
  return registry;
}

std::vector<std::string> conversion_formats() {
  std::vector<std::string> names = formats::writable_formats();
  for (const Export& entry : exports()) names.emplace_back(entry.name);
  return names;
}

Fields data_fields(report::ViewRequest& request, std::string& engine) {
  return fields_of(request.tables) + excluding("tables", {analysis::engine_field(engine)}) +
         fields_of(request.routing) + fields_of(request.counters);
}

std::string convert_fabric(const Fabric& fabric, std::string_view format, report::ViewRequest request) {
  const std::span<const Export> all = exports();
  const auto found = std::ranges::find(all, format, &Export::name);
  const bool has_data =
      !request.tables.path.empty() || !request.engines.empty() || !request.counters.path.empty();
  if (has_data && (found == all.end() || !found->carries_data))
    throw InputError(fmt::format("the {} format has no place for routes or counters", format));
  if (found == all.end()) return formats::write_fabric(fabric, format);
  if (fabric.nodes().empty()) return export_only_ethernet(fabric, std::string(format), has_data);
  request.judging.bisections = 0;
  const report::FabricView view = report::view_fabric(fabric, request);
  if (!view.routings.empty() && !view.routings[0].view) throw JobFailure(view.routings[0].failure);
  return found->write(view);
}

std::string write_cable_list(const report::FabricView& view) {
  const Fabric& fabric = view.fabric;
  const analysis::CableRoutes* routes = view.routings.empty() ? nullptr : &view.routings[0].view->cables;
  const std::span<const analysis::CounterMetric> metrics =
      view.counters ? view.counters->metrics : std::span<const analysis::CounterMetric>();
  std::vector<std::string> cells{"from_device", "from_port", "to_device", "to_port",
                                 "rate",        "from_guid", "to_guid"};
  for (const std::string_view end : {"from", "to"}) {
    if (routes)
      cells.insert(cells.end(), {fmt::format("{}_destinations", end), fmt::format("{}_routes", end)});
    for (const analysis::CounterMetric& metric : metrics)
      cells.push_back(
          fmt::format("{}_{}{}", end, metric.name, metric.unit.empty() ? "" : " (" + metric.unit + ")"));
  }
  std::string text = csv_line(cells);
  for (const Cable& cable : fabric.cables()) {
    const Node &from = fabric.node(cable.a.node), &to = fabric.node(cable.b.node);
    cells = {from.description,      std::to_string(raw(cable.a.port)),
             to.description,        std::to_string(raw(cable.b.port)),
             to_string(cable.rate), to_string(from.guid),
             to_string(to.guid)};
    for (const PortRef end : {cable.a, cable.b}) {
      const analysis::DirectionId id = analysis::direction_from(fabric, end).value();
      if (routes)
        cells.insert(cells.end(),
                     {std::to_string(routes->destinations[id]), std::to_string(routes->routes[id])});
      for (const analysis::CounterMetric& metric : metrics)
        cells.push_back(metric.values[id] ? fmt::format("{}", *metric.values[id]) : "");
    }
    text += csv_line(cells);
  }
  return text;
}

}  // namespace weft::exports
