#include "sim/snmp/learning.hpp"

#include <algorithm>
#include <map>

#include "sim/snmp/draw.hpp"
#include "sim/snmp/world.hpp"

namespace weft::snmp {
namespace {

/// A frame inside a switch, or on a segment, where `vlan` is its tag.
struct Frame {
  std::optional<EthernetDeviceId> inside;
  eth::SegmentId segment{};
  std::optional<VlanId> vlan;
  std::optional<EthernetPortRef> came_by;
};

struct Station {
  MacAddress mac;
  Ipv4Address ip;
  Frame start;
  bool routes = false;
};

/// The frames that follow one tree.
class Traffic {
 public:
  Traffic(const World& world, const SpanningTree& tree, IdVector<EthernetDeviceId, Learned>& learned)
      : cabled_(world.network),
        network_(world.bridging.network()),
        tree_(tree),
        learned_(learned),
        exit_(network_.devices.size()),
        entry_(tree.forwarders.size()) {
    std::map<EthernetDeviceId, EthernetDeviceId> gateway_by_root;
    for (const EthernetDeviceId id : network_.devices.ids()) {
      if (!network_.devices[id].is_managed_switch()) continue;
      const EthernetDeviceId root = tree.bridges[id].root;
      EthernetDeviceId& gateway = gateway_by_root.emplace(root, root).first->second;
      if (network_.devices[id].gateway && !network_.devices[gateway].gateway) gateway = id;
    }
    for (const auto& entry : gateway_by_root) serve_from(entry.second);
  }

  /// Sends a frame from the station to the gateway, or broadcasts it.
  void send(const Station& station, bool broadcast) {
    for (std::vector<Frame> frames{station.start}; !frames.empty();) {
      const Frame frame = frames.back();
      frames.pop_back();
      if (!frame.inside && broadcast) {
        for (const EthernetPortRef port : tree_.forwarders[frame.segment])
          receive(station, frame, port, frames);
      } else if (!frame.inside) {
        if (entry_[frame.segment]) receive(station, frame, *entry_[frame.segment], frames);
      } else if (broadcast) {
        const std::uint32_t ports = tree_.bridges[*frame.inside].ports.size();
        for (std::uint32_t port = 0; port < ports; ++port) transmit(frame, {*frame.inside, port}, frames);
      } else if (exit_[*frame.inside]) {
        transmit(frame, {*frame.inside, *exit_[*frame.inside]}, frames);
      }
    }
  }

 private:
  /// Points every switch and segment of the gateway's tree towards it, and lets it broadcast in each VLAN.
  void serve_from(EthernetDeviceId gateway) {
    const EthernetDevice& device = cabled_.devices[gateway];
    for (std::vector<EthernetDeviceId> reached{gateway}; !reached.empty();) {
      const EthernetDeviceId id = reached.back();
      reached.pop_back();
      for (std::uint32_t number = 0; number < tree_.bridges[id].ports.size(); ++number) {
        const TreePort& port = tree_.bridges[id].ports[number];
        if (!port.forwarding || port.lead != number || entry_[port.segment]) continue;
        entry_[port.segment] = {id, number};
        for (const EthernetPortRef other : tree_.forwarders[port.segment]) {
          if (other.device == id) continue;
          exit_[other.device] = other.port;
          reached.push_back(other.device);
          if (device.management_ip != no_ip)
            learned_[other.device].arp.push_back({device.management_ip, device.bridge_mac});
        }
      }
    }
    for (const VlanId vlan : vlans_of(network_.devices[gateway]))
      send({device.bridge_mac, no_ip, {.inside = gateway, .vlan = vlan}}, true);
  }

  void receive(const Station& station, const Frame& frame, EthernetPortRef at, std::vector<Frame>& frames) {
    const EthernetPort& port = network_.port(at);
    const VlanId vlan = frame.vlan.value_or(port.untagged_vlan);
    if (frame.came_by == at || !carries(port, vlan) || tree_.vlan.value_or(vlan) != vlan) return;
    learned_[at.device].addresses.push_back({vlan, station.mac, at.port});
    if (!exit_[at.device] && station.ip != no_ip)
      learned_[at.device].arp.push_back({station.ip, station.mac});
    frames.push_back({.inside = at.device, .vlan = vlan, .came_by = at});
  }

  void transmit(const Frame& frame, EthernetPortRef at, std::vector<Frame>& frames) const {
    const EthernetPort& port = network_.port(at);
    const TreePort& state = tree_.port(at);
    if (frame.came_by == at || !state.forwarding || state.lead != at.port || !carries(port, *frame.vlan) ||
        (tree_.vlan && tree_.vlan != frame.vlan))
      return;
    frames.push_back({.segment = state.segment,
                      .vlan = frame.vlan == port.untagged_vlan ? std::nullopt : frame.vlan,
                      .came_by = at});
  }

  const EthernetNetwork& cabled_;
  const EthernetNetwork& network_;
  const SpanningTree& tree_;
  IdVector<EthernetDeviceId, Learned>& learned_;
  IdVector<EthernetDeviceId, std::optional<std::uint32_t>> exit_;   // a switch's port towards the gateway
  IdVector<eth::SegmentId, std::optional<EthernetPortRef>> entry_;  // a segment's port towards it
};

/// Where the frames of a port outside any bridge enter the network. A bond sends by the cable that stands for
/// the aggregate that it faces or, facing plain ports, by its first.
eth::SegmentId first_segment(const World& world, EthernetPortRef at) {
  const auto segment_of = [&](std::uint32_t port) {
    return world.bridging.segments().of(world.bridging.bridge_port({at.device, port}));
  };
  const Slot slot = world.persona(at.device).bridged_slot(at.port);
  const std::vector<Slot> members =
      slot == at.port ? std::vector<Slot>() : world.cabled_members(at.device, slot);
  if (members.empty()) return segment_of(at.port);
  if (!world.runs_lacp({at.device, members.front()})) return segment_of(members.front());
  return segment_of(*std::ranges::min_element(members, {}, segment_of));
}

std::vector<Station> stations_of(const World& world) {
  std::vector<Station> stations;
  for (const EthernetDeviceId id : world.network.devices.ids()) {
    const EthernetDevice& device = world.network.devices[id];
    const Persona& self = world.persona(id);
    if (device.is_managed_switch()) {
      stations.push_back({device.bridge_mac,
                          device.management_ip,
                          {.inside = world.bridging.bridge(id), .vlan = device.management_vlan}});
    }
    for (std::uint32_t port = 0; port < device.ports.size(); ++port) {
      const bool sends = !device.is_switch() || device.ports[port].mode == PortMode::Routed;
      if (!sends || self.first_member(self.bridged_slot(port)) != port) continue;
      stations.push_back({self.mac(port),
                          device.ports[port].ip,
                          {.segment = first_segment(world, {id, port})},
                          !device.is_host()});
    }
    if (device.bmc) {
      stations.push_back({device.bmc->mac,
                          device.bmc->ip,
                          {.segment = first_segment(world, {id, 0}), .vlan = device.bmc->tag}});
    }
  }
  return stations;
}

/// A neighbouring switch sends LLDP frames from its port's own address.
void learn_announcer(const World& world, EthernetPortRef near, EthernetPortRef far,
                     IdVector<EthernetDeviceId, Learned>& learned) {
  const auto bridges = [&](EthernetPortRef at) {
    return world.network.devices[at.device].bridges(world.network.port(at));
  };
  if (!bridges(near) || !bridges(far) || !world.persona(far.device).sends_lldp) return;
  const VlanId vlan = world.network.port(near).untagged_vlan;
  const SpanningTree& tree = tree_of(world.trees, vlan);
  const EthernetPortRef at = world.bridging.bridge_port(near);
  if (tree.port(at).forwarding && tree.port(world.bridging.bridge_port(far)).forwarding)
    learned[at.device].addresses.push_back({vlan, world.persona(far.device).mac(far.port), at.port});
}

}  // namespace

IdVector<EthernetDeviceId, Learned> learn(const World& world, unsigned broadcasters) {
  std::vector<Station> stations = stations_of(world);
  const Draw draw = Draw(world.seed)("broadcast");
  std::ranges::stable_sort(stations, {},
                           [&](const Station& station) { return draw(raw(station.mac)).bits(); });
  IdVector<EthernetDeviceId, Learned> learned(world.network.devices.size());
  for (const SpanningTree& tree : world.trees) {
    Traffic traffic(world, tree, learned);
    for (std::size_t i = 0; i < stations.size(); ++i)
      traffic.send(stations[i], i < broadcasters || stations[i].routes);
  }
  for (const EthernetLink& link : world.network.links) {
    learn_announcer(world, link.a, link.b, learned);
    learn_announcer(world, link.b, link.a, learned);
  }
  return learned;
}

}  // namespace weft::snmp
