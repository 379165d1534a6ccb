// Which Ethernet ports hear each other.
#pragma once

#include <functional>
#include <span>

#include "topologies/ethernet/network.hpp"

namespace weft::eth {

enum class SegmentId : std::uint32_t {};

/// A segment is a set of ports joined by cables and by devices that frames pass through unnoticed.
/// A port without a cable is a segment of its own.
class EthernetSegments {
 public:
  /// Frames pass through unmanaged switches.
  explicit EthernetSegments(const EthernetNetwork& network);
  EthernetSegments(const EthernetNetwork& network,
                   const std::function<bool(EthernetDeviceId)>& passes_through);

  IdRange<SegmentId> ids() const { return members_.ids(); }
  SegmentId of(EthernetPortRef port) const { return segment_[first_port_[port.device] + port.port]; }
  /// In port order, without the ports of devices that frames pass through.
  std::span<const EthernetPortRef> members(SegmentId segment) const { return members_[segment]; }
  /// The other end of the port's cable.
  std::optional<EthernetPortRef> peer(EthernetPortRef port) const {
    return peer_[first_port_[port.device] + port.port];
  }

 private:
  IdVector<EthernetDeviceId, std::uint32_t> first_port_;
  std::vector<std::optional<EthernetPortRef>> peer_;
  std::vector<SegmentId> segment_;
  IdVector<SegmentId, std::vector<EthernetPortRef>> members_;
};

}  // namespace weft::eth
