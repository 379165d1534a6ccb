#pragma once

#include "sim/traffic/network.hpp"

namespace weft::traffic {

struct PhaseRates {
  double total_gbps = 0;  // of all flows together, when each sender keeps its own at one pace
  double time = 0;        // until the last ends, in volume over Gbit/s
};

/// What no routing can beat, however it splits flows over paths. `network` must outlive it.
class MultipathBound {
 public:
  explicit MultipathBound(const Network& network);

  /// Cables must join each flow's ends. Threads may call it at once.
  PhaseRates limit(std::span<const Flow> flows) const;

 private:
  /// A set of channels, and how few of them a path between two leaves can cross.
  struct ChannelClass {
    double gbps = 0;
    std::vector<std::uint8_t> crossings;
  };
  ChannelClass measure(const IdVector<ChannelId, std::uint8_t>& member) const;
  PhaseRates limit_at_edge(std::span<const Flow> flows, bool sending) const;
  PhaseRates limit_in(const ChannelClass& channels, std::span<const Flow> flows) const;

  const Network* network_;
  std::vector<SwitchId> leaves_;   // switches with hosts, then `no_switch`
  std::vector<double> leaf_gbps_;  // of each one's cables to other switches
  IdVector<EndpointId, std::uint32_t> leaf_of_;
  std::vector<ChannelClass> classes_;  // the first holds every channel
};

}  // namespace weft::traffic
