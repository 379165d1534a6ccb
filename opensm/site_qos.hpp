// The QoS options of the running OpenSM.
#pragma once

#include "opensm/subnet_view.hpp"
#include "routing/formats/qos_options.hpp"

namespace weft::ib {

/// The options for the port's class, read as leniently as OpenSM reads them. No lane is folded.
dumps::PortQos site_qos(osm_opensm_t& opensm, const osm_physp_t& port);

/// The site's table for the external ports of switches.
LaneTable site_switch_table(const osm_subn_opt_t& options);

/// Has OpenSM program SL-to-VL tables and arbitration, now. If the site has QoS off, it stays off: its
/// options are set aside for OpenSM's default table and equal weights, and its policy is not applied. The
/// caller must not hold the subnet's lock.
void program_qos(osm_opensm_t& opensm);

}  // namespace weft::ib
