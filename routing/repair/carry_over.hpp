#pragma once

#include "routing/routing.hpp"

namespace weft {

/// What the switches of `to` hold if they keep the routing that was made for `from`. Nodes are matched by
/// GUID. Entries may name ports that have lost their cable. A new switch, and a new LID, have no entries. A
/// new host takes the SLs of another on its switch.
Routing carry_over(const Fabric& from, const Routing& routing, const Fabric& to);

/// Whether every port that both fabrics have has the same LIDs in both.
bool keeps_lids(const Fabric& from, const Fabric& to);

}  // namespace weft
