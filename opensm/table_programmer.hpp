// Gets LFTs into the switches, in the steps of a change-over.
//
// OpenSM sends the blocks in which a switch's new LFT differs from its copy of the present one, all at once.
// So this hands it one step at a time, and waits until the switches have answered.
#pragma once

#include "opensm/subnet_view.hpp"
#include "routing/change_over.hpp"

namespace weft::ib {

// Call these from an engine's hook, with the subnet's lock held for writing.

/// OpenSM sends the tables when the hook returns.
void hand_over(osm_opensm_t& opensm, const Fabric& fabric, const ForwardingTables& tables);

/// Has OpenSM build all multicast trees again, and waits until the switches have them. It releases the lock.
void send_group_trees(osm_opensm_t& opensm);

/// Sends the tables that were handed over, which clears the entries of LIDs that are gone, and then takes the
/// steps. It releases the lock while it waits. A switch that does not confirm a step is logged, and the later
/// steps are taken all the same.
void change_in_steps(osm_opensm_t& opensm, const Fabric& fabric, const ChangeOver& change_over);

}  // namespace weft::ib
