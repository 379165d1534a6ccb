#include "sim/snmp/persona.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "sim/snmp/draw.hpp"

namespace weft::snmp {
namespace {

/// "Ethernet1/3" for "Eth1/3".
std::string long_spelling(std::string name) {
  const auto letters = std::ranges::find_if(name, [](unsigned char c) { return std::isalpha(c) == 0; });
  return letters == name.begin() ? "Port " + name : name.insert(letters - name.begin(), "ernet");
}

}  // namespace

std::string aggregate_name(const EthernetDevice& device, std::uint16_t number) {
  return fmt::format("{}{}", device.is_host() ? "bond" : "Po", number);
}

Persona::Persona(const EthernetDevice& source, std::uint64_t seed)
    : device(&source),
      chassis{chassis_subtype::mac, bytes_of(source.mac())},
      announced_name(source.name),
      has_agent(source.has_agent),
      sends_lldp(source.runs_lldp),
      hears_lldp(source.runs_lldp) {
  const Draw draw = Draw(seed)(source.name);
  first_if_index = 10001 + 100 * draw("ifIndex").below(50);
  if_index_step = 1 + draw("step").below(4);
  first_bridge_port = 2 + draw("bridge port").below(30);
  last_lldp_port = 4096 - draw("LLDP port").below(50);
  std::set<std::uint16_t> numbers;
  for (const EthernetPort& port : source.ports) numbers.insert(port.aggregate);
  aggregates.assign(numbers.upper_bound(0), numbers.end());
}

Slot Persona::bridged_slot(std::uint32_t port) const {
  const std::uint16_t number = port < device->ports.size() ? device->ports[port].aggregate : 0;
  if (number == 0) return port;
  return physical_ports() + (std::ranges::lower_bound(aggregates, number) - aggregates.begin());
}

Slot Persona::first_member(Slot slot) const {
  if (slot < physical_ports() || slot >= virtual_slot()) return slot;
  return std::ranges::find(device->ports, aggregates[slot - physical_ports()], &EthernetPort::aggregate) -
         device->ports.begin();
}

bool Persona::is_bridge_port(Slot slot) const {
  const Slot port = first_member(slot);
  return port < device->ports.size() ? device->bridges(device->ports[port]) : slot < physical_ports();
}

bool Persona::routes() const {
  return device->is_router() || device->gateway ||
         std::ranges::count(device->ports, PortMode::Routed, &EthernetPort::mode) != 0;
}

std::string Persona::name(Slot slot) const {
  if (slot < device->ports.size()) return device->ports[slot].name;
  if (slot < physical_ports()) return fmt::format("Spare{}", slot + 1);
  if (slot < virtual_slot()) return aggregate_name(*device, aggregates[slot - physical_ports()]);
  if (device->is_router()) return "Loopback0";
  return device->is_host() ? "lo" : fmt::format("Vlan{}", raw(device->management_vlan));
}

/// A bond gives all its members the address of the first. A switched aggregate has the bridge's.
MacAddress Persona::mac(Slot slot) const {
  if (device->is_host() && slot < device->ports.size()) slot = bridged_slot(slot);
  if (!is_bridge_port(slot)) slot = first_member(slot);
  return slot < device->ports.size() && !one_mac ? device->ports[slot].mac : device->bridge_mac;
}

std::uint32_t Persona::bridge_port(Slot slot) const {
  if (bridge_ports == BridgePorts::Own) return first_bridge_port + slot;
  if (bridge_ports == BridgePorts::FromOne) return 1 + slot;
  return if_index(bridge_ports == BridgePorts::IfIndex ? slot : slot + 1);
}

std::uint32_t Persona::lldp_port(Slot slot) const {
  if (lldp_ports == LldpPorts::Own) return last_lldp_port - slot;
  if (lldp_ports == LldpPorts::BridgePort && device->is_switch()) return bridge_port(slot);
  return if_index(lldp_ports == LldpPorts::OtherIfIndex ? 2 * slot + 1 : slot);
}

LldpId Persona::chassis_id(Slot slot) const {
  if (chassis_ids == ChassisIds::PortName) return {chassis_subtype::port_name, name(slot)};
  if (chassis_ids == ChassisIds::One || device->ports[slot].unit == 1) return chassis;
  const auto first = std::ranges::find(device->ports, device->ports[slot].unit, &EthernetPort::unit);
  return {chassis_subtype::mac, bytes_of(separate_chassis_mac(first->mac))};
}

LldpId Persona::port_id(Slot slot) const {
  if (port_ids == PortIds::Mac) return {port_subtype::mac, bytes_of(announced_mac(slot))};
  if (port_ids == PortIds::Path) return {port_subtype::name, name(virtual_slot()) + "/" + name(slot)};
  if (port_ids == PortIds::IfIndex) return {port_subtype::local, std::to_string(if_index(slot))};
  return {port_subtype::name, port_ids == PortIds::Name ? name(slot) : long_spelling(name(slot))};
}

std::string Persona::port_description(Slot slot) const {
  if (descriptions == Descriptions::None) return "";
  if (descriptions == Descriptions::AllAlike) return "Ethernet Interface";
  return name(descriptions == Descriptions::Name ? slot : (slot + 1) % physical_ports());
}

}  // namespace weft::snmp
