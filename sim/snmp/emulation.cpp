#include "sim/snmp/emulation.hpp"

#include <algorithm>
#include <set>

#include "sim/snmp/quirk.hpp"
#include "sim/snmp/world.hpp"

namespace weft::snmp {
namespace {

constexpr std::uint32_t first_spare_address = 0x7fc80001;  // 127.200.0.1

void apply(const DeviceSetting& setting, Persona& persona) {
  persona.aged = setting.aged.value_or(0);
  persona.misbehaviour.loss = setting.loss.value_or(0);
  persona.misbehaviour.delay_ms = setting.delay_ms.value_or(0);
  for (const Quirk& quirk : quirks()) {
    if (std::find(setting.quirks.begin(), setting.quirks.end(), quirk.name) == setting.quirks.end()) continue;
    persona.quirks.push_back(&quirk);
    if (quirk.edit_persona != nullptr) quirk.edit_persona(persona);
  }
}

IdVector<EthernetDeviceId, Persona> make_personas(const EthernetNetwork& network,
                                                  const EmulationSettings& settings,
                                                  std::map<Ipv4Address, Ipv4Address>& moved) {
  const std::vector<DeviceSetting> own = spelled_out(network, settings).devices;
  auto next = own.begin();
  // 127.0.0.0, 127.0.0.1 and 127.255.255.255 are never given out.
  std::set<Ipv4Address> taken{Ipv4Address{0x7f000000}, Ipv4Address{0x7f000001}, Ipv4Address{0x7fffffff}};
  std::uint32_t next_spare = first_spare_address;
  const auto take = [&](Ipv4Address wanted) {
    while (!taken.insert(wanted).second) wanted = Ipv4Address{next_spare++};
    return wanted;
  };
  IdVector<EthernetDeviceId, Persona> personas;
  personas.reserve(network.devices.size());
  for (const EthernetDevice& device : network.devices) {
    Persona& persona = personas.emplace_back(device, settings.seed);
    if (device.address() != no_ip) persona.address = take(into_loopback(device.address()));
    if (persona.address != no_ip && persona.address != into_loopback(device.address())) {
      moved.emplace(device.address(), persona.address);
    }
    if (next != own.end() && next->match == device.name) apply(*next++, persona);
  }
  // A reused address is that of the last switch before the device, going round.
  Ipv4Address last_switch = no_ip;
  for (const Persona& persona : personas) {
    if (persona.device->is_managed_switch()) last_switch = persona.address;
  }
  for (Persona& persona : personas) {
    if (persona.wants_second_address) persona.second_address = take(Ipv4Address{first_spare_address});
    if (persona.reuses_address && last_switch != persona.address) persona.reused_address = last_switch;
    if (persona.device->is_managed_switch()) last_switch = persona.address;
  }
  return personas;
}

Tables tables_of(const World& world, EthernetDeviceId id, std::optional<VlanId> only) {
  const Persona& self = world.persona(id);
  Tables tables;
  add_interface_tables(world, id, tables);
  add_neighbour_tables(world, id, tables);
  if (self.device->is_managed_switch()) add_bridge_tables(world, id, only, tables);
  for (const Quirk* quirk : self.quirks) {
    if (quirk->edit_tables == nullptr) continue;
    tables.sort();
    quirk->edit_tables(tables, self);
  }
  return tables;
}

Walk walk_of(const World& world, EthernetDeviceId id) {
  const Persona& self = world.persona(id);
  if (!self.per_vlan_contexts) return {self.device->name, tables_of(world, id, std::nullopt).to_mib()};
  Walk walk{self.device->name, tables_of(world, id, default_vlan).to_mib()};
  const Oid bridge_mib{1, 3, 6, 1, 2, 1, 17};
  for (const VlanId vlan : vlans_of(*self.device)) {
    Tables tables = tables_of(world, id, vlan);
    for (const ColumnInfo& column : columns()) {
      if (!starts_with(column.oid, bridge_mib)) tables[column.id].clear();
    }
    walk.contexts[std::to_string(raw(vlan))] = tables.to_mib();
  }
  return walk;
}

}  // namespace

World::World(EthernetNetwork source, const EmulationSettings& settings)
    : network(std::move(source)),
      seed(settings.seed),
      personas(make_personas(network, settings, moved)),
      segments(network),
      lldp_segments(network, [this](EthernetDeviceId id) { return personas[id].relays_announcements; }),
      bridging(network),
      trees(spanning_trees(bridging.network(), bridging.segments())),
      learned(learn(*this, settings.broadcasters)) {}

std::vector<Slot> World::cabled_members(EthernetDeviceId id, Slot aggregate) const {
  std::vector<Slot> members;
  for (Slot port = 0; port < network.devices[id].ports.size(); ++port) {
    if (personas[id].bridged_slot(port) == aggregate && segments.peer({id, port})) members.push_back(port);
  }
  return members;
}

Ipv4Address World::served(Ipv4Address ip) const {
  const auto found = moved.find(ip);
  return found != moved.end() ? found->second : into_loopback(ip);
}

std::vector<Agent> emulate(const EthernetNetwork& network, const EmulationSettings& settings) {
  const auto world = std::make_shared<const World>(network, settings);
  std::vector<Agent> agents;
  for (const EthernetDeviceId id : network.devices.ids()) {
    const Persona& persona = world->persona(id);
    for (const Ipv4Address address : {persona.address, persona.second_address}) {
      if (!persona.has_agent || address == no_ip) continue;
      agents.push_back({persona.device->name, address, persona.misbehaviour,
                        [world, id] { return std::make_shared<const Walk>(walk_of(*world, id)); }});
    }
  }
  return agents;
}

}  // namespace weft::snmp
