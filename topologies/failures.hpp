#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "topologies/fabric.hpp"

namespace weft {

struct Failures {
  std::size_t links = 0;  // cables between switches, besides those of the failed switches
  std::size_t switches = 0;
  std::uint64_t seed = 1;
  bool keep_connected = false;  // pass over a failure that would split the fabric
};

/// The fabric after random failures. They depend on GUIDs and the seed, not on a file's order, and with the
/// same seed a larger count includes the failures of a smaller one. Throws InputError if there are too few to
/// choose from.
Fabric with_failures(const Fabric& fabric, const Failures& failures);

/// The fabric as a scan would find it without these nodes and cables: an adapter that loses its last cable
/// goes too. The rest keep their GUIDs and LIDs, and the management Ethernet stays whole.
Fabric without(const Fabric& fabric, const std::vector<NodeId>& nodes, const std::vector<CableId>& cables);

}  // namespace weft
