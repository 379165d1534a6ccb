#include "harness/judging.hpp"

#include <filesystem>

#include "routing/formats/certificate.hpp"
#include "routing/formats/guid_list.hpp"
#include "routing/formats/lane_files.hpp"
#include "routing/formats/qos_options.hpp"
#include "routing/formats/routing_folder.hpp"
#include "support/log.hpp"
#include "support/output_file.hpp"
#include "support/output_folder.hpp"
#include "support/stopwatch.hpp"

namespace weft {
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

}  // namespace

bool Judgement::passed(bool hosts_only) const {
  if (!damaged.empty() || !starved_lanes.empty() || verdict.certificate == CertificateStatus::Refused)
    return false;
  return hosts_only ? verdict.unreachable == 0 && !verdict.credit_loop_hosts
                    : verdict.complete() && verdict.deadlock_free();
}

EngineOptions engine_options(const Fabric& fabric, const EngineRequest& request) {
  EngineOptions options = request.options;
  if (!request.compute_nodes.empty())
    options.compute_nodes = read_guid_list(request.compute_nodes, fabric, Listed::Hosts);
  if (!request.io_nodes.empty()) options.io_nodes = read_guid_list(request.io_nodes, fabric, Listed::Hosts);
  if (!request.root_switches.empty())
    options.root_switches = read_guid_list(request.root_switches, fabric, Listed::Switches);
  return options;
}

SourcedRouting run_engine(const Fabric& fabric, const Engine& engine, const EngineOptions& options) {
  announce(fabric, fmt::format("routing with {}", engine.name));
  const Stopwatch stopwatch;
  return {std::string(engine.name), route(fabric, engine, options), stopwatch.seconds()};
}

SourcedRouting read_routing(const Fabric& fabric, const TablesRequest& request) {
  announce(fabric, "reading " + request.path);
  const bool needs_none = fabric.graph().switch_count() == 0 && is_empty_dump(request.path);
  const RoutingFiles found = needs_none ? RoutingFiles{} : find_routing_files(request.path);
  const std::string& path_levels = request.path_levels.empty() ? found.path_levels : request.path_levels;
  ReadTables read = needs_none ? ReadTables{ForwardingTables(fabric)} : read_tables(found.tables, fabric);
  SourcedRouting result{.name = request.path,
                        .routing = {std::move(read.tables), {}},
                        .assumes_one_lane = path_levels.empty(),
                        .sl2vl = found.sl2vl,
                        .files = found.tables,
                        .damaged = std::move(read.damaged)};
  if (!path_levels.empty()) {
    result.routing.levels = read_path_levels(path_levels, fabric, read.lids);
    result.files.push_back(path_levels);
  }
  return result;
}

SourcedRouting read_or_route(const Fabric& fabric, const TablesRequest& tables, const std::string& engine,
                             const EngineRequest& request) {
  if (!tables.path.empty()) return read_routing(fabric, tables);
  return run_engine(fabric, find_engine(engine), engine_options(fabric, request));
}

LaneMap requested_lane_map(const Fabric& fabric, const SourcedRouting& routing, const JudgeRequest& request) {
  if (!request.qos.empty()) return lane_map(fabric, read_qos_options(read_text_file(request.qos)));
  const std::string& path = request.sl2vl.empty() ? routing.sl2vl : request.sl2vl;
  return path.empty() ? LaneMap() : read_lane_map(path, fabric);
}

Judgement judge(const Fabric& fabric, const SourcedRouting& routing, const JudgeRequest& request) {
  Judgement result{.name = routing.name,
                   .route_seconds = routing.route_seconds,
                   .assumes_one_lane = routing.assumes_one_lane,
                   .files = routing.files,
                   .damaged = routing.damaged};
  VerifyOptions options{request.seed, request.bisections};
  if (request.qos.empty()) {
    options.lane_map = requested_lane_map(fabric, routing, request);
    if (!request.sl2vl.empty() || !routing.sl2vl.empty())
      result.files.push_back(request.sl2vl.empty() ? routing.sl2vl : request.sl2vl);
  } else {
    const QosOptions qos = read_qos_options(read_text_file(request.qos));
    options.lane_map = lane_map(fabric, qos);
    result.starved_lanes = starved_lanes(fabric, qos, levels_in_use(fabric, routing.routing.levels));
    result.files.push_back(request.qos);
  }
  if (!request.certificate.empty()) options.certificate = read_certificate(request.certificate, fabric);

  announce(fabric, "verifying");
  const Stopwatch stopwatch;
  result.verdict = verify(fabric, routing.routing, options);
  result.verify_seconds = stopwatch.seconds();

  if (request.write_certificate.empty()) return result;
  if (result.verdict.deadlock_free()) {
    write_file(request.write_certificate, write_certificate(fabric, result.verdict.channel_order));
    result.written.push_back(request.write_certificate);
  } else {
    warn(fmt::format("{} is not written: the routing can deadlock", request.write_certificate));
  }
  return result;
}

Judgement route_and_judge(const Fabric& fabric, const Engine& engine, const EngineRequest& engine_request,
                          const JudgeRequest& request, const std::string& out) {
  const SourcedRouting routing = run_engine(fabric, engine, engine_options(fabric, engine_request));
  if (out.empty()) return judge(fabric, routing, request);
  // A bad mapping must not cost an earlier run's tables, and a certificate may go into the new folder.
  make_folder(out);
  Judgement result = judge(fabric, routing, request);
  announce(fabric, "writing " + out);
  write_routing_folder(out, fabric, routing.routing);
  result.written.push_back(out);
  if (result.verdict.lanes > 1)
    progress(
        "note: `opensm -R file` loads no lanes; for that, route with --lanes 1, or else use the OpenSM "
        "plug-in");
  return result;
}

}  // namespace weft
