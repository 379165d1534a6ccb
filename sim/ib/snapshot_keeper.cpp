#include "sim/ib/snapshot_keeper.hpp"

#include <algorithm>

#include "sim/ib/forwarding.hpp"
#include "sim/ib/node_agent.hpp"

namespace weft::ib {
namespace {

/// Copying this many ports takes about as long as one packet through the socket. Waiting for that share of
/// packets keeps the copies from ever costing more than the packets did.
constexpr std::size_t ports_copied_for_a_packet = 64;

std::uint32_t ports_with_port0(const Subnet& subnet) {
  std::uint32_t count = 0;
  for (const Device& device : subnet.devices()) count += device.ports.size();
  return count;
}

bool has_m_key(const Port& port) { return get(port.info, port_info::m_key) != 0; }

}  // namespace

SnapshotKeeper::SnapshotKeeper(Emulator& emulator)
    : emulator_(emulator),
      snapshot_(emulator.subnet().devices().size(), ports_with_port0(emulator.subnet())) {}

void SnapshotKeeper::withdraw() {
  gets_since_change_ = 0;
  if (descriptor() >= 0) snapshot_.set_published(false);
}

void SnapshotKeeper::note(ConstBytes mad) {
  if (descriptor() < 0 || mad.size() < mad_header_bytes) return;
  if (class_of(mad) == MadClass::Performance) count_answered_packets();
  if (method_of(mad) != Method::Get && method_of(mad) != Method::GetTable) withdraw();
  if (is_directed_get(mad)) ++gets_since_change_;
}

void SnapshotKeeper::refresh() {
  if (gets_since_change_ <= snapshot_.ports().size() / ports_copied_for_a_packet ||
      snapshot_.is_published() || emulator_.scheduler().next_due() ||
      emulator_.driver().network().has_packet_faults())
    return;
  copy_subnet();
  snapshot_.set_published(true);
}

void SnapshotKeeper::copy_subnet() {
  Subnet& subnet = emulator_.subnet();
  std::uint32_t next_port = 0;
  for (const NodeId id : subnet.devices().ids()) {
    const Device& device = subnet.device(id);
    const auto read = [&](Attribute attribute, PortNumber port = management_port) {
      return read_attribute(subnet, {id, port}, attribute, raw(port)).value();
    };
    const bool plain = !device.silent && std::ranges::none_of(device.ports, has_m_key);
    snapshot_.nodes()[raw(id)] = {read(Attribute::NodeInfo), read(Attribute::NodeDescription),
                                  device.switch_info, next_port,
                                  plain ? static_cast<std::uint32_t>(device.ports.size()) : 0};
    for (const PortNumber number : device.ports.ids()) {
      const Port& port = device.ports[number];
      Snapshot::Port& copy = snapshot_.ports()[next_port++] = {.info = port.info, .guid = port.guid};
      std::copy_n(read(Attribute::MellanoxPortInfo, number).begin(), copy.mellanox_info.size(),
                  copy.mellanox_info.begin());
      if (port.linked()) copy.peer = {raw(port.plug->peer.node), raw(port.plug->peer.port)};
    }
  }
}

void SnapshotKeeper::count_answered_packets() {
  if (!snapshot_.take_news()) return;
  Subnet& subnet = emulator_.subnet();
  std::size_t index = 0;
  for (const NodeId id : subnet.devices().ids()) {
    for (Port& port : subnet.device(id).ports) {
      if (const std::uint64_t trips = snapshot_.take_round_trips(index++)) count_round_trips(port, trips);
    }
  }
}

}  // namespace weft::ib
