// Engines that another program runs, such as opensm:nue. The folder that can drive the program adds them.
#pragma once

#include <string>

#include "routing/engine.hpp"

namespace weft {

struct TimedRouting {
  Routing routing;
  std::optional<double> seconds;  // what a peer's engine took, without its start and the reading back
};

struct Peer {
  std::string_view prefix;  // of the names of its engines
  std::span<const Engine> engines;
  /// Throws InputError if the program cannot be run here.
  void (*require)() = nullptr;
  /// Changes with whatever may change a result.
  std::string (*version)() = nullptr;
  TimedRouting (*route)(const Fabric&, std::string_view engine, const EngineOptions&) = nullptr;
};

/// Makes its engines known to `find_engine`. Call it before other threads look for engines.
void add_peer(const Peer& peer);

/// Null for the name of any other engine.
const Peer* peer_of(std::string_view engine);

/// Weft's own engines, then those of the peers.
std::vector<Engine> engines_with_peers();

/// As `route`.
TimedRouting timed_route(const Fabric& fabric, const Engine& engine, const EngineOptions& options);

}  // namespace weft
