#include "planning/floor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "support/divide_up.hpp"
#include "support/error.hpp"
#include "topologies/graph/tiers.hpp"
#include "topologies/machines.hpp"

namespace weft::plan {
namespace {

constexpr double metres_per_unit = 0.04445;

struct Rack {
  unsigned row;
  unsigned column;
  bool for_network = false;
  unsigned free_below = 1;  // the lowest free unit
  unsigned free_above = 0;  // one past the highest
};

unsigned units_of(const NodeOrder& order) { return order.model ? order.model->units : 1; }

std::size_t network_racks_for(const Blueprint& blueprint, const IdVector<SwitchId, unsigned>& levels,
                              std::size_t host_racks, const RackLayout& layout) {
  unsigned tallest = 1;
  for (const NodeOrder& order : blueprint.nodes) tallest = std::max(tallest, units_of(order));
  if (tallest > layout.rack_units)
    throw JobFailure(fmt::format("a switch of {} U does not fit a rack of {} U", tallest, layout.rack_units));
  const std::size_t leaves = std::ranges::count(levels, 0U);
  const std::size_t above_hosts =
      host_racks * ((layout.rack_units - layout.hosts_per_rack * layout.host_units) / tallest);
  return divide_up(levels.size() - std::min(leaves, above_hosts), layout.rack_units / tallest);
}

std::vector<Rack> make_racks(std::size_t host_racks, std::size_t network_racks, const RackLayout& layout) {
  std::vector<Rack> racks;
  for (unsigned i = 0; i < host_racks + network_racks; ++i)
    racks.push_back(
        {i / layout.racks_per_row + 1, i % layout.racks_per_row + 1, false, 1, layout.rack_units + 1});
  const double middle_column =
      (static_cast<double>(std::min<std::size_t>(racks.size(), layout.racks_per_row)) + 1) / 2;
  const double middle_row = (racks.back().row + 1) / 2.0;
  std::vector<std::size_t> central(racks.size());
  std::iota(central.begin(), central.end(), 0);
  std::ranges::stable_sort(central, {}, [&](std::size_t i) {
    return std::pair(std::abs(racks[i].column - middle_column), std::abs(racks[i].row - middle_row));
  });
  for (std::size_t i = 0; i < network_racks; ++i) racks[central[i]].for_network = true;
  return racks;
}

void place_hosts(const Fabric& fabric, const std::vector<Machine>& hosts, const RackLayout& layout,
                 std::vector<Rack>& racks, FloorPlan& floor) {
  auto host = hosts.begin();
  for (Rack& rack : racks) {
    for (unsigned i = 0; i < layout.hosts_per_rack && !rack.for_network && host != hosts.end(); ++i, ++host) {
      for (const Guid adapter : host->adapters)
        floor.places[*fabric.find_node(adapter)] = {rack.row, rack.column, rack.free_below};
      rack.free_below += layout.host_units;
    }
  }
}

/// The median row and column of the node's neighbours that have a place, which makes their cables shortest.
Place middle_of_neighbours(const Fabric& fabric, NodeId id, const FloorPlan& floor) {
  std::vector<unsigned> rows;
  std::vector<unsigned> columns;
  for (const PortNumber port : fabric.node(id).external_ports()) {
    const auto peer = fabric.peer({id, port});
    if (!peer || floor.places[peer->node].row == 0) continue;
    rows.push_back(floor.places[peer->node].row);
    columns.push_back(floor.places[peer->node].column);
  }
  if (rows.empty()) return {1, 1};
  std::ranges::sort(rows);
  std::ranges::sort(columns);
  return {rows[rows.size() / 2], columns[columns.size() / 2]};
}

double apart(unsigned a, unsigned b) { return a > b ? a - b : b - a; }

double floor_distance(Place a, Place b, const RackLayout& layout) {
  return apart(a.row, b.row) * layout.row_pitch_m + apart(a.column, b.column) * layout.rack_width_m;
}

}  // namespace

std::string Place::rack() const { return fmt::format("R{:02}-{:02}", row, column); }

FloorPlan lay_out(const Blueprint& blueprint, const RackLayout& layout) {
  const Fabric& fabric = blueprint.fabric;
  const SwitchGraph& graph = fabric.graph();
  const std::vector<Machine> hosts = machines(fabric.draft());
  const IdVector<SwitchId, unsigned> levels = graphs::switch_tiers(fabric);
  const std::size_t host_racks = divide_up(hosts.size(), layout.hosts_per_rack);
  std::vector<Rack> racks =
      make_racks(host_racks, network_racks_for(blueprint, levels, host_racks, layout), layout);
  FloorPlan floor{IdVector<NodeId, Place>(fabric.nodes().size()), static_cast<unsigned>(racks.size())};
  place_hosts(fabric, hosts, layout, racks, floor);

  std::vector<SwitchId> order;
  for (const SwitchId id : graph.switches()) order.push_back(id);
  std::ranges::stable_sort(order, {}, [&](SwitchId id) { return levels[id]; });
  for (const SwitchId id : order) {
    const NodeId node = graph.node_of(id);
    const unsigned units = units_of(blueprint.nodes[node]);
    const Place wanted = middle_of_neighbours(fabric, node, floor);
    Rack& rack = *std::ranges::min_element(racks, {}, [&](const Rack& other) {
      return std::tuple(other.free_above < other.free_below + units, other.for_network == (levels[id] == 0),
                        floor_distance(wanted, {other.row, other.column}, layout));
    });
    rack.free_above -= units;
    floor.places[node] = {rack.row, rack.column, rack.free_above};
  }
  for (const Endpoint& endpoint : graph.endpoints()) {  // aggregation nodes and routers
    if (floor.places[endpoint.port.node].row == 0 && endpoint.attached != no_switch)
      floor.places[endpoint.port.node] = floor.places[graph.node_of(endpoint.attached)];
  }
  return floor;
}

double cable_length_m(Place a, Place b, const RackLayout& layout) {
  const bool straight = a.row == b.row && apart(a.column, b.column) <= 1;
  const double vertical =
      straight ? apart(a.unit, b.unit) * metres_per_unit
               : (2 * layout.rack_units - 1.0 * a.unit - b.unit) * metres_per_unit + 2 * layout.tray_m;
  constexpr double rounding_slack = 1e-9;
  return std::ceil(10 * (vertical + floor_distance(a, b, layout) + layout.slack_m) - rounding_slack) / 10;
}

}  // namespace weft::plan
