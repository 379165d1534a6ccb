// A port has three numbers, which devices mix up in many ways.
#include "sim/snmp/quirk.hpp"

namespace weft::snmp::effects {

using enum Column;

void bridge_ports_from_zero(Persona& self) { self.bridge_ports = Persona::BridgePorts::FromOne; }
void bridge_ports_from_zero(Tables& tables, const Persona& self) {
  if (self.bridge_ports != Persona::BridgePorts::FromOne) return;
  tables.add(dot1dBasePortIfIndex, {1}, integer(self.if_index(0)));  // even if the first port is routed
  tables.edit_indexes(dot1dBasePort, [](Oid& index) { --index[0]; });
  for (Row& row : tables[dot1dBasePort]) --row.value.number;
}

void lldp_port_collides(Persona& self) {
  self.bridge_ports = Persona::BridgePorts::NextIfIndex;
  self.lldp_ports = Persona::LldpPorts::IfIndex;
  self.port_ids = Persona::PortIds::IfIndex;
}

void q_bridge_holds_ifindex(Persona& self) {
  if (self.bridge_ports == Persona::BridgePorts::NextIfIndex) self.bridge_ports = Persona::BridgePorts::Own;
}
void q_bridge_holds_ifindex(Tables& tables, const Persona& self) {
  if (self.bridge_ports == Persona::BridgePorts::IfIndex) return;
  for (Row& row : tables[dot1qTpFdbPort]) {
    if (row.value.number != 0) row.value.number = self.if_index(row.value.number - self.bridge_port(0));
  }
}

void no_bridge_port_table(Persona& self) { self.bridge_ports = Persona::BridgePorts::IfIndex; }
void no_bridge_port_table(Tables& tables, const Persona&) { tables.clear_table(dot1dBasePort); }

void lldp_port_unrelated(Persona& self) { self.lldp_ports = Persona::LldpPorts::OtherIfIndex; }

void lldp_port_is_bridge_port(Persona& self) { self.lldp_ports = Persona::LldpPorts::BridgePort; }
void lldp_port_is_bridge_port(Tables& tables, const Persona&) { tables.clear_table(lldpLocPortId); }

void lldp_port_is_ifindex(Persona& self) {
  self.lldp_ports = Persona::LldpPorts::IfIndex;
  self.first_if_index = 2097156;
  self.if_index_step = 128;
}
void lldp_port_is_ifindex(Tables& tables, const Persona&) { tables.clear_table(lldpLocPortId); }

void repeated_descriptions(Persona& self) {
  self.descriptions = Persona::Descriptions::AllAlike;
  self.port_ids = Persona::PortIds::Mac;
}

}  // namespace weft::snmp::effects
