// The editable description from which a Fabric is made. Readers, generators and discovery fill one in.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "topologies/ethernet/network.hpp"
#include "topologies/identifiers.hpp"
#include "topologies/link_rate.hpp"

namespace weft {

/// An aggregation node is the one-port adapter inside a switch that does in-network reduction.
enum class NodeKind : std::uint8_t { Switch, Adapter, Aggregation, Router };

/// A switch has one address, on port 0. Any other node has one on each cabled port.
struct PortAddress {
  Guid guid{};
  Lid lid = no_lid;
  std::uint8_t lmc = 0;  // the port owns 2^lmc LIDs from `lid` on

  unsigned lid_count() const { return 1U << lmc; }
  bool operator==(const PortAddress&) const = default;
};

struct Node {
  NodeKind kind = NodeKind::Adapter;
  Guid guid{};
  Guid system_guid{};
  std::uint32_t vendor_id = 0;
  std::uint16_t device_id = 0;
  bool enhanced_port0 = false;
  std::string description;
  IdVector<PortNumber, PortAddress> ports;  // entry 0 is always there, so port n is entry n
  std::vector<int> coordinates;             // a generated switch's place in its family's structure

  bool is_switch() const { return kind == NodeKind::Switch; }
  unsigned port_count() const { return static_cast<unsigned>(ports.size()) - 1; }
  IdRange<PortNumber> external_ports() const { return {1, ports.size()}; }
  const PortAddress& address(PortNumber port) const { return ports[is_switch() ? management_port : port]; }
  bool operator==(const Node&) const = default;
};

struct Cable {
  PortRef a;
  PortRef b;
  LinkRate rate;
};

struct Installation;

struct FabricDraft {
  std::string name;
  std::string family;  // the generator that made it; empty for a capture
  IdVector<NodeId, Node> nodes;
  IdVector<CableId, Cable> cables;
  std::optional<PortRef> origin;  // where the capture was taken
  EthernetNetwork ethernet;
  std::shared_ptr<const Installation> installation;  // racks and parts, which only a plan has
  std::vector<Lid> stand_in_lids;  // sorted: base LIDs that Weft gave to ports of a real fabric

  /// Adds a node without LIDs. A switch's port GUID is `guid`; port n of another node gets `guid` + n.
  NodeId add_node(NodeKind kind, Guid guid, std::string description, unsigned port_count);
};

/// Aggregation nodes call themselves adapters; only the description or the device id tells them apart.
NodeKind adapter_kind(std::string_view description, std::uint16_t device_id);

/// The ports that need an address: port 0 of each switch and each cabled port of another node, in node order.
std::vector<PortRef> addressed_ports(const FabricDraft& draft);

/// Keeps valid LIDs, gives free ones to ports whose LID is missing, out of range, misaligned or taken,
/// and returns how many ports that was. Throws InputError past the unicast range.
std::size_t assign_missing_lids(FabricDraft& draft);
/// The same for a fabric that was read or discovered. Adds the new LIDs to `stand_in_lids`.
std::size_t assign_stand_in_lids(FabricDraft& draft);

}  // namespace weft
