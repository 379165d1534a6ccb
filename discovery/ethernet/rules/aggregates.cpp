// Rules that find which ports make up an aggregate.

#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

using namespace snmp;
using enum Column;

namespace {

void add_member(Device& device, std::optional<PortIndex> member, std::int64_t aggregate_if_index) {
  const auto aggregate = find_port(device.by_if_index, aggregate_if_index);
  if (!member || !aggregate || member == aggregate || device.ports[*member].aggregate) return;
  device.ports[*member].aggregate = aggregate;
  device.ports[*aggregate].physical = false;
}

std::optional<PortIndex> interface_of(const Device& device, const Row& row) {
  return row.index.size() == 1 ? find_port(device.by_if_index, row.index[0]) : std::nullopt;
}

}  // namespace

void lag_mib(const Tables& tables, Device& device) {
  for (const Row& row : tables[dot3adAggPortAttachedAggID])
    add_member(device, interface_of(device, row), row.value.number);
  for (const Row& row : tables[dot3adAggPortPartnerOperSystemID]) {
    const auto member = interface_of(device, row);
    if (!member) continue;
    Port& port = device.ports[*member];
    port.lacp_partner_system = mac_in(row.value.bytes);
    port.lacp_system = mac_in(tables.text(dot3adAggPortActorSystemID, row.index));
    port.lacp_port = tables.number(dot3adAggPortActorPort, row.index, -1);
    port.lacp_partner_port = tables.number(dot3adAggPortPartnerOperPort, row.index, -1);
  }
  if (!tables[dot3adAggPortAttachedAggID].empty()) return;
  for (const Row& row : tables[dot3adAggPortListPorts]) {
    for (std::size_t bit = 0; bit < 8 * row.value.bytes.size(); ++bit) {
      if ((row.value.bytes[bit / 8] & 0x80 >> bit % 8) == 0) continue;
      add_member(device, find_port(device.by_bridge_port, static_cast<std::int64_t>(bit) + 1), row.index[0]);
    }
  }
}

/// VLAN interfaces lie above ports too. They are neither aggregates nor bridge ports.
void interface_stack(const Tables& tables, Device& device) {
  std::set<PortIndex> bridge_ports;
  for (const auto& entry : device.by_bridge_port) bridge_ports.insert(entry.second);
  std::map<PortIndex, std::vector<PortIndex>> uppers;
  for (const Row& row : tables[ifStackStatus]) {
    if (row.index.size() != 2) continue;
    const auto upper = find_port(device.by_if_index, row.index[0]);
    const auto lower = find_port(device.by_if_index, row.index[1]);
    if (!upper || !lower) continue;
    const Port& above = device.ports[*upper];
    const bool unit = above.name == device.ports[*lower].name + ".0";
    const bool bundle = above.type == if_type::aggregate || above.type == if_type::multiplexor ||
                        lower_case(above.description).starts_with("port-channel");
    if (unit || bundle || bridge_ports.contains(*upper)) uppers[*lower].push_back(*upper);
  }
  for (const auto& [lower, candidates] : uppers) {
    if (candidates.size() == 1) add_member(device, lower, device.ports[candidates.front()].if_index);
  }
}

void cisco_channels(const Tables& tables, Device& device) {
  for (const Row& row : tables[pagpGroupIfIndex])
    add_member(device, interface_of(device, row), row.value.number);
}

}  // namespace weft::eth::rules
