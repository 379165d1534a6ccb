#include "harness/cables/fabric_view.hpp"

#include <zlib.h>

#include "harness/ib/discovery_run.hpp"
#include "support/error.hpp"
#include "topologies/load.hpp"

namespace weft {
namespace {

std::string pack_host_tables(const Fabric& fabric, const ForwardingTables& tables) {
  const SwitchGraph& graph = fabric.graph();
  if (graph.switch_count() * graph.host_count() > max_view_table_entries) return {};
  std::vector<Bytef> ports;
  for (const Endpoint& endpoint : graph.endpoints()) {
    if (!endpoint.is_host()) continue;
    for (const PortNumber port : tables.toward(endpoint.address.lid)) ports.push_back(raw(port));
  }
  uLongf size = compressBound(ports.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, ports.data(), ports.size(), Z_BEST_SPEED) !=
      Z_OK)
    throw std::bad_alloc();
  return packed.substr(0, size);
}

FabricView discover(const Fabric& truth, const ViewRequest& request) {
  ib::EmulatorOptions emulation = ib::emulation_for_discovery;
  emulation.faults = request.faults;
  emulation.seed = request.judging.seed;
  const ib::DiscoveryRun run = ib::discover_emulated(truth, emulation);
  const ib::Score& score = *run.score;
  return {.fabric = ib::with_structure(run.found.fabric, truth),
          .expected = truth,
          .discoveries = {{"InfiniBand", score.missing.size(), score.wrong.size(), score.undecided.size()}}};
}

}  // namespace

std::shared_ptr<const RoutingView> view_routing(const Fabric& fabric, const Routing& routing,
                                                Judgement judgement) {
  CableRoutes cables = count_cable_routes(fabric, routing.tables, judgement.verdict);
  return std::make_shared<RoutingView>(
      RoutingView{std::move(judgement), std::move(cables), pack_host_tables(fabric, routing.tables)});
}

FabricView view_fabric(const Fabric& fabric, const ViewRequest& request) {
  for (const std::string& name : request.engines) find_engine(name);
  FabricView view = request.discover ? discover(fabric, request) : FabricView{fabric};
  if (!request.expected.empty()) view.expected = load_fabric(request.expected);
  if (!request.counters.empty())
    view.counters = read_counters(read_text_file(request.counters), view.fabric, request.columns);
  const auto add = [&](const std::string& name, const SourcedRouting& routing) {
    view.routings.push_back(
        {name, view_routing(view.fabric, routing.routing, judge(view.fabric, routing, request.judging))});
  };
  const SiteLanes site = read_site_lanes(view.fabric, request.judging.site);
  const EngineOptions options = engine_options(view.fabric, request.routing, site);
  if (!request.tables.path.empty()) add("tables", read_routing(view.fabric, request.tables, site, options));
  for (const std::string& name : request.engines) {
    try {
      add(name, run_engine(view.fabric, find_engine(name), options, site));
    } catch (const JobFailure& failure) {
      view.routings.push_back({name, nullptr, failure.what()});
    }
  }
  return view;
}

}  // namespace weft
