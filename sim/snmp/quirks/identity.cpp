// Odd ways to name a device or a port.
#include "sim/snmp/quirk.hpp"

namespace weft::snmp::effects {

using enum Column;

namespace {

/// Edits the LLDP IDs that are MAC addresses or, if not `mac`, those that are text.
void edit_ids(Tables& tables, bool mac, const std::function<void(std::string&)>& edit) {
  for (const LldpIdColumn& column : lldp_id_columns()) {
    for (Row& row : tables[column.id]) {
      const bool is_mac = tables.number(column.subtype, row.index) == column.mac_subtype;
      if (mac ? is_mac : !is_mac && is_printable(row.value.bytes)) edit(row.value.bytes);
    }
  }
}

void edit_names(Tables& tables, const std::function<void(std::string&)>& edit) {
  edit_ids(tables, false, edit);
  tables.edit_bytes({lldpLocSysName, lldpLocPortDesc, lldpRemSysName, lldpRemPortDesc}, edit);
}

}  // namespace

void chassis_is_address(Persona& self) {
  if (self.address != no_ip) self.chassis = {chassis_subtype::network_address, '\1' + bytes_of(self.address)};
}
void chassis_is_address(Tables& tables, const Persona&) { tables.clear_table(lldpLocChassisId); }

void chassis_is_name(Persona& self) { self.chassis = {chassis_subtype::local, self.device->name}; }
void chassis_is_name(Tables& tables, const Persona&) { tables.clear_table(lldpLocChassisId); }

void chassis_differs(Persona& self) {
  self.chassis = {chassis_subtype::mac, bytes_of(separate_chassis_mac(self.device->mac()))};
}

void chassis_is_port_name(Persona& self) { self.chassis_ids = Persona::ChassisIds::PortName; }

void chassis_is_enclosure(Persona& self) { self.chassis = {chassis_subtype::component, "enclosure 1"}; }

void chassis_of_stack_unit(Persona& self) { self.chassis_ids = Persona::ChassisIds::OfUnit; }

void reused_address(Persona& self) { self.reuses_address = true; }

void one_mac(Persona& self) {
  self.one_mac = true;
  self.port_ids = Persona::PortIds::Mac;
}

void zero_mac(Tables& tables, const Persona& self) {
  tables[dot1dBaseBridgeAddress] = {{{0}, octets(bytes_of(no_mac))}};
  tables.add(dot1dTpFdbAddress, Oid(6), octets(bytes_of(no_mac)));
  tables.add(dot1dTpFdbPort, Oid(6), integer(self.bridge_port(self.bridged_slot(0))));
  tables.add(dot1dTpFdbStatus, Oid(6), integer(fdb_status::learned));
}

void placeholder_name(Persona& self) { self.announced_name = "Not Advertised"; }

void useless_addresses(Persona& self) { self.announced_addresses = {no_ip, Ipv4Address{0x7f000001}}; }

void second_address(Persona& self) { self.wants_second_address = true; }

void numeric_port_ids(Persona& self) {
  self.port_ids = Persona::PortIds::IfIndex;
  self.lldp_ports = Persona::LldpPorts::IfIndex;
  self.descriptions = Persona::Descriptions::None;
}
void numeric_port_ids(Tables& tables, const Persona&) { tables.clear_table(lldpLocPortId); }

void free_text_descriptions(Persona& self) { self.descriptions = Persona::Descriptions::OtherPortsName; }

void long_port_names(Persona& self) {
  self.port_ids = Persona::PortIds::LongName;
  self.descriptions = Persona::Descriptions::None;
}

void port_ids_with_path(Persona& self) {
  self.port_ids = Persona::PortIds::Path;
  self.lldp_ports = Persona::LldpPorts::IfIndex;
  self.descriptions = Persona::Descriptions::None;
}
void port_ids_with_path(Tables& tables, const Persona&) { tables.clear_table(lldpLocPortId); }

void text_macs(Tables& tables, const Persona&) {
  const auto spell = [](std::string& bytes) {
    if (bytes.size() == 6) bytes = to_string(MacAddress{from_big_endian(bytes)});
  };
  edit_ids(tables, true, spell);
  tables.edit_bytes({ifPhysAddress, dot1dBaseBridgeAddress, ipNetToMediaPhysAddress}, spell);
}

void trailing_nul(Tables& tables, const Persona&) {
  const auto add_nul = [](std::string& text) { text.push_back('\0'); };
  edit_names(tables, add_nul);
  tables.edit_bytes({sysName, ifName, ifDescr}, add_nul);
}

void quoted_text(Tables& tables, const Persona&) {
  edit_names(tables, [](std::string& text) { text = "\u201c" + text + "\u201d"; });
}

}  // namespace weft::snmp::effects
