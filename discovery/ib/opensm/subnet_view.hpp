// OpenSM's picture of the subnet, in Weft's terms.
#pragma once

#include "topologies/fabric.hpp"

// OpenSM's structures depend on its configuration, which its headers include too late. One has a member
// called `delete`.
#include <complib/cl_types.h>
#include <opensm/osm_config.h>
#ifdef __clang__
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#define delete destroy
#include <opensm/osm_opensm.h>
#undef delete

namespace weft::ib {

/// The nodes and healthy links that OpenSM has found, with the LIDs that it gave them.
Fabric fabric_of(osm_subn_t& subnet);

/// The lanes that every link between switches will have, under OpenSM's options.
unsigned lanes_of(osm_opensm_t& opensm, const Fabric& fabric);

}  // namespace weft::ib
