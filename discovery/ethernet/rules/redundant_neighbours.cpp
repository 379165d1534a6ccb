// Rules that drop the rows of neighbour tables that stand for no cable of their own.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

using namespace snmp;

namespace {

/// Drops the rows for which `unwanted` holds, given all rows of the same port.
void drop_rows(Device& device,
               const std::function<bool(const Neighbour&, std::span<const Neighbour* const>)>& unwanted) {
  std::map<PortIndex, std::vector<const Neighbour*>> by_port;
  for (const Neighbour& row : device.neighbours) {
    if (row.local_port) by_port[*row.local_port].push_back(&row);
  }
  std::vector<Neighbour> kept;
  for (const Neighbour& row : device.neighbours) {
    if (!row.local_port || !unwanted(row, by_port[*row.local_port])) kept.push_back(row);
  }
  device.neighbours = std::move(kept);
}

bool is_lldp(const Neighbour* row) { return row->protocol == Neighbour::Protocol::Lldp; }

/// Firmware gives no name, or the adapter's model; an operating system gives a host name.
int rank_as_speaker(const Neighbour& row) {
  return row.name.empty() ? 0 : row.name.find(' ') != std::string::npos ? 1 : 2;
}

/// "vlan75" or "bridge1/vlan75", as opposed to "bridge1/ether2".
bool is_software_interface(const LldpId& port_id) {
  const std::string name = lower_case(port_id.bytes.substr(port_id.bytes.rfind('/') + 1));
  return name.starts_with("vlan") || name.starts_with("bridge") || name.starts_with("br-");
}

bool is_tunnel(const Port& port) { return port.type == if_type::tunnel || port.type == if_type::mpls_tunnel; }

/// A subinterface, such as Gi0/1.10, still tells the cable.
bool is_vlan_interface(const Port& port) {
  return (port.type == if_type::l2_vlan || port.type == if_type::l3_vlan) &&
         port.name.find('.') == std::string::npos;
}

}  // namespace

void cdp_copies(const Tables& /*tables*/, Device& device) {
  std::set<std::string> chassis_ids;
  for (const Neighbour& row : device.neighbours) {
    if (!row.chassis.bytes.empty() && row.chassis.bytes != row.name) chassis_ids.insert(row.chassis.bytes);
  }
  std::erase_if(device.neighbours, [&](const Neighbour& row) {
    const auto mac = parse_mac(row.name);
    return row.protocol == Neighbour::Protocol::Cdp &&
           (chassis_ids.contains(row.name) || (mac && chassis_ids.contains(bytes_of(*mac))));
  });
  // A copy whose original is gone still has a chassis ID for a name.
  for (Neighbour& row : device.neighbours) {
    if (row.protocol != Neighbour::Protocol::Cdp || row.name.size() != 6 || is_printable(row.name)) continue;
    row.chassis = {chassis_subtype::mac, row.name};
    row.name.clear();
  }
}

/// Switches of other makes pass CDP on like any multicast, but not LLDP.
void relayed_cdp(const Tables& /*tables*/, Device& device) {
  drop_rows(device, [](const Neighbour& row, std::span<const Neighbour* const> beside) {
    const auto is_switch = [](const Neighbour* other) { return is_lldp(other) && other->is_switch; };
    const auto is_same = [&](const Neighbour* other) {
      return is_lldp(other) && short_name(other->name) == short_name(row.name);
    };
    return row.protocol == Neighbour::Protocol::Cdp && std::ranges::any_of(beside, is_switch) &&
           std::ranges::none_of(beside, is_same);
  });
}

/// RouterOS lists in LLDP-MIB what its own protocol and CDP hear, and those cross switches.
void relayed_mikrotik(const Tables& tables, Device& device) {
  if (tables[Column::mtxrNeighborInterfaceID].empty()) return;
  drop_rows(device, [](const Neighbour& row, std::span<const Neighbour* const> beside) {
    return !row.is_switch && std::ranges::count_if(beside, &Neighbour::is_switch) == 1;
  });
}

void one_speaker_per_port(const Tables& /*tables*/, Device& device) {
  drop_rows(device, [](const Neighbour& row, std::span<const Neighbour* const> beside) {
    const MacAddress mac = port_mac(row.port_id);
    return is_lldp(&row) && std::ranges::any_of(beside, [&](const Neighbour* other) {
             if (other == &row || !is_lldp(other)) return false;
             if (row.chassis == other->chassis && row.name == other->name)
               return is_software_interface(row.port_id) && !is_software_interface(other->port_id);
             const bool same_port =
                 (!row.name.empty() && row.name == other->name && row.port_id == other->port_id) ||
                 (mac != no_mac && (mac == port_mac(other->port_id) ||
                                    (row.name.empty() && mac == chassis_mac(other->chassis))));
             return same_port &&
                    std::pair(rank_as_speaker(row), &row) < std::pair(rank_as_speaker(*other), other);
           });
  });
}

void tunnels(Findings& findings) {
  for (const DeviceId id : findings.devices.ids()) {
    std::erase_if(findings.devices[id].neighbours, [&](const Neighbour& row) {
      if (!row.local_port) return false;
      const PortId at{id, *row.local_port};
      const bool tunnel = is_tunnel(findings.port(at)) || names_a_tunnel(row.port_id.bytes);
      if (!tunnel && !is_vlan_interface(findings.port(at))) return false;
      findings.doubts.emplace(at, fmt::format("hears '{}' {}, which tells no cable", readable(row.name),
                                              tunnel ? "through a tunnel" : "on a VLAN interface"));
      return true;
    });
  }
}

}  // namespace weft::eth::rules
