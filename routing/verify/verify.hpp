// Judges any routing from the fabric and the tables alone. It shares no code with the engines.
//
// A route runs from an endpoint to one LID of another endpoint. Loads, hops and bandwidth count host-to-host
// routes on switch-to-switch cables. Only routes that arrive add load, lanes and dependencies.
//
// With port groups, loops, lanes and losses cover every choice of ports, and bandwidth follows the way of
// forwarding. Hops and loads are those of the static ports, but for `max_even_split`.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "routing/paths/trace.hpp"
#include "routing/verify/deadlock_freedom.hpp"
#include "routing/verify/load_bound.hpp"

namespace weft {

/// The buffer of one lane at the far end of a channel: what a packet holds, and what it waits for.
struct ChannelLane {
  ChannelId channel{};
  VirtualLane lane{};
  bool operator==(const ChannelLane&) const = default;
};

/// A proof of deadlock freedom: every route takes channel lanes in this order.
using ChannelOrder = std::vector<ChannelLane>;

constexpr unsigned max_bisections = 1'000'000;

struct VerifyOptions {
  std::uint64_t seed = 1;
  unsigned bisections = 1000;               // 0 leaves `ebb` at 0
  std::optional<ChannelOrder> certificate;  // where it holds, no cycle is searched for
  bool bound = true;                        // false leaves it at 0
  /// Node or port GUIDs. If there are any, the routes among these hosts are also measured alone.
  std::vector<Guid> compute_nodes;
};

/// The routes that one node ends early in one way.
struct TableFault {
  NodeId node{};
  RouteEnd kind{};
  std::uint32_t lids = 0;  // destinations affected
  RouteTrace example;
};

/// A packet of `route`, or else of the multicast `group`, holds `from` while it waits for `to`.
struct Dependency {
  ChannelLane from;
  ChannelLane to;
  std::optional<Route> route;
  Lid group = no_lid;
  ServiceLevel level{};
  bool operator==(const Dependency&) const = default;
};

struct LoadBin {
  std::uint64_t least = 0;
  std::uint64_t most = 0;
  std::size_t channels = 0;
};

struct RateLoad {
  double load = 0;
  ChannelId channel{};
};

struct Bandwidth {
  double mean = 0;    // as a share of a link's rate
  double margin = 0;  // half the 95% confidence interval
  unsigned bisections = 0;
};

enum class CertificateStatus : std::uint8_t { NotGiven, Confirmed, Refused };

/// The routes among some hosts, and how they load the channels.
struct Balance {
  std::uint64_t hosts = 0;
  // Ordered pairs. With an LMC, a pair is unreachable if any of the destination's LIDs is.
  std::uint64_t host_pairs = 0;
  std::uint64_t unreachable = 0;
  std::uint64_t disconnected = 0;  // of `unreachable`, those that no cables join

  std::uint64_t detours = 0;  // routes longer than the shortest path
  double stretch = 1;         // hops taken over shortest hops
  unsigned max_hops = 0;

  IdVector<ChannelId, std::uint64_t> loads;
  std::uint64_t max_load = 0;  // the edge-forwarding index
  ChannelId busiest = no_channel;
  LoadBound bound;  // on `max_load`, for the routes that arrive
  double mean_load = 0;
  double mean_shortest_load = 0;
  std::vector<LoadBin> load_histogram;
  /// Each load times the fastest switch cable's data rate over its own; only when the rates differ.
  std::optional<RateLoad> max_rate_load;
  /// When each switch splits its routes evenly over its choices; without groups, the same as `max_load`.
  RateLoad max_even_split{0, no_channel};
  Bandwidth ebb;  // effective bisection bandwidth

  /// Whether the tables lose routes that cables could carry, which the loads and their bound then leave out.
  bool loses_routes() const { return unreachable > disconnected; }
};

/// Its own balance is that among all hosts.
struct Verdict : Balance {
  std::optional<Balance> among_compute_nodes;

  ForwardingMode forwarding = ForwardingMode::Static;
  RouteCount lossy;  // routes that arrive by the static ports, but that other ports of their groups lose
  std::uint64_t unreachable_other = 0;  // pairs with a switch, aggregation node or router
  std::uint64_t forwarding_loops = 0;   // each counted once for each LID that it traps
  std::vector<TableFault> faults;       // most LIDs first

  unsigned lanes = 0;  // over all routes
  unsigned lanes_hosts = 0;
  std::size_t multicast_groups = 0;  // whose trees were judged
  DeadlockFreedom safe;
  // As ibdmchk checks: routes on their own levels, without the trees.
  bool credit_loop_all = false;
  bool credit_loop_hosts = false;
  /// A short loop, if there is one: between hosts if they make one, and without the trees if it needs none.
  ByLevelUse<std::vector<Dependency>> credit_loops;

  /// Empty if there is a credit loop on the routes' own levels. It holds for connections too, if they are
  /// safe.
  ChannelOrder channel_order;
  /// Confirmed if every route follows it on its own level and `deadlock_free` holds.
  CertificateStatus certificate = CertificateStatus::NotGiven;
  ByLevelUse<bool> certified;                     // the verdicts that it proves, trees included
  std::optional<Dependency> against_certificate;  // why it was refused

  bool complete() const { return unreachable == 0 && unreachable_other == 0 && lossy.all == 0; }
  bool complete_between_hosts() const { return unreachable == 0 && lossy.between_hosts == 0; }
  bool deadlock_free(LevelUse use = LevelUse::Own) const { return safe[use] == SafeRoutes::All; }
  bool safe_between_hosts(LevelUse use = LevelUse::Own) const { return safe[use] >= SafeRoutes::Hosts; }
};

/// The result is the same at any thread count.
Verdict verify(const Fabric& fabric, const Routing& routing, const VerifyOptions& options = {});

}  // namespace weft
