#pragma once

#include "routing/engines/common/up_down_paths.hpp"
#include "routing/repair/site.hpp"
#include "routing/routing.hpp"

namespace weft::grouping {

using repairing::Site;
using repairing::Target;

/// The channels by which the switches may send to some host LIDs of one switch. They hold the static port of
/// each of those LIDs at each of `carriers`, and lead to the root without a loop.
struct Fan {
  std::vector<Target> targets;
  /// The switches that traffic from hosts can reach: the root, then each after all that it may send to.
  std::vector<SwitchId> carriers;
  IdVector<ChannelId, bool> is_way;
};

/// For every host LID, all channels after which its static route is shorter. With `ranks`, only those that
/// keep to up/down routing. LIDs whose routes are equally long share a fan.
std::vector<Fan> widest_fans(const Site& site, const ForwardingTables& tables, const SwitchRanks* ranks);

/// An entry that has one way gets no group.
PortGroups groups_of(const Fabric& fabric, const std::vector<Fan>& fans);

}  // namespace weft::grouping
