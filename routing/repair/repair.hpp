// Mends a routing after cables, switches or hosts have come or gone, with few changes and in a safe order.
#pragma once

#include <optional>

#include "routing/change_over.hpp"
#include "routing/engine.hpp"
#include "routing/repair/origin.hpp"

namespace weft {

struct RepairOptions {
  bool ignore_rates = false;
  /// If earlier repairs made the routing, its origin, carried over to the same fabric.
  const Routing* origin = nullptr;
};

struct Repair {
  Routing routing;
  ChangeOver change_over;
  std::vector<OriginEntry> displaced;  // by this repair and earlier ones
  /// No repair within the VLs of the old routing was found, so the engine has routed from scratch.
  bool afresh = false;
  /// The old routing had no credit loop on its own SLs, and none can form during or after the change-over.
  bool stays_deadlock_free = false;
  bool stays_safe_for_connections = false;  // the same if a route may take the SL of its reverse route
};

/// `before` is what the switches of `fabric` hold now; see `carry_over`. Its SLs and SL-to-VL tables stay,
/// and all traffic that could not deadlock under it stays safe. Returns nothing if no such repair is found.
/// It covers static ports alone, and the result is the same at any thread count.
std::optional<Repair> try_repair(const Fabric& fabric, const Routing& before,
                                 const RepairOptions& options = {});

/// An order for any complete new tables. It rules out forwarding loops, but not credit loops.
ChangeOver order_nearest_first(const Fabric& fabric, const ForwardingTables& before,
                               const ForwardingTables& after);

/// Routes from scratch, and changes over in that order.
Repair replace(const Fabric& fabric, const Routing& before, const Engine& engine,
               const EngineOptions& options);

/// `try_repair`, with new port groups unless forwarding is static; or else `replace`.
Repair repair(const Fabric& fabric, const Routing& before, const Engine& fallback,
              const EngineOptions& options = {});

}  // namespace weft
