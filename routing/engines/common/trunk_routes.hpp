#pragma once

#include "routing/engines/common/channel_loads.hpp"
#include "routing/engines/common/trunks.hpp"

namespace weft::algorithms {

/// Routes the destinations up and then down, each route joining its host's trunk as near the top as it can.
/// Routes that cannot reach the trunk take turns at the other cables. No choice depends on load, so all
/// destination switches are routed at once. Returns the host routes that this adds to each channel.
ChannelLoads::Counts route_along_trunks(const Adjacency& adjacency, const SwitchRanking& ranking,
                                        const DestinationGroups& groups, const std::vector<Trunk>& trunks,
                                        ForwardingTables& tables);

}  // namespace weft::algorithms
