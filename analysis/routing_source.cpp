#include "analysis/routing_source.hpp"

#include <filesystem>

#include "analysis/routing_change.hpp"
#include "routing/formats/certificate.hpp"
#include "routing/formats/guid_list.hpp"
#include "routing/formats/lane_files.hpp"
#include "routing/formats/routing_files.hpp"
#include "routing/lane_plan.hpp"
#include "routing/peers.hpp"
#include "support/error.hpp"
#include "support/folder_lock.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"

namespace weft::analysis {
namespace {

/// As `route --out` writes for adapters that are cabled back to back.
bool is_empty_dump(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::file_size(std::filesystem::is_directory(path) ? path / "opensm-lfts.dump" : path,
                                    absent) == 0;
}

/// Changes the routing's SL-to-VL tables to what would be programmed. The site's tables replace them, and so
/// does qos_sl2vl unless they are an engine's: OpenSM lets an engine overrule that option, and only folds the
/// result by max_op_vls.
void take_site(const Fabric& fabric, const SiteLanes& site, bool lanes_by_engine, SourcedRouting& routing) {
  LaneMap& lanes = routing.routing.lanes;
  if (site.tables) {
    lanes = *site.tables;
  } else if (site.qos && lanes_by_engine) {
    lanes.fold(fabric, site.qos->switch_ports.lanes);
  } else if (site.qos) {
    lanes = dumps::lane_map(fabric, *site.qos);
  }
  routing.qos = site.qos;
  if (!site.file.empty()) routing.files.push_back(site.file);
}

std::optional<ForwardingMode> asked_forwarding(const EngineRequest& request) {
  return request.forwarding.empty() ? request.options.forwarding : forwarding_mode(request.forwarding);
}

SourcedRouting with_forwarding(SourcedRouting result, std::optional<ForwardingMode> asked) {
  Routing& routing = result.routing;
  if (asked.value_or(ForwardingMode::Static) != ForwardingMode::Static &&
      routing.forwarding == ForwardingMode::Static)
    throw InputError(result.name,
                     fmt::format("has no port groups; route with {} forwarding", to_string(*asked)));
  routing.forwarding = asked.value_or(routing.forwarding);
  if (routing.forwarding == ForwardingMode::Static) routing.groups = {};
  return result;
}

}  // namespace

void announce(const Fabric& fabric, std::string_view step) {
  constexpr std::size_t many_entries = 10'000'000;
  if (fabric.graph().switch_count() * fabric.graph().endpoints().size() >= many_entries) progress(step);
}

SiteLanes read_site_lanes(const Fabric& fabric, const SiteLanesRequest& request) {
  if (!request.qos.empty())
    return {.file = request.qos, .qos = dumps::read_qos_options(read_text_file(request.qos))};
  if (!request.sl2vl.empty())
    return {.file = request.sl2vl, .tables = dumps::read_lane_map(request.sl2vl, fabric)};
  return {};
}

EngineOptions engine_options(const Fabric& fabric, const EngineRequest& request, const SiteLanes& site) {
  EngineOptions options = request.options;
  options.forwarding = asked_forwarding(request);
  if (site.qos && site.qos->lane_budget < options.lanes) {
    options.lanes = site.qos->lane_budget;
    progress(fmt::format("note: {} lowers the lane budget to {}", site.file, options.lanes));
  }
  if (!request.compute_nodes.empty())
    options.compute_nodes = dumps::read_guid_list(request.compute_nodes, fabric, dumps::Listed::Hosts);
  if (!request.io_nodes.empty())
    options.io_nodes = dumps::read_guid_list(request.io_nodes, fabric, dumps::Listed::Hosts);
  if (!request.root_switches.empty())
    options.root_switches = dumps::read_guid_list(request.root_switches, fabric, dumps::Listed::Switches);
  return options;
}

SourcedRouting run_engine(const Fabric& fabric, const Engine& engine, const EngineOptions& options,
                          const SiteLanes& site) {
  announce(fabric, fmt::format("routing with {}", engine.name));
  const Stopwatch stopwatch;
  TimedRouting timed = timed_route(fabric, engine, options);
  SourcedRouting result{{.name = std::string(engine.name)}, std::move(timed.routing)};
  result.route_seconds = timed.seconds.value_or(stopwatch.seconds());
  result.promises_deadlock_freedom = engine.promises_deadlock_freedom;
  result.compute_nodes = options.compute_nodes;
  const bool sets_lanes = !result.routing.lanes.is_default();
  take_site(fabric, site, sets_lanes, result);
  if (result.qos && sets_lanes && levels_in_use(fabric, result.routing.levels).count() == 1)
    join_with_site(fabric, result.routing, *result.qos);
  return result;
}

SourcedRouting read_routing(const Fabric& fabric, const TablesRequest& request, const SiteLanes& site,
                            std::optional<ForwardingMode> forwarding) {
  std::vector<Guid> compute_nodes;
  if (!request.compute_nodes.empty())
    compute_nodes = dumps::read_guid_list(request.compute_nodes, fabric, dumps::Listed::Hosts);
  announce(fabric, "reading " + request.path);
  const FolderLock lock(request.path, FolderLock::Access::Read);
  const bool needs_none = fabric.graph().switch_count() == 0 && is_empty_dump(request.path);
  dumps::RoutingFiles found = needs_none ? dumps::RoutingFiles{} : dumps::find_routing_files(request.path);
  if (!request.path_levels.empty()) found.path_levels = request.path_levels;
  if (!request.multicast.empty()) found.multicast = {request.multicast};
  if (!request.port_groups.empty()) found.port_groups = request.port_groups;
  if (!needs_none && found.port_groups.empty() &&
      forwarding.value_or(ForwardingMode::Static) != ForwardingMode::Static) {
    throw InputError(request.path,
                     fmt::format("has no port groups, which {} forwarding needs; add the site's "
                                 "ibdiagnet2.far, or route with an engine such as ar_updn",
                                 to_string(*forwarding)));
  }
  dumps::ReadTables read = needs_none
                               ? dumps::ReadTables{ForwardingTables(fabric)}
                               : dumps::read_tables(found.tables, fabric, found.multicast, found.port_groups);
  SourcedRouting result{{.name = request.path,
                         .assumes_one_lane = found.path_levels.empty(),
                         .files = found.tables,
                         .damaged = std::move(read.damaged)},
                        {.tables = std::move(read.tables), .multicast = std::move(read.multicast)}};
  result.compute_nodes = std::move(compute_nodes);
  result.routing.forwarding = forwarding.value_or(read.forwarding);
  if (result.routing.forwarding != ForwardingMode::Static) result.routing.groups = std::move(read.groups);
  if (!found.port_groups.empty()) result.files.push_back(found.port_groups);
  if (!request.multicast.empty() && result.routing.multicast.empty())
    warn(request.multicast + ": holds no multicast group, so multicast is not judged");
  if (!result.routing.multicast.empty())
    result.files.insert(result.files.end(), found.multicast.begin(), found.multicast.end());
  if (!found.path_levels.empty()) {
    UnknownLevels unknown;
    result.routing.levels = dumps::read_path_levels(found.path_levels, fabric, read.lids, &unknown);
    result.unknown_levels = unknown.count();
    result.files.push_back(found.path_levels);
  }
  bool lanes_by_engine = false;
  if (!found.sl2vl.empty() && !site.tables) {
    result.routing.lanes = dumps::read_lane_map(found.sl2vl, fabric);
    lanes_by_engine = site.qos && depends_on_in_port(fabric, result.routing.lanes);
    if (!site.qos || lanes_by_engine) result.files.push_back(found.sl2vl);
  }
  take_site(fabric, site, lanes_by_engine, result);
  return result;
}

SourcedRouting read_routing(const Fabric& fabric, const TablesRequest& request, const SiteLanes& site,
                            const EngineOptions& beside) {
  SourcedRouting result = read_routing(fabric, request, site, beside.forwarding);
  result.compute_nodes = beside.compute_nodes;
  return result;
}

SourcedRouting read_or_route(const Fabric& fabric, const RoutingRequest& request) {
  if (request.at_hand) return with_forwarding(*request.at_hand, asked_forwarding(request.routing));
  const SiteLanes site = read_site_lanes(fabric, request.site);
  if (!request.tables.path.empty()) {
    SourcedRouting routing = read_routing(fabric, request.tables, site, asked_forwarding(request.routing));
    if (!request.from.empty()) add_change(fabric, request, site, routing);
    return routing;
  }
  const Engine& engine = find_engine(request.engine);
  const EngineOptions options = engine_options(fabric, request.routing, site);
  if (request.from.empty()) return run_engine(fabric, engine, options, site);
  return run_repair(fabric, read_earlier_routing(fabric, request.from, site), engine, options, site);
}

std::optional<ChannelOrder> read_certificate(const Fabric& fabric, const std::string& path) {
  return path.empty() ? std::nullopt : std::optional(dumps::read_certificate(path, fabric));
}

}  // namespace weft::analysis
