#pragma once

#include <utility>
#include <vector>

#include "routing/verify/turns.hpp"

namespace weft::verifier {

/// Sums over all routes. Members mean what they do in Verdict.
struct RouteTotals {
  struct Fault {
    RouteEnd kind{};
    std::uint32_t lids = 0;
    Route example;  // the one to the lowest LID
    // What the example takes in place of static ports and of its own level; nothing unless a group is at
    // fault.
    std::vector<SwitchPort> choices;
    std::optional<ServiceLevel> level;
    Lid last_seen = no_lid;

    /// The routes to one LID must come together.
    void note(Route route, std::span<const SwitchPort> chosen = {},
              std::optional<ServiceLevel> on_level = {}) {
      if (std::exchange(last_seen, route.destination) == route.destination) return;
      if (lids++ > 0 && route.destination > example.destination) return;
      example = route;
      choices.assign(chosen.begin(), chosen.end());
      level = on_level;
    }
  };

  /// Of host-to-host routes between two switches that cables join.
  struct AtSwitch {
    std::uint64_t lost_from = 0;
    std::uint64_t lost_to = 0;
    std::uint64_t shortest_hops_to = 0;
  };

  /// Parts of a route are counted as integers, whose sums do not depend on the threads.
  static constexpr double split_units = 1 << 30;

  explicit RouteTotals(const SwitchGraph& graph) : loads(graph.channels().size()), at(graph.switch_count()) {}

  /// Made if it is new.
  Fault& fault(NodeId node, RouteEnd kind);
  void add(const RouteTotals& part);

  std::uint64_t unreachable = 0;
  std::uint64_t unreachable_other = 0;
  std::uint64_t disconnected = 0;
  std::uint64_t forwarding_loops = 0;
  bool hosts_trapped = false;  // a host-to-host route runs into a forwarding loop
  std::uint64_t detours = 0;
  unsigned max_hops = 0;
  LaneBits lanes = 0;
  IdVector<ChannelId, std::uint64_t> loads;
  IdVector<ChannelId, std::uint64_t> split_loads;  // empty without port groups
  RouteCount lossy;
  IdVector<SwitchId, AtSwitch> at;
  IdVector<NodeId, std::vector<Fault>> faults;  // up to the last node that has any, sorted by kind
};

}  // namespace weft::verifier
