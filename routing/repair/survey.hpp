#pragma once

#include "routing/repair/channel_prices.hpp"
#include "routing/repair/dependencies.hpp"
#include "routing/repair/site.hpp"

namespace weft::repairing {

/// What the old tables do on the present fabric.
struct Survey {
  /// For each LID offset.
  std::vector<ChannelPrices::Counts> routes;
  /// By target: some switch that cables join to it has no route, or some other switch has an entry.
  std::vector<std::uint8_t> is_broken;
  /// The cables that no entry uses in either direction.
  IdVector<ChannelId, bool> is_idle;
  /// Some route is broken before its last switch. Otherwise only hosts have come, gone or moved.
  bool lost_cables = false;
};

/// Also records the dependencies of the tables.
Survey survey(const Site& site, const ForwardingTables& tables, Dependencies& dependencies);

}  // namespace weft::repairing
