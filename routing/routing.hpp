// All that a subnet manager programs into a fabric, and tells the hosts, to carry their traffic.
#pragma once

#include <vector>

#include "routing/lane_map.hpp"
#include "routing/multicast.hpp"
#include "routing/port_groups.hpp"
#include "routing/tables.hpp"

namespace weft {

struct Routing {
  ForwardingTables tables;
  PathLevels levels;  // by default, SL 0 for every route
  LaneMap lanes;      // by default, SL n on VL n
  /// In the order of their LIDs. An engine gives one `broadcast_group`, or none if it leaves multicast to the
  /// subnet manager.
  std::vector<MulticastGroup> multicast;
  /// A packet may leave by the static port in `tables`, or by any port of its entry's group.
  PortGroups groups;
  ForwardingMode forwarding = ForwardingMode::Static;  // how it picks one; static routings have no groups

  bool operator==(const Routing&) const = default;
};

}  // namespace weft
