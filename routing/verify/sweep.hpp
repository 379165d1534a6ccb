#pragma once

#include <map>
#include <utility>

#include "routing/verify/exits.hpp"
#include "routing/verify/turns.hpp"

namespace weft::verifier {

/// Sums over all routes. Members mean what they do in Verdict.
struct RouteTotals {
  struct Fault {
    std::uint32_t lids = 0;
    Route example;  // the one to the lowest LID
    Lid last_seen = no_lid;
  };

  std::uint64_t unreachable = 0;
  std::uint64_t unreachable_other = 0;
  std::uint64_t disconnected = 0;
  std::uint64_t forwarding_loops = 0;
  std::uint64_t detours = 0;
  std::uint64_t shortest_hops = 0;
  unsigned max_hops = 0;
  LaneBits lanes = 0;
  IdVector<ChannelId, std::uint64_t> loads;
  std::map<std::pair<NodeId, RouteEnd>, Fault> faults;
};

/// Follows every route, and adds the dependencies of those that arrive to `turns`.
RouteTotals sweep_routes(const Fabric& fabric, const Routing& routing, const LaneMap& lanes,
                         const Exits& exits, Turns& turns);

}  // namespace weft::verifier
