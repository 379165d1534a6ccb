// An OpenSM plug-in that offers each Weft engine as the routing engine "weft-NAME", and weave as "weave" too.
// Each routing installs only the hooks that it needs, so that OpenSM does the rest as it would on its own.
// OpenSM holds its subnet lock for reading while it asks for levels, and for writing in the other hooks.

#include <bit>
#include <cstdio>
#include <list>
#include <optional>

#include <fmt/core.h>
#include <opensm/osm_version.h>

#include "opensm/group_trees.hpp"
#include "opensm/lane_programmer.hpp"
#include "opensm/table_programmer.hpp"
#include "routing/repair/rerouting.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"

namespace weft::ib {
namespace {

struct Plugin;

struct OfferedEngine {
  std::string name;
  const Engine& engine;
  Plugin& plugin;
  std::vector<osm_routing_engine*> hooks;  // one for each time that routing_engine names it
};

struct Routed : RoutedFabric {
  std::optional<MulticastTree> tree;
  const Engine* engine = nullptr;
  unsigned budget = 0;
};

struct Plugin {
  osm_opensm_t& opensm;
  LaneProgrammer lanes{opensm};
  std::list<OfferedEngine> offers;
  std::optional<Routed> routed;  // by the last engine that succeeded
  bool is_sweeping = false;      // otherwise a routing is the console's `reroute`
};

Plugin& plugin_of(void* offer) { return static_cast<OfferedEngine*>(offer)->plugin; }

/// Returns false, and logs why, if `work` throws. No exception may reach OpenSM.
template <class Work>
bool succeeds(Plugin& plugin, const Work& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    log_line(plugin.opensm, OSM_LOG_ERROR, error.what());
    return false;
  }
}

std::uint8_t path_level(void* context, std::uint8_t hint, const ib_net16_t source,
                        const ib_net16_t destination) {
  const auto& routed = plugin_of(context).routed;
  const auto from = routed ? routed->fabric.find_endpoint(Lid{cl_ntoh16(source)}) : std::nullopt;
  return routed && from ? raw(routed->routing.levels.level(*from, Lid{cl_ntoh16(destination)})) : hint;
}

void map_levels(void* context, osm_physp_t* port, std::uint8_t in, std::uint8_t /*out*/,
                ib_slvl_table_t* table) {
  plugin_of(context).lanes.map_levels(*port, PortNumber{in}, *table);
}

void weigh_lanes(void* context, osm_physp_t* port, std::uint8_t /*port_number*/, ib_vl_arb_table_t* block,
                 unsigned length, unsigned block_number) {
  Plugin& plugin = plugin_of(context);
  succeeds(plugin, [&] { plugin.lanes.weigh_lanes(*port, {block->vl_entry, length}, block_number); });
}

ib_api_status_t build_tree(void* context, osm_mgrp_box_t* group) {
  Plugin& plugin = plugin_of(context);
  const auto build = [&] {
    const Routed& routed = plugin.routed.value();
    build_group_tree(plugin.opensm, routed.fabric, routed.tree.value(), *group);
  };
  return succeeds(plugin, build) ? IB_SUCCESS : IB_ERROR;
}

unsigned lane_budget(const osm_subn_opt_t& options, unsigned lanes) {
  const unsigned configured =
      options.qos_swe_options.max_vls != 0 ? options.qos_swe_options.max_vls : options.qos_options.max_vls;
  return configured == 0 || configured >= lanes ? lanes : std::bit_floor(configured);
}

bool is_symmetric(const Fabric& fabric, const PathLevels& levels) {
  const auto& endpoints = fabric.graph().endpoints();
  for (const EndpointId a : endpoints.ids()) {
    for (const EndpointId b : IdRange<EndpointId>(0, raw(a))) {
      if (levels.level(a, endpoints[b].address.lid) != levels.level(b, endpoints[a].address.lid))
        return false;
    }
  }
  return true;
}

/// The routing that the switches hold, if this sweep should repair it.
const Routed* routing_to_repair(const OfferedEngine& offer, unsigned budget) {
  const Plugin& plugin = offer.plugin;
  const osm_subn_t& subnet = plugin.opensm.subn;
  const char* options = subnet.opt.event_plugin_options;
  if (!plugin.is_sweeping || subnet.first_time_master_sweep || subnet.coming_out_of_standby ||
      (options != nullptr && std::string_view(options).find("weft_no_repair") != std::string_view::npos)) {
    return nullptr;
  }
  const std::optional<Routed>& routed = plugin.routed;
  return routed && routed->engine == &offer.engine && routed->budget == budget ? &*routed : nullptr;
}

/// Takes the cables that leave the spanning tree out of all groups. OpenSM adds the new ones after the LFTs.
void shrink_trees(Plugin& plugin, const Fabric& fabric, const Routing& before, const Routing& after) {
  const std::vector<MulticastGroup> common = common_ports(before.multicast, after.multicast);
  if (common.empty() || common == before.multicast || plugin.opensm.subn.opt.disable_multicast) return;
  plugin.routed = Routed{{fabric, before}, MulticastTree(fabric.graph(), common.front())};
  send_group_trees(plugin.opensm);
}

void deploy(OfferedEngine& offer) {
  Plugin& plugin = offer.plugin;
  osm_opensm_t& opensm = plugin.opensm;
  const Stopwatch stopwatch;
  const Fabric fabric = fabric_of(opensm.subn);
  const unsigned lanes = lanes_of(opensm, fabric), budget = lane_budget(opensm.subn.opt, lanes);
  std::optional<Rerouting> change;
  if (const Routed* earlier = routing_to_repair(offer, budget))
    change = reroute(*earlier, fabric, offer.engine, {.lanes = budget});
  Routing routing = change ? std::move(change->routing) : route(fabric, offer.engine, {.lanes = budget});
  LanePlan plan(fabric, routing, lanes);
  log_line(opensm, OSM_LOG_INFO,
           fmt::format("{} routed {} switches on {} of {} lanes in {:.3f} s", offer.engine.name,
                       fabric.graph().switch_count(), plan.lanes_used(), budget, stopwatch.seconds()));
  if (change) {
    log_line(opensm, change->afresh ? OSM_LOG_ERROR : OSM_LOG_INFO,
             fmt::format("{}: {}", change->afresh ? "routed from scratch" : "repaired", describe(*change)));
  }
  const bool sets_lanes = plan.lanes_used() > 1, sets_levels = plan.has_route_levels();
  if (sets_levels && !offer.engine.promises_connections && !is_symmetric(fabric, routing.levels)) {
    log_line(opensm, OSM_LOG_INFO,
             "some paths have another SL on the way back, yet OpenSM calls them reversible: connections can "
             "deadlock");
  }
  std::optional<MulticastTree> tree;
  if (routing.multicast.empty()) {
    log_line(opensm, OSM_LOG_INFO,
             "the engine gives no tree, so OpenSM builds those for multicast; they can close a credit loop");
  } else {
    tree.emplace(fabric.graph(), routing.multicast.front());
  }

  if (sets_lanes) {
    plugin.lanes.adopt(fabric, std::move(plan));
  } else {
    plugin.lanes.withdraw();
  }
  if (change) {
    // While the lock is released, OpenSM must find the hooks for path records and multicast.
    opensm.routing_engine_used = offer.hooks.front();
    hand_over(opensm, fabric, change->before.tables);
    shrink_trees(plugin, fabric, change->before, routing);
    change_in_steps(opensm, fabric, change->change_over);
  } else {
    hand_over(opensm, fabric, routing.tables);
  }
  for (osm_routing_engine* hooks : offer.hooks) {
    hooks->path_sl = sets_levels ? path_level : nullptr;
    hooks->update_sl2vl = sets_lanes ? map_levels : nullptr;  // this also turns optimised programming off
    hooks->update_vlarb = sets_lanes ? weigh_lanes : nullptr;
    hooks->mcast_build_stree = tree ? build_tree : nullptr;
  }
  plugin.routed =
      Routed{{fabric, std::move(routing), change ? std::move(change->displaced) : std::vector<OriginEntry>()},
             std::move(tree),
             &offer.engine,
             budget};
}

int build_tables(void* context) {
  return succeeds(plugin_of(context), [&] { deploy(*static_cast<OfferedEngine*>(context)); }) ? 0 : -1;
}

int set_up(osm_routing_engine* hooks, osm_opensm_t* /*opensm*/) {
  hooks->ucast_build_fwd_tables = build_tables;
  static_cast<OfferedEngine*>(hooks->context)->hooks.push_back(hooks);
  return 0;
}

void after_routing(Plugin& plugin, bool reroute_only) {
  const osm_routing_engine* used = plugin.opensm.routing_engine_used;
  const bool ours = used != nullptr && used->ucast_build_fwd_tables == build_tables;
  if (!ours) {
    plugin.lanes.withdraw();
    if (plugin.routed) plugin.routed->engine = nullptr;
  }
  plugin.is_sweeping = false;
  plugin.lanes.after_routing();
  // The console's `reroute` leaves multicast as it was.
  if (reroute_only && plugin.routed) rebuild_group_trees(plugin.opensm);
}

/// These three events come from the thread that sweeps.
void report(void* context, osm_epi_event_id_t event, void* data) {
  auto& plugin = *static_cast<Plugin*>(context);
  succeeds(plugin, [&] {
    if (event == OSM_EVENT_ID_HEAVY_SWEEP_DONE) {
      plugin.is_sweeping = true;
      plugin.lanes.after_discovery();
    }
    if (event == OSM_EVENT_ID_UCAST_ROUTING_DONE)
      after_routing(plugin, reinterpret_cast<std::uintptr_t>(data) == UCAST_ROUTING_REROUTE);
    if (event == OSM_EVENT_ID_SUBNET_UP) plugin.lanes.after_sweep();
  });
}

void* create(osm_opensm_t* opensm) {
  // OpenSM compares only version numbers, but its structures also differ with the options it was built with.
  if (opensm->sm.p_subn != &opensm->subn || opensm->sm.p_log != &opensm->log) {
    std::fputs("weft: this plug-in was built with the headers of another build of OpenSM\n", stderr);
    return nullptr;
  }
  set_log_sink([opensm](LogLevel, std::string_view message) { log_line(*opensm, OSM_LOG_INFO, message); });
  auto* plugin = new Plugin{*opensm};
  for (const Engine& engine : engines()) {
    if (engine.name == "ar_updn") continue;  // OpenSM cannot program port groups
    plugin->offers.push_back({fmt::format("weft-{}", engine.name), engine, *plugin});
    if (engine.name == "weave") plugin->offers.push_back({"weave", engine, *plugin});
  }
  for (OfferedEngine& offer : plugin->offers) {
    const external_routing_engine_module_t module{offer.name.c_str(), set_up, &offer};
    if (osm_register_external_routing_engine(opensm, &module, &offer) != CL_SUCCESS) {
      log_line(*opensm, OSM_LOG_ERROR, "cannot register the routing engine " + offer.name);
    }
  }
  return plugin;
}

void destroy(void* plugin) {
  set_log_sink([](LogLevel, std::string_view) {});
  delete static_cast<Plugin*>(plugin);
}

}  // namespace
}  // namespace weft::ib

extern "C" {
[[gnu::visibility("default")]] osm_event_plugin_t osm_event_plugin{OSM_VERSION, weft::ib::create,
                                                                   weft::ib::destroy, weft::ib::report};
}
