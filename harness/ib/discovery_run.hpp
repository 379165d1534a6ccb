// One run of InfiniBand discovery, on an emulated fabric or a real one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "discovery/ib/live.hpp"
#include "discovery/ib/routing_reader.hpp"
#include "harness/ib/score.hpp"
#include "sim/ib/emulator.hpp"

namespace weft::ib {

struct DiscoveryOptions {
  /// "sweep", "sa" or, live only, "ibnetdisc". Empty means "sweep" when emulated and "ibnetdisc" when live.
  std::string via;
  RequestOptions requests;
  bool with_routing = false;
};

struct DiscoveryRun {
  Discovery found;
  std::string via;
  double seconds = 0;
  std::optional<RoutingInForce> in_force;  // if asked for
  // Only for an emulated fabric.
  std::optional<Score> score;
  std::vector<std::string> faults;

  /// An emulated run may leave part of the fabric undecided, but not all of it. A live run must have no gaps.
  /// In both, no path record may be missing.
  bool passed() const;
};

/// Discovery needs routes only to carry its own packets, so by default they are the quickest to compute.
inline const EmulatorOptions emulation_for_discovery{.engine = "minhop"};

DiscoveryRun discover_emulated(const Fabric& fabric,
                               const EmulatorOptions& emulation = emulation_for_discovery,
                               const DiscoveryOptions& options = {});
DiscoveryRun discover_live(const LivePort& port, const DiscoveryOptions& options = {});

/// Adds the true fabric's name, family and switch coordinates, which no packet carries and some engines use.
Fabric with_structure(const Fabric& found, const Fabric& truth);

}  // namespace weft::ib
