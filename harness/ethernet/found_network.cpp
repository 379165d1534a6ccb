#include "harness/ethernet/found_network.hpp"

#include <algorithm>

#include "support/disjoint_sets.hpp"
#include "support/log.hpp"
#include "support/whole_number.hpp"

namespace weft::eth {
namespace {

/// Gives each value to one device, and another to those that ask later or have none.
template <class Address>
class AddressPool {
 public:
  explicit AddressPool(Address first_spare) : spare_(raw(first_spare)) {}

  void reserve(Address address, std::size_t node) { owners_.emplace(address, node); }
  Address take(Address wanted, std::size_t node) {
    if (wanted != Address{} && owners_.emplace(wanted, node).first->second == node) return wanted;
    while (!owners_.emplace(Address{spare_}, node).second) ++spare_;
    return Address{spare_};
  }

 private:
  std::underlying_type_t<Address> spare_;
  std::unordered_map<Address, std::size_t> owners_;
};

/// "name", then "name #2" and so on.
class UniqueNames {
 public:
  std::string take(const std::string& wanted) {
    std::string name = wanted;
    while (!uses_.emplace(name, 1).second) name = fmt::format("{} #{}", wanted, ++uses_[wanted]);
    return name;
  }

 private:
  std::unordered_map<std::string, unsigned> uses_;
};

class NetworkBuilder {
 public:
  NetworkBuilder(const Topology& topology, const KnownPorts& ports)
      : topology_(topology), ports_(ports), port_names_(topology.nodes.size()) {
    result_.device_of.resize(topology.nodes.size());
    for (std::size_t node = 0; node < topology.nodes.size(); ++node) {
      macs_.reserve(topology.nodes[node].mac, node);
      for (const Ipv4Address ip : topology.nodes[node].addresses) ips_.reserve(ip, node);
    }
    add_devices();
    for (const Link& link : topology.links) {
      if (link.segment) continue;
      const EthernetLink cable = network().links.emplace_back(EthernetLink{plug(link.a), plug(link.b)});
      note_vlans(link, cable.a);
      cables_.push_back(&link);
    }
    std::vector<std::vector<const Link*>> links_by_segment(topology.segments.size());
    for (const Link& link : topology.links) {
      if (link.segment) links_by_segment[*link.segment].push_back(&link);
    }
    for (std::size_t i = 0; i < topology.segments.size(); ++i)
      add_segment(topology.segments[i], links_by_segment[i]);
    add_mlag_pairs();
    add_aggregates();
    for (std::size_t node = 0; node < topology.nodes.size(); ++node) complete(node);
  }

  FoundNetwork finish() && { return std::move(result_); }

 private:
  EthernetNetwork& network() { return result_.network; }
  EthernetPort& port(EthernetPortRef at) { return network().devices[at.device].ports[at.port]; }
  MacAddress take_mac(MacAddress mac, std::size_t node) {
    return macs_.take(is_station_mac(mac) ? mac : no_mac, node);
  }

  /// An unmanaged switch drops LLDP, so a device behind one needs an agent to show its name. A host with
  /// several links needs one to show that their addresses are all its own.
  void add_devices() {
    std::vector<bool> linked(topology_.nodes.size()), needs_agent(linked), has_named_port(linked);
    for (const Link& link : topology_.links) {
      for (const End* end : {&link.a, &link.b}) {
        if (link.segment || (linked[end->node] && topology_.nodes[end->node].is_station()))
          needs_agent[end->node] = true;
        linked[end->node] = true;
        if (end->port != no_port_name) has_named_port[end->node] = true;
      }
    }
    for (std::size_t id = 0; id < topology_.nodes.size(); ++id) {
      const Node& node = topology_.nodes[id];
      if (!linked[id] && node.sources.empty()) continue;
      const bool speaks = node.name != station_name(node.mac) || has_named_port[id] || !node.is_station();
      result_.device_of[id] =
          network().devices.add({.kind = node.is_switch   ? EthernetDeviceKind::ManagedSwitch
                                         : node.is_router ? EthernetDeviceKind::Router
                                                          : EthernetDeviceKind::Host,
                                 .name = device_names_.take(node.name.empty() ? "unnamed" : node.name),
                                 .has_agent = !node.sources.empty() || (needs_agent[id] && speaks),
                                 .runs_lldp = speaks});
    }
  }

  EthernetPortRef plug(const End& end) {
    const EthernetDeviceId id = *result_.device_of[end.node];
    std::vector<EthernetPort>& ports = network().devices[id].ports;
    const KnownPort* known = port_of(ports_, end);
    const bool unnamed = end.port == no_port_name || end.port.empty();
    const bool mac_is_taken = std::ranges::count(ports, end.mac, &EthernetPort::mac) > 0;  // as in a bond
    ports.push_back({.name = port_names_[end.node].take(unnamed ? "eth0" : end.port),
                     .mac = take_mac(mac_is_taken ? no_mac : end.mac, end.node),
                     .megabits = known != nullptr ? known->megabits : 0});
    if (known != nullptr && known->routed_ip != no_ip && topology_.nodes[end.node].is_switch) {
      ports.back().mode = PortMode::Routed;
      ports.back().ip = ips_.take(known->routed_ip, end.node);
    }
    return {id, static_cast<std::uint32_t>(ports.size() - 1)};
  }

  void note_vlans(const Link& link, EthernetPortRef at) {
    if (link.vlans.empty() || !network().devices[at.device].bridges(port(at)) || link.vlans[0] == 0 ||
        link.vlans[0] > max_vlan || topology_.joins_switches(link))
      return;
    port(at).untagged_vlan = VlanId{link.vlans[0]};
    vlans_.insert(VlanId{link.vlans[0]});
    edge_ports_.insert(at);
  }

  /// The network needs the peer link too.
  void add_mlag_pairs() {
    for (std::size_t i = 0; i < cables_.size(); ++i) {
      const Node &a = topology_.nodes[cables_[i]->a.node], &b = topology_.nodes[cables_[i]->b.node];
      if (!a.is_switch || !b.is_switch || &a == &b || a.mlag_peer != b.name || b.mlag_peer != a.name)
        continue;
      EthernetDevice& one = network().devices[network().links[i].a.device];
      EthernetDevice& other = network().devices[network().links[i].b.device];
      if (one.mlag.empty() && other.mlag.empty() && one.bridges(port(network().links[i].a)) &&
          other.bridges(port(network().links[i].b)))
        one.mlag = other.mlag = std::min(one.name, other.name);
    }
  }

  /// An aggregate whose members are not known becomes a port of that name, so no new one may have its number.
  std::uint16_t last_linked_aggregate() const {
    std::uint16_t last = 0;
    for (const Link& link : topology_.links) {
      for (const End* end : {&link.a, &link.b}) {
        const auto number = whole_number<std::uint16_t>(
            std::string_view(end->port).substr(end->port.find_last_not_of("0123456789") + 1));
        if (!port_of(ports_, *end)->physical && number < 10'000) last = std::max(last, number.value_or(0));
      }
    }
    return last;
  }

  /// Cables are bundled if they share an aggregate, or the one port that a nameless host shows.
  void add_aggregates() {
    DisjointSets sets(cables_.size());
    std::map<std::tuple<std::size_t, std::string_view, MacAddress>, std::uint32_t> first_cable;
    for (std::uint32_t i = 0; i < cables_.size(); ++i) {
      for (const End* end : {&cables_[i]->a, &cables_[i]->b}) {
        const std::string& aggregate = port_of(ports_, *end)->aggregate;
        if (!aggregate.empty()) {
          sets.join(i, first_cable.try_emplace({end->node, aggregate, no_mac}, i).first->second);
        } else if (topology_.nodes[end->node].is_station()) {
          sets.join(i, first_cable.try_emplace({end->node, end->port, end->mac}, i).first->second);
        }
      }
    }
    std::map<std::uint32_t, std::vector<EthernetLink>> bundles;
    for (std::uint32_t i = 0; i < cables_.size(); ++i) bundles[sets.find(i)].push_back(network().links[i]);
    const auto peers = mlag_peers(network());
    const std::uint16_t taken = last_linked_aggregate();
    std::map<EthernetDeviceId, std::uint16_t> counts;  // by the first switch of an MLAG pair
    const auto side = [&](EthernetPortRef at) {
      return std::min(at.device, peers[at.device].value_or(at.device));
    };
    const auto ends_of = [&](const EthernetLink& cable) {  // only switched ports are bundled across a pair
      std::set<std::pair<EthernetDeviceId, PortMode>> ends;
      for (const EthernetPortRef end : {cable.a, cable.b})
        ends.emplace(port(end).mode == PortMode::Switched ? side(end) : end.device, port(end).mode);
      return ends;
    };
    for (const auto& entry : bundles) {
      const std::vector<EthernetLink>& cables = entry.second;
      const auto fits = [&](const EthernetLink& cable) {
        return cable.a.device != cable.b.device && ends_of(cable) == ends_of(cables[0]);
      };
      if (cables.size() < 2 || !std::ranges::all_of(cables, fits)) continue;
      const std::set sides{side(cables[0].a), side(cables[0].b)};
      for (const EthernetDeviceId id : sides) ++counts.try_emplace(id, taken).first->second;
      const bool is_peer_link = sides.size() == 1;  // on which the two must not pass for one aggregate
      const std::uint16_t second = is_peer_link ? ++counts[*sides.begin()] : 0;
      for (const EthernetLink& cable : cables) {
        for (const EthernetPortRef end : {cable.a, cable.b})
          port(end).aggregate = counts[side(end)] - (second != 0 && end.device == side(end) ? 1 : 0);
      }
    }
  }

  EthernetPortRef plug_hidden(EthernetDeviceId id) {
    std::vector<EthernetPort>& ports = network().devices[id].ports;
    ports.push_back({.name = std::to_string(ports.size() + 1), .megabits = 0});
    return {id, static_cast<std::uint32_t>(ports.size() - 1)};
  }

  /// A segment too large for one switch gets a chain of them.
  void add_segment(const Segment& segment, const std::vector<const Link*>& links) {
    const auto add_hidden = [&] {
      return network().devices.add({.kind = EthernetDeviceKind::UnmanagedSwitch,
                                    .name = device_names_.take("behind " + to_string(segment.members[0]))});
    };
    const auto is_switch = [&](const End& end) { return topology_.nodes[end.node].is_switch; };
    const bool at_edge = std::ranges::count_if(segment.members, is_switch) == 1;
    EthernetDeviceId hidden = add_hidden();
    for (const End& member : segment.members) {
      if (network().devices[hidden].ports.size() + 1 == max_ethernet_ports) {
        const EthernetDeviceId full = std::exchange(hidden, add_hidden());
        network().links.push_back({plug_hidden(full), plug_hidden(hidden)});
      }
      network().links.push_back({plug(member), plug_hidden(hidden)});
      if (at_edge && !links.empty()) note_vlans(*links[0], network().links.back().a);
    }
  }

  void complete(std::size_t id) {
    if (!result_.device_of[id]) return;
    const Node& node = topology_.nodes[id];
    EthernetDevice& device = network().devices[*result_.device_of[id]];
    if (device.ports.empty()) plug({node.name, std::string(no_port_name), node.mac, id});
    const Ipv4Address own = node.addresses.empty() ? no_ip : node.addresses[0];
    const Ipv4Address ip = device.has_agent || own != no_ip ? ips_.take(own, id) : no_ip;
    if (device.is_host()) {
      device.ports[0].ip = ip;
      const bool linked_alone = std::ranges::count(device.ports, node.bmc, &EthernetPort::mac) > 0;
      if (node.bmc != no_mac && !linked_alone) device.bmc = Bmc{take_mac(node.bmc, id)};
      return;
    }
    device.management_ip = ip;
    if (device.is_router()) return;
    device.bridge_mac = take_mac(node.mac, id);
    for (std::uint32_t at = 0; at < device.ports.size(); ++at) {
      if (edge_ports_.contains({*result_.device_of[id], at}) || !device.bridges(device.ports[at])) continue;
      device.ports[at].tagged_vlans.assign(vlans_.upper_bound(default_vlan), vlans_.end());
    }
  }

  const Topology& topology_;
  const KnownPorts& ports_;
  FoundNetwork result_;
  AddressPool<MacAddress> macs_{MacAddress{0x1257'6500'0001}};  // local, and unlike any that agents derive
  AddressPool<Ipv4Address> ips_{Ipv4Address{0xc612'0001}};      // 198.18.0.0/15 is set aside for tests
  UniqueNames device_names_;
  std::vector<UniqueNames> port_names_;
  std::set<VlanId> vlans_;
  std::set<EthernetPortRef> edge_ports_;
  std::vector<const Link*> cables_;  // the links outside segments, which are the network's first
};

}  // namespace

FoundNetwork network_of(const Topology& topology, const KnownPorts& ports) {
  return NetworkBuilder(topology, ports).finish();
}

Fabric fabric_of(const Topology& topology, const KnownPorts& ports, const std::string& name) {
  FoundNetwork found = network_of(topology, ports);
  std::size_t renamed = 0;
  for (std::size_t node = 0; node < topology.nodes.size(); ++node) {
    const auto id = found.device_of[node];
    renamed += id && found.network.devices[*id].name != topology.nodes[node].name ? 1 : 0;
  }
  if (renamed > 0)
    warn(fmt::format("names in a fabric are unique, so {} devices got a number, as in 'name #2'", renamed));
  FabricDraft draft{.name = name, .ethernet = std::move(found.network)};
  for (EthernetDevice& device : draft.ethernet.devices) {
    for (EthernetPort& port : device.ports) {
      if (port.megabits == 0) port.megabits = EthernetPort().megabits;
    }
  }
  return Fabric(std::move(draft));
}

}  // namespace weft::eth
