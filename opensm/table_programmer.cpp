#include "opensm/table_programmer.hpp"

#include <algorithm>

#include <fmt/core.h>

// OpenSM exports these, but declares them in no header.
extern "C" int wait_for_pending_transactions(osm_stats_t* stats);
extern "C" int osm_mcast_mgr_process(osm_sm_t* manager, boolean_t all_groups);

namespace weft::ib {
namespace {

constexpr unsigned most_sends = 4;

osm_switch_t* switch_of(osm_opensm_t& opensm, const Fabric& fabric, SwitchId id) {
  return osm_get_switch_by_guid(&opensm.subn, cl_hton64(raw(fabric.node(id).guid)));
}

/// False if some switch has not answered with its new table. OpenSM keeps the answers as its copy.
bool send_tables(osm_opensm_t& opensm, const Fabric& fabric) {
  for (unsigned sends = 0; sends < most_sends; ++sends) {
    osm_ucast_mgr_set_fwd_tables(&opensm.sm.ucast_mgr);
    cl_plock_release(&opensm.lock);  // the threads that receive need it
    const bool is_exiting = wait_for_pending_transactions(&opensm.stats) != 0;
    cl_plock_excl_acquire(&opensm.lock);
    bool is_confirmed = true;
    for (const SwitchId id : fabric.graph().switches()) {
      const osm_switch_t* target = switch_of(opensm, fabric, id);
      is_confirmed &=
          target == nullptr || std::equal(target->lft, target->lft + target->max_lid_ho + 1, target->new_lft);
    }
    if (is_confirmed || is_exiting) return is_confirmed;
  }
  return false;
}

}  // namespace

void hand_over(osm_opensm_t& opensm, const Fabric& fabric, const ForwardingTables& tables) {
  for (const SwitchId id : fabric.graph().switches()) {
    osm_switch_t* target = switch_of(opensm, fabric, id);
    if (target == nullptr) continue;
    for (unsigned lid = 0; lid <= target->max_lid_ho; ++lid)
      target->new_lft[lid] = raw(tables.port(id, static_cast<Lid>(lid)));
  }
}

void send_group_trees(osm_opensm_t& opensm) {
  cl_plock_release(&opensm.lock);
  osm_mcast_mgr_process(&opensm.sm, TRUE);
  wait_for_pending_transactions(&opensm.stats);
  cl_plock_excl_acquire(&opensm.lock);
}

void change_in_steps(osm_opensm_t& opensm, const Fabric& fabric, const ChangeOver& change_over) {
  std::uint32_t step = 0;
  const auto finish_step = [&] {
    if (send_tables(opensm, fabric)) return;
    log_line(
        opensm, OSM_LOG_ERROR,
        fmt::format("some switches have not confirmed step {} of the change-over, so loops can form", step));
  };
  for (const EntryChange& change : change_over) {
    if (change.step != step) finish_step();
    step = change.step;
    osm_switch_t* target = switch_of(opensm, fabric, change.at);
    if (target != nullptr && raw(change.lid) <= target->max_lid_ho)
      target->new_lft[raw(change.lid)] = raw(change.port);
  }
  if (step > 0) finish_step();
}

}  // namespace weft::ib
