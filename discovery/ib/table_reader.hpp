// Reads the tables that switches and adapters hold: LFTs, MFTs and SL-to-VL tables.
#pragma once

#include "discovery/ib/requester.hpp"
#include "routing/routing.hpp"

namespace weft::ib {

/// A routing without path levels. A port with one data VL, or without SL mapping, has every SL on VL 0. An SL
/// on a VL that its port does not operate is given as dropped. Throws JobFailure if a node withholds a table.
Routing read_node_tables(Requester& requester, const Fabric& fabric, Lid own_lid);

}  // namespace weft::ib
