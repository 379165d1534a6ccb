#include "sim/snmp/learning.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "sim/snmp/draw.hpp"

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
};

class Traffic {
 public:
  Traffic(const EthernetNetwork& network, const SpanningTree& tree)
      : network_(network),
        tree_(tree),
        learned_(network.devices.size()),
        exit_(network.devices.size()),
        entry_(tree.forwarders.size()) {
    std::map<EthernetDeviceId, EthernetDeviceId> gateway_by_root;
    for (const EthernetDeviceId id : network.devices.ids()) {
      if (!network.devices[id].is_managed_switch()) continue;
      const EthernetDeviceId root = tree.bridges[id].root;
      EthernetDeviceId& gateway = gateway_by_root.emplace(root, root).first->second;
      if (network.devices[id].gateway && !network.devices[gateway].gateway) gateway = id;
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

  IdVector<EthernetDeviceId, Learned> finish() && { return std::move(learned_); }

 private:
  /// Points every switch and segment of the gateway's tree towards it, and lets it broadcast in each VLAN.
  void serve_from(EthernetDeviceId gateway) {
    const EthernetDevice& device = network_.devices[gateway];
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
    for (const VlanId vlan : vlans_of(device))
      send({device.bridge_mac, no_ip, {.inside = gateway, .vlan = vlan}}, true);
  }

  void receive(const Station& station, const Frame& frame, EthernetPortRef at, std::vector<Frame>& frames) {
    const EthernetPort& port = network_.port(at);
    const VlanId vlan = frame.vlan.value_or(port.untagged_vlan);
    if (frame.came_by == at || !carries(port, vlan)) return;
    learned_[at.device].addresses.push_back({vlan, station.mac, at.port});
    if (!exit_[at.device] && station.ip != no_ip)
      learned_[at.device].arp.push_back({station.ip, station.mac});
    frames.push_back({.inside = at.device, .vlan = vlan, .came_by = at});
  }

  void transmit(const Frame& frame, EthernetPortRef at, std::vector<Frame>& frames) const {
    const EthernetPort& port = network_.port(at);
    const TreePort& state = tree_.port(at);
    if (frame.came_by == at || !state.forwarding || state.lead != at.port || !carries(port, *frame.vlan))
      return;
    frames.push_back({.segment = state.segment,
                      .vlan = frame.vlan == port.untagged_vlan ? std::nullopt : frame.vlan,
                      .came_by = at});
  }

  const EthernetNetwork& network_;
  const SpanningTree& tree_;
  IdVector<EthernetDeviceId, Learned> learned_;
  IdVector<EthernetDeviceId, std::optional<std::uint32_t>> exit_;   // a switch's port towards the gateway
  IdVector<eth::SegmentId, std::optional<EthernetPortRef>> entry_;  // a segment's port towards it
};

std::vector<Station> stations_of(const EthernetNetwork& network, const eth::EthernetSegments& segments) {
  std::vector<Station> stations;
  for (const EthernetDeviceId id : network.devices.ids()) {
    const EthernetDevice& device = network.devices[id];
    if (device.is_managed_switch()) {
      stations.push_back(
          {device.bridge_mac, device.management_ip, {.inside = id, .vlan = device.management_vlan}});
    }
    for (std::uint32_t port = 0; device.is_host() && port < device.ports.size(); ++port) {
      stations.push_back(
          {device.ports[port].mac, device.ports[port].ip, {.segment = segments.of({id, port})}});
    }
    if (device.bmc) {
      stations.push_back(
          {device.bmc->mac, device.bmc->ip, {.segment = segments.of({id, 0}), .vlan = device.bmc->tag}});
    }
  }
  return stations;
}

}  // namespace

bool carries(const EthernetPort& port, VlanId vlan) {
  return vlan == port.untagged_vlan || std::ranges::find(port.tagged_vlans, vlan) != port.tagged_vlans.end();
}

std::vector<VlanId> vlans_of(const EthernetDevice& device) {
  std::set<VlanId> vlans{device.management_vlan};
  for (const EthernetPort& port : device.ports) {
    vlans.insert(port.untagged_vlan);
    vlans.insert(port.tagged_vlans.begin(), port.tagged_vlans.end());
  }
  return {vlans.begin(), vlans.end()};
}

IdVector<EthernetDeviceId, Learned> learn(const EthernetNetwork& network,
                                          const eth::EthernetSegments& segments, const SpanningTree& tree,
                                          unsigned broadcasters, std::uint64_t seed) {
  std::vector<Station> stations = stations_of(network, segments);
  const Draw draw = Draw(seed)("broadcast");
  std::ranges::stable_sort(stations, {},
                           [&](const Station& station) { return draw(raw(station.mac)).bits(); });
  Traffic traffic(network, tree);
  for (std::size_t i = 0; i < stations.size(); ++i) traffic.send(stations[i], i < broadcasters);
  return std::move(traffic).finish();
}

}  // namespace weft::snmp
