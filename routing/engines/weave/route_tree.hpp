#pragma once

#include <span>
#include <vector>

#include "routing/engines/common/destinations.hpp"
#include "routing/engines/weave/turns.hpp"

namespace weft::algorithms::weave {

/// A LID and the switch that it hangs on.
struct Target : Destination {
  SwitchId root{};
  bool is_host = true;  // only routes between hosts count as load
};
using Targets = std::vector<Target>;

Targets targets_of(const DestinationGroups& groups);

/// The routes of all switches to one LID.
struct RouteTree {
  static constexpr std::uint16_t unreached = UINT16_MAX;

  struct Branch {
    ChannelId out = no_channel;  // none at the root and outside its part of the fabric
    std::uint32_t routes = 0;    // of hosts, on `out`
    std::uint16_t next = 0;
    std::uint16_t hops = unreached;
  };

  /// The row must lead every switch that has an entry to the target.
  void read(const Turns& turns, std::span<const PortNumber> row, const Target& target);
  void write(const Turns& turns, std::span<PortNumber> row) const;
  void count_routes(const SwitchGraph& graph, const Target& target);

  /// The channel after that of `at`, which must have one.
  ChannelId second(SwitchId at) const { return branches[next(at)].out; }
  ChannelId third(SwitchId at) const { return second(at) == no_channel ? no_channel : second(next(at)); }
  SwitchId next(SwitchId at) const { return SwitchId{branches[at].next}; }
  /// The switches with a channel, each after its next one.
  std::span<const SwitchId> senders() const { return std::span(order).subspan(1); }

  IdVector<SwitchId, Branch> branches;
  std::vector<SwitchId> order;  // the root, then the senders
};

}  // namespace weft::algorithms::weave
