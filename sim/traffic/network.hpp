// A routed fabric as traffic sees it: directed links with rates, host cables included, and a path for each
// pair.
#pragma once

#include <cstdint>
#include <memory>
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

struct SplitRoutes;
struct SplitPaths;

/// The links of each flow, in order. A flow that does not arrive has none. Where flows are split, these are
/// only the links of their hosts, so ask `LinkSharing` about a flow's load and length.
struct Paths {
  std::vector<LinkId> links;
  std::vector<std::size_t> first{0};
  std::shared_ptr<SplitPaths> split;  // null unless flows are split
  paths::FlowWalk scratch;            // for `Network::find_paths`

  std::size_t size() const { return first.size() - 1; }
  std::span<const LinkId> operator[](std::size_t flow) const {
    return {links.data() + first[flow], links.data() + first[flow + 1]};
  }
};

/// Routes by way of a random host's switch, on top of a static routing.
enum class Detours : std::uint8_t {
  None,
  Valiant,  // always
  Ugal,     // when the direct route is congested
};

struct NetworkOptions {
  bool through_fabric = false;  // each port counts as a machine of its own
  std::uint64_t seed = 1;       // of the hash
  bool all_lids = false;        // traffic is spread over a port's LIDs, and not sent to its base LID
  Detours detours = Detours::None;
};

/// Traffic is forwarded in the routing's way. `routing` must outlive it.
class Network {
 public:
  /// Throws InputError for detours together with port groups or `all_lids`.
  Network(Fabric fabric, const Routing& routing, const NetworkOptions& options = {});

  const Fabric& fabric() const { return fabric_; }
  const SwitchGraph& graph() const { return forwarding_.graph(); }
  const Routing& routing() const { return forwarding_.routing(); }
  const paths::Forwarding& forwarding() const { return forwarding_; }
  const NetworkOptions& options() const { return options_; }
  /// Whether a flow's packets take several paths.
  bool splits_flows() const { return split_ != nullptr; }
  /// Whether the SL-to-VL tables may drop a level in use.
  bool may_drop() const { return drops_; }
  /// The hosts whose switches a detour may lead to.
  std::span<const EndpointId> intermediates() const { return intermediates_; }
  paths::FlowHash hash_of(EndpointId source, EndpointId destination, std::uint32_t connection) const;
  /// The LID that a hashed flow is sent to.
  Lid hashed_lid(EndpointId destination, paths::FlowHash hash) const;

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
  bool is_last_port(SwitchId at, PortNumber port, EndpointId destination) const {
    return hosts_[destination].is_reached_by(at, port);
  }
  /// The link of the static port by which `at` forwards to the host; `no_link` if its entry leads nowhere or
  /// to another host.
  LinkId next_link(SwitchId at, EndpointId destination) const {
    const PortNumber port = entry(at, destination);
    return is_last_port(at, port, destination) ? link_to(destination) : channel_from(at, port);
  }

  /// Replaces what `paths` holds, keeping its memory. Under hashing, consecutive flows between the same ports
  /// are separate connections. Under adaptive forwarding the flows are split so as to balance the links.
  void find_paths(std::span<const Flow> flows, Paths& paths) const;

 private:
  static constexpr std::size_t flows_at_once = 500;
  void append_paths(std::span<const Flow> flows, Paths& paths) const;
  void find_hashed_paths(std::span<const Flow> flows, Paths& paths) const;

  Fabric fabric_;
  NetworkOptions options_;
  paths::Forwarding forwarding_;
  bool drops_;
  std::size_t channels_;
  IdVector<EndpointId, paths::Target> hosts_;  // their base LIDs
  IdVector<LinkId, double> rates_;
  IdVector<EndpointId, EndpointId> machine_of_;
  std::vector<EndpointId> intermediates_;
  std::shared_ptr<const SplitRoutes> split_;
};

}  // namespace weft::traffic
