#include "analysis/judging.hpp"

#include <filesystem>

#include "routing/formats/certificate.hpp"
#include "routing/formats/guid_list.hpp"
#include "routing/formats/lane_files.hpp"
#include "routing/formats/routing_files.hpp"
#include "routing/formats/routing_folder.hpp"
#include "routing/lane_plan.hpp"
#include "support/folder_lock.hpp"
#include "support/log.hpp"
#include "support/output_file.hpp"
#include "support/output_folder.hpp"
#include "support/stopwatch.hpp"

namespace weft::analysis {
namespace {

/// Says that a step has begun, on fabrics where it takes a while.
void announce(const Fabric& fabric, std::string_view step) {
  constexpr std::size_t many_entries = 10'000'000;
  if (fabric.graph().switch_count() * fabric.graph().endpoints().size() >= many_entries) progress(step);
}

/// As `route --out` writes for adapters that are cabled back to back.
bool is_empty_dump(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::file_size(std::filesystem::is_directory(path) ? path / "opensm-lfts.dump" : path,
                                    absent) == 0;
}

void take_site(const Fabric& fabric, const SiteLanes& site, bool lanes_by_engine, SourcedRouting& routing) {
  site.apply(fabric, routing.routing.lanes, lanes_by_engine);
  routing.qos = site.qos;
  if (!site.file.empty()) routing.files.push_back(site.file);
}

CheckedRouting verify_routing(const Fabric& fabric, const SourcedRouting& routing,
                              const JudgeRequest& request) {
  CheckedRouting result{.name = routing.name,
                        .route_seconds = routing.route_seconds,
                        .assumes_one_lane = routing.assumes_one_lane,
                        .files = routing.files,
                        .damaged = routing.damaged,
                        .unknown_levels = routing.unknown_levels};
  if (routing.qos) {
    result.starved_lanes = dumps::starved_lanes(fabric, *routing.qos, routing.routing.lanes,
                                                levels_in_use(fabric, routing.routing.levels));
  }
  VerifyOptions options{
      .seed = request.seed, .bisections = request.bisections, .compute_nodes = routing.compute_nodes};
  if (!request.certificate.empty())
    options.certificate = dumps::read_certificate(request.certificate, fabric);

  announce(fabric, "verifying");
  const Stopwatch stopwatch;
  result.verdict = verify(fabric, routing.routing, options);
  result.verify_seconds = stopwatch.seconds();
  return result;
}

void certify(const Fabric& fabric, const std::string& path, CheckedRouting& checked) {
  if (path.empty()) return;
  if (!checked.verdict.deadlock_free()) return warn(path + " is not written: the routing can deadlock");
  if (checked.unknown_levels.all > 0) return warn(path + " is not written: some routes have an unknown SL");
  write_file(path, dumps::write_certificate(fabric, checked.verdict.channel_order));
  checked.written.push_back(path);
}

}  // namespace

bool CheckedRouting::passed(CheckScope scope) const {
  if (!damaged.empty() || !starved_lanes.empty() || verdict.certificate == CertificateStatus::Refused)
    return false;
  if ((scope.hosts_only ? unknown_levels.between_hosts : unknown_levels.all) > 0) return false;
  if (scope.sl0 && verdict.safe.level0 < scope.routes()) return false;
  return (scope.hosts_only ? verdict.unreachable == 0 : verdict.complete()) &&
         verdict.safe[scope.use()] >= scope.routes();
}

EngineOptions engine_options(const Fabric& fabric, const EngineRequest& request, const SiteLanes& site) {
  EngineOptions options = request.options;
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
  SourcedRouting result{std::string(engine.name), route(fabric, engine, options), stopwatch.seconds()};
  result.compute_nodes = options.compute_nodes;
  const bool sets_lanes = !result.routing.lanes.is_default();
  take_site(fabric, site, sets_lanes, result);
  if (result.qos && sets_lanes && levels_in_use(fabric, result.routing.levels).count() == 1)
    join_with_site(fabric, result.routing, *result.qos);
  return result;
}

SourcedRouting read_routing(const Fabric& fabric, const TablesRequest& request, const SiteLanes& site) {
  std::vector<Guid> compute_nodes;
  if (!request.compute_nodes.empty())
    compute_nodes = dumps::read_guid_list(request.compute_nodes, fabric, dumps::Listed::Hosts);
  announce(fabric, "reading " + request.path);
  const FolderLock lock(request.path, FolderLock::Access::Read);
  const bool needs_none = fabric.graph().switch_count() == 0 && is_empty_dump(request.path);
  dumps::RoutingFiles found = needs_none ? dumps::RoutingFiles{} : dumps::find_routing_files(request.path);
  if (!request.path_levels.empty()) found.path_levels = request.path_levels;
  if (!request.multicast.empty()) found.multicast = {request.multicast};
  dumps::ReadTables read = needs_none ? dumps::ReadTables{ForwardingTables(fabric)}
                                      : dumps::read_tables(found.tables, fabric, found.multicast);
  SourcedRouting result{.name = request.path,
                        .routing = {.tables = std::move(read.tables), .multicast = std::move(read.multicast)},
                        .assumes_one_lane = found.path_levels.empty(),
                        .files = found.tables,
                        .damaged = std::move(read.damaged),
                        .compute_nodes = std::move(compute_nodes)};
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
  SourcedRouting result = read_routing(fabric, request, site);
  result.compute_nodes = beside.compute_nodes;
  return result;
}

SourcedRouting read_or_route(const Fabric& fabric, const TablesRequest& tables, const std::string& engine,
                             const EngineRequest& request, const SiteLanesRequest& site_request) {
  const SiteLanes site = read_site_lanes(fabric, site_request);
  if (!tables.path.empty()) return read_routing(fabric, tables, site);
  return run_engine(fabric, find_engine(engine), engine_options(fabric, request, site), site);
}

CheckedRouting judge(const Fabric& fabric, const SourcedRouting& routing, const JudgeRequest& request) {
  CheckedRouting result = verify_routing(fabric, routing, request);
  certify(fabric, request.write_certificate, result);
  return result;
}

CheckedRouting route_and_judge(const Fabric& fabric, const Engine& engine,
                               const EngineRequest& engine_request, const JudgeRequest& request,
                               const std::string& out) {
  const SiteLanes site = read_site_lanes(fabric, request.site);
  const SourcedRouting routing =
      run_engine(fabric, engine, engine_options(fabric, engine_request, site), site);
  CheckedRouting result = verify_routing(fabric, routing, request);
  result.broken_promise = engine.promises_deadlock_freedom && !result.verdict.deadlock_free();
  if (result.broken_promise) return result;
  if (!out.empty()) make_folder(out);  // the certificate may go there
  certify(fabric, request.write_certificate, result);
  if (out.empty()) return result;
  announce(fabric, "writing " + out);
  dumps::write_routing_folder(out, fabric, routing.routing);
  result.written.push_back(out);
  progress(
      result.verdict.lanes > 1
          ? "note: `opensm -R file` loads no lanes, so the verdict holds only with the OpenSM plug-in"
          : "note: `opensm -R file` loads no multicast trees, and OpenSM's own can close a credit loop; the "
            "OpenSM plug-in loads all");
  return result;
}

}  // namespace weft::analysis
