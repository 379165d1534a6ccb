// What a subnet manager does at each sweep after its first.
#pragma once

#include "routing/repair/repair.hpp"

namespace weft {

struct RoutedFabric {
  Fabric fabric;
  Routing routing;
  std::vector<OriginEntry> displaced;
};

struct Rerouting : Repair {
  /// What the switches hold now.
  Routing before;
};

/// Repairs the routing that `engine` made for an earlier state of the fabric. It routes from scratch if there
/// is no repair, if a repair would break the engine's promise of deadlock freedom, or if LIDs have changed.
Rerouting reroute(const RoutedFabric& earlier, const Fabric& fabric, const Engine& engine,
                  const EngineOptions& options);

/// For a log: how many entries change, in how many steps, and whether that is safe.
std::string describe(const Repair& repair);

}  // namespace weft
