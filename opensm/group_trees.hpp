// Builds the tree of each of OpenSM's multicast groups from the engine's spanning tree.
#pragma once

#include "opensm/subnet_view.hpp"
#include "routing/multicast_tree.hpp"

namespace weft::ib {

/// Sets the group's ports in OpenSM's copies of the MFTs, which it has cleared. Throws JobFailure if the tree
/// cannot carry the group; if that is because the fabric has changed, it first asks for a new routing.
void build_group_tree(osm_opensm_t& opensm, const Fabric& fabric, const MulticastTree& tree,
                      osm_mgrp_box_t& group);

/// Has OpenSM build every group's tree again. The caller must not hold the subnet's lock.
void rebuild_group_trees(osm_opensm_t& opensm);

}  // namespace weft::ib
