// The routes of all switches to one LID, under entries that may be dead or may loop.
#pragma once

#include <span>
#include <vector>

#include "routing/engines/weave/turns.hpp"

namespace weft::repairing {

using algorithms::weave::Turn;
using algorithms::weave::Turns;

/// One LID of an endpoint that hangs on a switch.
struct Target {
  Lid lid{};
  EndpointId owner{};
  SwitchId root{};
  PortNumber last_port{};
  bool is_host = false;
  std::uint8_t offset = 0;  // from the base LID of its port
};

/// Those of one switch are adjacent.
std::vector<Target> targets_of(const SwitchGraph& graph);

/// The channel by which each switch forwards; `no_channel` where packets are delivered or dropped.
using Exits = IdVector<SwitchId, ChannelId>;

struct RouteRow {
  static constexpr std::uint16_t lost = UINT16_MAX;

  void read(const Turns& turns, const Target& target, std::span<const PortNumber> ports);
  /// Brings the rest up to date with `exits`.
  void trace(const Turns& turns, const Target& target, bool root_delivers = true);
  void write(const Turns& turns, const Target& target, std::span<PortNumber> ports) const;

  bool arrives(SwitchId at) const { return hops[at] != lost; }

  Exits exits;
  IdVector<SwitchId, std::uint16_t> hops;
  /// The switches that are not caught in a forwarding loop, each after its next one.
  std::vector<SwitchId> order;
  /// The routes between hosts that leave each switch, whether they arrive or not.
  IdVector<SwitchId, std::uint32_t> routes;

 private:
  enum class Visit : std::uint8_t { None, Begun, Ordered };
  IdVector<SwitchId, Visit> visits_;
  std::vector<SwitchId> path_;
};

/// Calls `visit(channel)` for each channel by which another switch forwards to `at`.
template <class Visit>
void for_each_feeder(const Turns& turns, const Exits& exits, SwitchId at, const Visit& visit) {
  for (const ChannelId back : turns.leaving(at)) {
    if (exits[turns.to(back)] == turns.reverse(back)) visit(turns.reverse(back));
  }
}

}  // namespace weft::repairing
