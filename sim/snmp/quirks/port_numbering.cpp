// A port has three numbers, which devices mix up in many ways.
#include "sim/snmp/quirk.hpp"

namespace weft::snmp::effects {

using enum Column;

QuirkEffect bridge_ports_from_zero() {
  return {[](Persona& self) { self.bridge_ports = Persona::BridgePorts::FromOne; },
          [](Tables& tables, const Persona& self) {
            if (self.bridge_ports != Persona::BridgePorts::FromOne) return;
            edit_table(tables, dot1dBasePort, [](Row& row) { --row.index[0]; });
            for (Row& row : tables[dot1dBasePort]) --row.value.number;
          }};
}

QuirkEffect lldp_port_collides() {
  return {[](Persona& self) {
    self.bridge_ports = Persona::BridgePorts::NextIfIndex;
    self.lldp_ports = Persona::LldpPorts::IfIndex;
    self.port_ids = Persona::PortIds::IfIndex;
  }};
}

QuirkEffect q_bridge_holds_ifindex() {
  return {[](Persona& self) {
            if (self.bridge_ports == Persona::BridgePorts::NextIfIndex)
              self.bridge_ports = Persona::BridgePorts::Own;
          },
          [](Tables& tables, const Persona& self) {
            if (self.bridge_ports == Persona::BridgePorts::IfIndex) return;
            for (Row& row : tables[dot1qTpFdbPort]) {
              if (row.value.number != 0)
                row.value.number = self.if_index(row.value.number - self.bridge_port(0));
            }
          }};
}

QuirkEffect no_bridge_port_table() {
  return {[](Persona& self) { self.bridge_ports = Persona::BridgePorts::IfIndex; },
          [](Tables& tables, const Persona&) { tables.clear_table(dot1dBasePort); }};
}

QuirkEffect lldp_port_unrelated() {
  return {[](Persona& self) { self.lldp_ports = Persona::LldpPorts::OtherIfIndex; }};
}

QuirkEffect lldp_port_is_bridge_port() {
  return {[](Persona& self) { self.lldp_ports = Persona::LldpPorts::BridgePort; },
          [](Tables& tables, const Persona&) { tables.clear_table(lldpLocPortId); }};
}

QuirkEffect lldp_port_is_ifindex() {
  return {[](Persona& self) {
            self.lldp_ports = Persona::LldpPorts::IfIndex;
            self.first_if_index = 2097156;
            self.if_index_step = 128;
          },
          [](Tables& tables, const Persona&) { tables.clear_table(lldpLocPortId); }};
}

QuirkEffect repeated_descriptions() {
  return {[](Persona& self) {
    self.descriptions = Persona::Descriptions::AllAlike;
    self.port_ids = Persona::PortIds::Mac;
  }};
}

}  // namespace weft::snmp::effects
