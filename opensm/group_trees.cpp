#include "opensm/group_trees.hpp"

#include <new>

#include <fmt/core.h>
#include <opensm/osm_mcast_mgr.h>

#include "support/error.hpp"

namespace weft::ib {
namespace {

/// The switch ports of the members. As in OpenSM's own trees, one that only sends gets its port too: OpenSM
/// builds no new tree when such a member starts to receive.
std::vector<const osm_physp_t*> member_ports(osm_mgrp_box_t& group) {
  cl_qlist_t list;
  cl_qmap_t map;
  const bool whole = osm_mcast_make_port_list_and_map(&list, &map, &group) == 0;
  std::vector<const osm_physp_t*> ports;
  for (cl_list_item_t* item = cl_qlist_head(&list); item != cl_qlist_end(&list); item = cl_qlist_next(item)) {
    const osm_physp_t* own = reinterpret_cast<osm_mcast_work_obj_t*>(item)->p_port->p_physp;
    const osm_physp_t* port = own->p_node->sw != nullptr ? own : osm_physp_get_remote(own);
    if (port != nullptr && port->p_node->sw != nullptr) ports.push_back(port);
  }
  osm_mcast_drop_port_list(&list);
  if (!whole) throw std::bad_alloc();
  return ports;
}

/// With its unicast cache, OpenSM keeps a routing when a switch goes.
[[noreturn]] void fail_as_outdated(osm_opensm_t& opensm, Lid lid) {
  if (opensm.sm.ucast_mgr.cache_valid) {
    osm_ucast_cache_invalidate(&opensm.sm.ucast_mgr);
    opensm.subn.force_heavy_sweep = TRUE;
    osm_sm_signal(&opensm.sm, OSM_SIGNAL_SWEEP);
  }
  throw JobFailure(fmt::format(
      "the fabric has changed under the tree of multicast group {:#x}, which waits for the next routing",
      raw(lid)));
}

}  // namespace

void build_group_tree(osm_opensm_t& opensm, const Fabric& fabric, const MulticastTree& tree,
                      osm_mgrp_box_t& group) {
  const Lid lid{group.mlid};
  osm_purge_mtree(&opensm.sm, &group);  // one that OpenSM built for another engine
  std::vector<SwitchPort> members;
  for (const osm_physp_t* member : member_ports(group)) {
    const auto port = find_port(fabric, *member);
    if (!port) fail_as_outdated(opensm, lid);
    members.push_back({fabric.graph().switch_of(port->node), port->port});
  }
  const MulticastGroup cut = tree.cut(lid, members);
  std::vector<std::pair<osm_switch_t*, PortNumber>> entries;
  for (const auto [at, port] : cut.ports) {
    osm_switch_t* target = osm_get_switch_by_guid(&opensm.subn, cl_hton64(raw(fabric.node(at).guid)));
    if (target == nullptr ||
        (port != management_port && osm_node_get_remote_node(target->p_node, raw(port), nullptr) == nullptr))
      fail_as_outdated(opensm, lid);
    if (raw(lid) - raw(broadcast_lid) >= target->mcast_tbl.num_entries) {
      throw JobFailure(fmt::format("the MFT of {} has no room for multicast group {:#x}",
                                   describe(fabric.node(at)), raw(lid)));
    }
    entries.emplace_back(target, port);
  }
  for (const auto& [target, port] : entries) osm_mcast_tbl_set(&target->mcast_tbl, raw(lid), raw(port));
  log_line(opensm, OSM_LOG_VERBOSE,
           fmt::format("multicast group {:#x} has {} members and {} switch ports", raw(lid), members.size(),
                       entries.size()));
}

void rebuild_group_trees(osm_opensm_t& opensm) {
  const WriteLock lock(opensm);
  for (unsigned lid = raw(broadcast_lid); lid <= opensm.subn.max_mcast_lid_ho; ++lid) {
    const ib_net16_t group = cl_hton16(lid);
    if (osm_get_mbox_by_mlid(&opensm.subn, group) != nullptr) osm_sm_reroute_mlid(&opensm.sm, group);
  }
}

}  // namespace weft::ib
