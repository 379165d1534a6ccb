// The paths of flows that are split: over port groups, over the LIDs of a port, or over detours.
#pragma once

#include "routing/paths/split_flows.hpp"
#include "sim/traffic/network.hpp"

namespace weft::traffic {

constexpr std::size_t max_split_legs = 100'000'000;

/// What all threads share. It holds a copy of the fabric, and so stays valid when a Network is moved.
struct SplitRoutes {
  SplitRoutes(Fabric whole, const Routing& routing)
      : fabric(std::move(whole)), forwarding(fabric.graph(), routing) {}

  Fabric fabric;
  paths::Forwarding forwarding;
  paths::SplitGraph graph{forwarding};
};

/// One thread's flows between their first and last switches.
struct SplitPaths {
  using Fork = paths::SplitFlows::Fork;

  explicit SplitPaths(std::shared_ptr<const SplitRoutes> shared)
      : routes(std::move(shared)), forks(routes->graph) {}

  /// The rate of each channel of each bundle.
  paths::SplitFlows::ByBundle<double> bundle_rates(const IdVector<LinkId, double>& rates) const;

  std::shared_ptr<const SplitRoutes> routes;
  paths::SplitFlows forks;
  std::vector<Fork> firsts;  // by flow; `arrived` for one that is lost
};

/// For `Network::find_paths`. Throws InputError past `max_split_legs`.
void find_split_paths(const Network& network, std::span<const Flow> flows, Paths& paths);

}  // namespace weft::traffic
