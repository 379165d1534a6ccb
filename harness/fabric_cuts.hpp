// A fabric without some of its parts.
#pragma once

#include "topologies/draft.hpp"

namespace weft::harness {

/// Each removes `count` parts from position `first` on, and the cables or links that end at them.
void cut_nodes(FabricDraft& draft, std::size_t first, std::size_t count);
void cut_devices(EthernetNetwork& network, std::size_t first, std::size_t count);

/// Removes the switch ports that have no link.
void cut_idle_ports(EthernetNetwork& network);

}  // namespace weft::harness
