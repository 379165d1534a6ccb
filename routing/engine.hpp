// An engine is a function from an immutable fabric to tables. It gives the same result at any thread count.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "routing/routing.hpp"

namespace weft {

struct EngineOptions {
  unsigned lanes = 8;          // the budget, 1 to `max_lanes`
  bool spread_lanes = false;   // also use the lanes that deadlock freedom leaves spare
  bool weigh_by_rate = false;  // load links in proportion to their data rate, as weave does anyway

  // Node or port GUIDs.
  std::vector<Guid> compute_nodes;  // balanced first; empty means every host that is not an I/O node
  std::vector<Guid> io_nodes;       // balanced next
  std::vector<Guid> root_switches;  // the top of the tree, for up/down routing; empty means found

  bool ignore_rates = false;  // count all links alike, in weave too

  /// Unless it is static, `route` adds port groups to a routing that has none. By default, the engine's own.
  std::optional<ForwardingMode> forwarding;
};

struct Engine {
  std::string_view name;
  std::string_view summary;
  bool promises_deadlock_freedom = false;
  /// Throws JobFailure if it cannot route this fabric within the options.
  Routing (*route)(const Fabric&, const EngineOptions&) = nullptr;
  // Whether it promises deadlock freedom also when connections use one SL both ways, and when all take SL 0.
  bool promises_connections = false;
  bool promises_level0 = false;
};

constexpr std::string_view default_engine = "weave";

std::span<const Engine> engines();

/// Throws InputError for an unknown name.
const Engine& find_engine(std::string_view name);

/// Checks the options, runs the engine, and adds any port groups.
Routing route(const Fabric& fabric, const Engine& engine, const EngineOptions& options = {});

}  // namespace weft
