// Gives a static routing its port groups. The static ports stay as they are.
#pragma once

#include "routing/engine.hpp"

namespace weft {

enum class GroupRule : std::uint8_t {
  /// Every port that shortens the way, as under ECMP. It can close credit loops.
  Shortest,
  /// Those of them that keep to up/down routing and close no credit loop.
  UpDown,
  /// Those that close no credit loop on the VLs as they are, less any that overload a link under an even
  /// split.
  Balanced,
  /// The same, but outside trees the turns that no static route takes may get other VLs within the budget.
  BalancedWithNewLanes,
};

/// Also sets the routing's way of forwarding. But for `Shortest`, it throws JobFailure if the routing has
/// path SLs or can deadlock between hosts. The result is the same at any thread count.
void add_port_groups(const Fabric& fabric, GroupRule rule, ForwardingMode mode, const EngineOptions& options,
                     Routing& routing);

}  // namespace weft
