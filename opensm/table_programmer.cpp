#include "opensm/table_programmer.hpp"

#include <algorithm>

#include <fmt/core.h>

// OpenSM exports these, but declares them in no header.
extern "C" int wait_for_pending_transactions(osm_stats_t* stats);
extern "C" int osm_mcast_mgr_process(osm_sm_t* manager, boolean_t all_groups);

namespace weft::ib {
namespace {

constexpr unsigned most_sends = 2;

osm_switch_t* switch_of(osm_opensm_t& opensm, const Fabric& fabric, SwitchId id) {
  return osm_get_switch_by_guid(&opensm.subn, cl_hton64(raw(fabric.node(id).guid)));
}

/// Sends the new LFTs and waits for the answers, which OpenSM keeps as its copies. Returns the switches that
/// have not confirmed theirs. Those in `silent` are passed over, as each wait for them would take seconds.
std::vector<osm_switch_t*> send_tables(osm_opensm_t& opensm, const Fabric& fabric,
                                       const std::vector<osm_switch_t*>& silent) {
  for (osm_switch_t* target : silent) std::copy_n(target->new_lft, target->lft_size, target->lft);
  std::vector<osm_switch_t*> unconfirmed;
  for (unsigned sends = 0; sends < most_sends; ++sends) {
    osm_ucast_mgr_set_fwd_tables(&opensm.sm.ucast_mgr);
    cl_plock_release(&opensm.lock);  // the threads that receive need it
    const bool is_exiting = wait_for_pending_transactions(&opensm.stats) != 0;
    cl_plock_excl_acquire(&opensm.lock);
    unconfirmed.clear();
    for (const SwitchId id : fabric.graph().switches()) {
      osm_switch_t* target = switch_of(opensm, fabric, id);
      if (target != nullptr &&
          !std::equal(target->lft, target->lft + target->max_lid_ho + 1, target->new_lft))
        unconfirmed.push_back(target);
    }
    if (unconfirmed.empty() || is_exiting) break;
  }
  return unconfirmed;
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
  std::vector<osm_switch_t*> silent;
  const auto finish_step = [&] {
    for (osm_switch_t* target : send_tables(opensm, fabric, silent)) {
      if (std::ranges::count(silent, target) > 0) continue;
      silent.push_back(target);
      log_line(opensm, OSM_LOG_ERROR,
               fmt::format("switch {:#018x} has not confirmed step {} of the change-over, so loops can form",
                           cl_ntoh64(osm_node_get_node_guid(target->p_node)), step));
    }
  };
  for (const EntryChange& change : change_over) {
    if (change.step != step) finish_step();
    step = change.step;
    osm_switch_t* target = switch_of(opensm, fabric, change.at);
    if (target != nullptr && raw(change.lid) <= target->max_lid_ho)
      target->new_lft[raw(change.lid)] = raw(change.port);
  }
  if (step > 0) finish_step();
  // With a zeroed copy, OpenSM sends the whole table when the hook returns.
  for (osm_switch_t* target : silent) std::fill_n(target->lft, target->lft_size, 0);
}

}  // namespace weft::ib
