#include <algorithm>

#include "discovery/ethernet/device.hpp"

namespace weft::eth {
namespace {

using namespace snmp;
using enum Column;

/// The address in a bridge ID, after its two bytes of priority.
MacAddress bridge_address(std::string_view id) { return id.size() == 8 ? mac_in(id.substr(2)) : no_mac; }

Port::Tree tree_state(std::int64_t state) {
  constexpr int learning = 4;
  if (state == stp_state::forwarding) return Port::Tree::Forwarding;
  return state >= stp_state::blocking && state <= learning ? Port::Tree::Blocked : Port::Tree::Unknown;
}

/// Every forwarding port but the root port is designated, and so lists the bridge's own ID.
MacAddress own_bridge_address(const Tables& tables) {
  const Oid root_port{static_cast<std::uint32_t>(tables.number(dot1dStpRootPort, {0}, -1))};
  const bool is_root = root_port[0] == 0;
  if (!is_root && tables.number(dot1dStpPortState, root_port) != stp_state::forwarding) return no_mac;
  std::set<MacAddress> listed;
  if (is_root) listed.insert(bridge_address(tables.text(dot1dStpDesignatedRoot)));
  for (const Row& row : tables[dot1dStpPortState]) {
    if (row.index.size() == 1 && row.index != root_port && row.value.number == stp_state::forwarding)
      listed.insert(bridge_address(tables.text(dot1dStpPortDesignatedBridge, row.index)));
  }
  return listed.size() == 1 ? *listed.begin() : no_mac;
}

}  // namespace

void read_spanning_trees(const Tables& tables, Device& device) {
  for (const std::size_t parts : {1, 2}) {
    for (const Row& row : tables[dot1dStpPortState]) {
      const auto found =
          row.index.size() == parts ? find_port(device.by_bridge_port, row.index.back()) : std::nullopt;
      const Port::Tree state = tree_state(row.value.number);
      if (!found || state == Port::Tree::Unknown) continue;
      Port& port = device.ports[*found];
      if (parts == 2 && row.index[0] <= max_vlan) port.vlan_trees[row.index[0]] = state;
      if (parts == 2 && port.tree != Port::Tree::Unknown) continue;
      port.tree = state;
      port.designated_bridge = bridge_address(tables.text(dot1dStpPortDesignatedBridge, row.index));
      const std::string number = tables.text(dot1dStpPortDesignatedPort, row.index);
      if (number.size() == 2) port.designated_port = from_big_endian(number);
    }
  }
  device.tree_root = bridge_address(tables.text(dot1dStpDesignatedRoot));
  device.tree_id = own_bridge_address(tables);
}

}  // namespace weft::eth
