// A routed fabric as traffic sees it: directed links with rates, host cables included, and a path for each
// pair.
#pragma once

#include <cstdint>
#include <vector>

#include "routing/paths/flow_walk.hpp"

namespace weft::traffic {

/// One direction of any cable. The channels come first, under their own numbers.
enum class LinkId : std::uint32_t {};
constexpr LinkId no_link{UINT32_MAX};

struct Flow {
  EndpointId source{};
  EndpointId destination{};
  double volume = 1;
};

/// The links of each flow, in order. A flow that does not arrive has none.
struct Paths {
  std::vector<LinkId> links;
  std::vector<std::size_t> first{0};
  paths::FlowWalk scratch;  // for `Network::find_paths`

  std::size_t size() const { return first.size() - 1; }
  std::span<const LinkId> operator[](std::size_t flow) const {
    return {links.data() + first[flow], links.data() + first[flow + 1]};
  }
};

/// `routing` must outlive it. Traffic goes to a host's base LID.
class Network {
 public:
  /// With `through_fabric`, each port counts as a machine of its own.
  Network(Fabric fabric, const Routing& routing, bool through_fabric = false);

  const Fabric& fabric() const { return fabric_; }
  const SwitchGraph& graph() const { return forwarding_.graph(); }
  const Routing& routing() const { return forwarding_.routing(); }
  const paths::Forwarding& forwarding() const { return forwarding_; }

  /// Gbit/s, as `cable_rates` gives them.
  const IdVector<LinkId, double>& rates() const { return rates_; }
  /// The port that sends on the link.
  PortRef sender(LinkId link) const;
  bool is_channel(LinkId link) const { return raw(link) < channels_; }
  LinkId link_from(EndpointId host) const { return static_cast<LinkId>(channels_ + 2 * raw(host)); }
  LinkId link_to(EndpointId host) const { return static_cast<LinkId>(channels_ + 2 * raw(host) + 1); }
  double host_gbps(EndpointId host) const { return rates_[link_from(host)]; }

  /// One port of the host's machine, the same for all of them.
  EndpointId machine_of(EndpointId host) const { return machine_of_[host]; }

  PortNumber entry(SwitchId at, EndpointId destination) const {
    return hosts_[destination].entries.port_at(at);
  }
  /// The channel that leaves the port, or `no_link`.
  LinkId channel_from(SwitchId at, PortNumber port) const {
    return static_cast<LinkId>(forwarding_.exit(at, port).channel);
  }
  /// The link on which `at` forwards to the host; `no_link` if its entry leads nowhere or to another host.
  LinkId next_link(SwitchId at, EndpointId destination) const {
    const PortNumber port = entry(at, destination);
    return hosts_[destination].is_reached_by(at, port) ? link_to(destination) : channel_from(at, port);
  }

  /// Replaces what `paths` holds, keeping its memory.
  void find_paths(std::span<const Flow> flows, Paths& paths) const;

 private:
  static constexpr std::size_t flows_at_once = 500;
  void append_paths(std::span<const Flow> flows, Paths& paths) const;

  Fabric fabric_;
  paths::Forwarding forwarding_;
  bool drops_;  // the SL-to-VL tables may drop a level in use
  std::size_t channels_;
  IdVector<EndpointId, paths::Target> hosts_;  // their base LIDs
  IdVector<LinkId, double> rates_;
  IdVector<EndpointId, EndpointId> machine_of_;
};

}  // namespace weft::traffic
