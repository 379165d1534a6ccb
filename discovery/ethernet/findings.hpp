// What the rules that work on the whole network read and add to.
#pragma once

#include <memory>
#include <set>

#include "discovery/ethernet/device.hpp"
#include "discovery/ethernet/site_facts.hpp"
#include "discovery/ethernet/topology.hpp"

namespace weft::eth {

struct ForwardingVerdict;

struct Claim {
  PortId a;
  PortId b;
  std::vector<Evidence> evidence;
  std::vector<std::uint16_t> vlans;
  bool withdrawn = false;
};

class Findings {
 public:
  Findings(IdVector<DeviceId, Device> polled, const SiteFacts& facts)
      : devices(std::move(polled)), site(facts) {}

  IdVector<DeviceId, Device> devices;
  const SiteFacts& site;
  std::string rule;  // the one that is running
  std::vector<Claim> claims;
  std::set<std::pair<PortId, PortId>> forbidden;
  std::map<MacAddress, std::string> unplaced;  // why a station has no link
  std::vector<std::pair<PortId, std::string>> conflicts;
  std::map<PortId, std::string> doubts;  // why a port has no link
  std::map<PortId, PortId> mlag_halves;  // each half of an aggregate that spans a pair, and its other half
  bool checks_identities = false;        // set by the rule identity-checks
  std::shared_ptr<const ForwardingVerdict> forwarding;  // made by the first rule that needs it

  Port& port(PortId id) { return devices[id.device].ports[id.port]; }
  const Port& port(PortId id) const { return devices[id.device].ports[id.port]; }
  std::string name(PortId id) const { return devices[id.device].name + " " + port(id).name; }
  /// The port as its bridge sees it: the topmost aggregate above it, or itself.
  PortId logical(PortId id) const { return {id.device, devices[id.device].logical(id.port)}; }
  /// The one physical port below an aggregate or logical unit, if it has just one; else the port itself.
  PortId cabled_port(PortId id) const;
  /// The first switch of its MLAG pair, or the device itself.
  DeviceId first_of_pair(DeviceId id) const { return std::min(id, devices[id].mlag_peer.value_or(id)); }
  /// The port, and the other half of it if it spans an MLAG pair.
  std::vector<PortId> halves_of(PortId logical) const;
  /// Names each polled device by its sysName or, if that is missing or not unique, by its walk's label.
  void name_devices();
  /// A device by its name and a port by any of its spellings.
  std::optional<PortId> find(const NamedPort& named) const;

  /// States that two ports hear each other; an `exclusive` link is a cable, which no third port can join.
  /// Earlier rules win: a claim that would merge segments that they made is recorded as a conflict.
  /// Returns the link, which may be an older one that has gained evidence, or null.
  Claim* link(PortId a, PortId b, std::string detail, bool exclusive = false);
  /// The same for two logical ports, as spanning tree and forwarding tables give them. Either may stand for
  /// both halves of an MLAG.
  void link_bridged(PortId a, PortId b, const std::string& detail);
  /// A link that joins the port, or one of its members, to that device: the near port, then the far one.
  std::optional<std::pair<PortId, PortId>> link_towards(PortId logical, DeviceId far) const;
  /// Whether the port or one of its members has a link.
  bool is_linked(PortId logical) const;
  /// The ports known to hear this one, itself included; empty if there is none.
  std::span<const PortId> segment_of(PortId port) const;

  UniqueIndex<MacAddress> mac_owners() const;

  Topology finish() &&;

 private:
  struct Group {
    std::vector<PortId> members;
    std::string rule;
    bool exclusive = false;
  };
  struct Membership {
    std::size_t group;
    std::size_t claim;  // the one that brought the port in
  };

  std::vector<PortId> with_members(PortId logical) const;
  std::optional<std::string> objection(PortId a, PortId b) const;

  std::vector<Group> groups_;
  std::map<PortId, Membership> membership_;
};

/// "mac:0016c8bd4dc0"
std::string station_name(MacAddress mac);

}  // namespace weft::eth
