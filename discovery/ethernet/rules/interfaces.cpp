// Rules for devices whose IF-MIB is missing or ambiguous, and for stacks.
#include <algorithm>

#include "discovery/ethernet/rule.hpp"

namespace weft::eth::rules {

using namespace snmp;
using enum Column;

namespace {

bool may_be_switch(const Tables& tables, const Device& device) {
  constexpr int link_layer = 2;
  return (tables.number(sysServices) & link_layer) != 0 || device.is_bridge() || device.bridge_mac != no_mac;
}

/// A port whose ID is a MAC address goes by its description, but not on a switch, where that is often free
/// text.
void name_from_local_table(const Tables& tables, Device& device) {
  const bool is_switch = may_be_switch(tables, device);
  std::map<std::string, unsigned> ids;
  std::map<std::string, unsigned> descriptions;
  for (const Row& row : tables[lldpLocPortId]) ++ids[row.value.bytes];
  for (const Row& row : tables[lldpLocPortDesc]) ++descriptions[row.value.bytes];
  for (const Row& row : tables[lldpLocPortId]) {
    if (row.index.size() != 1) continue;
    const auto [entry, fresh] = device.by_lldp_port.emplace(row.index[0], device.ports.size());
    if (fresh) device.add_port({.name = std::to_string(row.index[0])});
    Port& port = device.ports[entry->second];
    port.lldp_description = tables.text(lldpLocPortDesc, row.index);
    if (row.value.bytes.empty() || ids[row.value.bytes] > 1) continue;
    port.lldp_id = tables.lldp_id(lldpLocPortIdSubtype, lldpLocPortId, row.index);
    port.mac = port_mac(port.lldp_id);
    const std::string& description = port.lldp_description;
    const bool described = port.mac != no_mac && !is_switch && descriptions[description] == 1 &&
                           !description.empty() && description.find(' ') == std::string::npos;
    port.name = described ? description : readable(port.lldp_id.bytes);
  }
}

}  // namespace

/// Of two ports with one name, the one that is in use keeps the name.
void twin_interfaces(const Tables& tables, Device& device) {
  std::set<PortIndex> bridge_ports;
  for (const auto& entry : device.by_bridge_port) bridge_ports.insert(entry.second);
  std::map<std::pair<std::string, std::string>, std::vector<PortIndex>> namesakes;
  for (PortIndex index = 0; index < device.ports.size(); ++index) {
    const Port& port = device.ports[index];
    const std::string suffix = fmt::format(" #{}", port.if_index);
    if (port.physical && port.name.ends_with(suffix))
      namesakes[{port.name.substr(0, port.name.size() - suffix.size()), port.description}].push_back(index);
  }
  const auto use = [&](PortIndex index) {
    const Port& port = device.ports[index];
    return std::tuple(port.up, bridge_ports.contains(index),
                      tables.number(ifConnectorPresent, {port.if_index}, 1) == 1);
  };
  std::map<std::string, unsigned> uses;
  for (const auto& entry : namesakes) ++uses[entry.first.first];
  for (const auto& [names, ports] : namesakes) {
    if (ports.size() != 2 || uses[names.first] != 1 || use(ports[0]) == use(ports[1])) continue;
    const auto [idle, used] = std::ranges::minmax(ports, {}, use);
    device.ports[used].name = names.first;
    device.ports[idle].description.clear();
  }
}

/// One protocol alone numbers the ports that the bridge port table lacks, or a port would be there twice.
void ports_without_if_mib(const Tables& tables, Device& device) {
  if (device.has_if_mib) return;
  name_from_local_table(tables, device);
  const bool has_local_table = !tables[lldpLocPortId].empty();
  const bool by_lldp = has_local_table || !tables[lldpRemChassisId].empty();
  Numbering numbered;
  for (Neighbour& row : device.neighbours) {
    const bool lldp = row.protocol == Neighbour::Protocol::Lldp;
    if (row.local_port || lldp != by_lldp) continue;
    if (has_local_table) {
      row.local_port = find_port(device.by_lldp_port, row.local_number);
    } else if (row.local_number != 0) {
      const auto [entry, fresh] = numbered.emplace(row.local_number, device.ports.size());
      if (fresh) device.add_port({.name = std::to_string(row.local_number)});
      row.local_port = entry->second;
    }
  }
}

/// Beside ports that are known in another way, a bridge port could be one of those under another number.
void bare_bridge_ports(Findings& findings) {
  for (Device& device : findings.devices) {
    if (device.has_if_mib || !std::ranges::all_of(device.ports, &Port::unnamed)) continue;
    for (Port& port : device.ports) port.unnamed = false;
  }
}

void stacks(const Tables& tables, Device& device) {
  const auto is_chassis = [](const Row& row) { return row.value.number == entity_class::chassis; };
  const auto is_stack = [](const Row& row) { return row.value.number == entity_class::stack; };
  if (std::ranges::any_of(tables[entPhysicalClass], is_stack))
    device.units = std::max<unsigned>(1, std::ranges::count_if(tables[entPhysicalClass], is_chassis));
}

}  // namespace weft::eth::rules
