// An OpenSM plug-in that offers each Weft engine as the routing engine "weft-NAME", and weave as "weave" too.
// OpenSM holds its subnet lock for writing while it routes and for reading while it asks for levels.

#include <algorithm>
#include <cstdio>
#include <list>
#include <optional>

#include <fmt/core.h>
#include <opensm/osm_version.h>

#include "discovery/ib/opensm/subnet_view.hpp"
#include "routing/engine.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"

namespace weft::ib {
namespace {

struct Routed {
  Fabric fabric;
  PathLevels levels;
  unsigned lanes;
};

struct OfferedEngine {
  std::string name;
  const Engine& engine;
  osm_opensm_t& opensm;
  std::optional<Routed> routed;
};
using Offers = std::list<OfferedEngine>;

void log_line(osm_opensm_t& opensm, osm_log_level_t level, std::string_view message) {
  osm_log(&opensm.log, level, "weft: %.*s\n", static_cast<int>(message.size()), message.data());
}

unsigned lanes_used(const Fabric& fabric, const PathLevels& levels) {
  ServiceLevel highest{0};
  if (!levels.assigned()) return 1;
  for (const Endpoint& endpoint : fabric.graph().endpoints()) {
    for (const Lid lid : endpoint.lids()) highest = std::max(highest, std::ranges::max(levels.toward(lid)));
  }
  return raw(highest) + 1;
}

void hand_over(osm_subn_t& subnet, const Fabric& fabric, const ForwardingTables& tables) {
  for (const SwitchId id : fabric.graph().switches()) {
    osm_switch_t* target = osm_get_switch_by_guid(&subnet, cl_hton64(raw(fabric.node(id).guid)));
    if (target == nullptr) continue;
    for (unsigned lid = 0; lid <= target->max_lid_ho; ++lid)
      target->new_lft[lid] = raw(tables.port(id, static_cast<Lid>(lid)));
  }
}

int build_tables(void* context) {
  auto& offer = *static_cast<OfferedEngine*>(context);
  osm_opensm_t& opensm = offer.opensm;
  try {
    const Stopwatch stopwatch;
    const Fabric fabric = fabric_of(opensm.subn);
    const unsigned budget = lanes_of(opensm, fabric);
    Routing routing = route(fabric, offer.engine, {.lanes = budget});
    hand_over(opensm.subn, fabric, routing.tables);
    const unsigned lanes = lanes_used(fabric, routing.levels);
    offer.routed = Routed{fabric, std::move(routing.levels), lanes};
    log_line(opensm, OSM_LOG_INFO,
             fmt::format("{} routed {} switches on {} of {} lanes in {:.3f} s", offer.engine.name,
                         fabric.graph().switch_count(), lanes, budget, stopwatch.seconds()));
    if (lanes > 1 && !opensm.subn.opt.qos) {
      log_line(opensm, OSM_LOG_INFO, "turning QoS on, as without it no SL-to-VL table is programmed");
      opensm.subn.opt.qos = TRUE;
    }
    return 0;
  } catch (const std::exception& error) {
    log_line(opensm, OSM_LOG_ERROR, error.what());
    return -1;
  }
}

std::uint8_t path_level(void* context, std::uint8_t hint, const ib_net16_t source,
                        const ib_net16_t destination) {
  const auto& routed = static_cast<const OfferedEngine*>(context)->routed;
  const auto from = routed ? routed->fabric.find_endpoint(Lid{cl_ntoh16(source)}) : std::nullopt;
  // On one lane the routes are safe at any level, so a QoS policy keeps its choice.
  if (!from || routed->lanes == 1) return hint;
  return raw(routed->levels.level(*from, Lid{cl_ntoh16(destination)}));
}

/// Deadlock freedom needs level n on lane n, whatever the options say.
void map_levels(void* context, osm_physp_t* /*port*/, std::uint8_t /*in*/, std::uint8_t /*out*/,
                ib_slvl_table_t* table) {
  const auto& routed = static_cast<const OfferedEngine*>(context)->routed;
  if (!routed || routed->lanes == 1) return;
  for (unsigned level = 0; level < routed->lanes; ++level) ib_slvl_table_set(table, level, level);
}

int set_up(osm_routing_engine* engine, osm_opensm_t* /*opensm*/) {
  engine->ucast_build_fwd_tables = build_tables;
  engine->path_sl = path_level;
  engine->update_sl2vl = map_levels;
  return 0;
}

void* create(osm_opensm_t* opensm) {
  // OpenSM compares only version numbers, but its structures also differ with the options it was built with.
  if (opensm->sm.p_subn != &opensm->subn || opensm->sm.p_log != &opensm->log) {
    std::fputs("weft: this plug-in was built with the headers of another build of OpenSM\n", stderr);
    return nullptr;
  }
  set_log_sink([opensm](LogLevel, std::string_view message) { log_line(*opensm, OSM_LOG_INFO, message); });
  auto* offers = new Offers;
  for (const Engine& engine : engines()) {
    offers->push_back({fmt::format("weft-{}", engine.name), engine, *opensm});
    if (engine.name == "weave") offers->push_back({"weave", engine, *opensm});
  }
  for (OfferedEngine& offer : *offers) {
    const external_routing_engine_module_t module{offer.name.c_str(), set_up, &offer};
    if (osm_register_external_routing_engine(opensm, &module, &offer) != CL_SUCCESS) {
      log_line(*opensm, OSM_LOG_ERROR, "cannot register the routing engine " + offer.name);
    }
  }
  return offers;
}

void destroy(void* offers) {
  set_log_sink([](LogLevel, std::string_view) {});
  delete static_cast<Offers*>(offers);
}

}  // namespace
}  // namespace weft::ib

extern "C" {
[[gnu::visibility("default")]] osm_event_plugin_t osm_event_plugin{OSM_VERSION, weft::ib::create,
                                                                   weft::ib::destroy, nullptr};
}
