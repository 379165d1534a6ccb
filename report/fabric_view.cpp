#include "report/fabric_view.hpp"

#include "analysis/diagnosis/diagnosis.hpp"
#include "harness/ib/discovery_run.hpp"
#include "support/error.hpp"
#include "topologies/load.hpp"

namespace weft::report {
namespace {

FabricView discover(const Fabric& truth, const ViewRequest& request) {
  ib::EmulatorOptions emulation = ib::emulation_for_discovery;
  emulation.faults = request.faults;
  emulation.seed = request.judging.seed;
  const auto run = std::make_shared<const ib::DiscoveryRun>(ib::discover_emulated(truth, emulation));
  const Fabric found = ib::with_structure(run->found.fabric, truth);
  return {
      .fabric = found, .expected = ExpectedFabric(truth, found, compare::MatchBy::Guid), .discovery = run};
}

}  // namespace

FabricView view_fabric(const Fabric& fabric, const ViewRequest& request) {
  for (const std::string& name : request.engines) find_engine(name);
  FabricView view = request.discover ? discover(fabric, request) : FabricView{fabric};
  if (!request.expected.empty())
    view.expected.emplace(load_infiniband(request.expected), view.fabric, compare::MatchBy::Automatic);
  view.counters = analysis::read_counters(view.fabric, request.counters);
  const analysis::SiteLanes site = analysis::read_site_lanes(view.fabric, request.site);
  const EngineOptions options = analysis::engine_options(view.fabric, request.routing, site);
  const auto add = [&](const std::string& name, const analysis::SourcedRouting& routing) {
    analysis::announce(view.fabric, "verifying");
    view.routings.push_back(
        {name, analysis::view_routing(view.fabric, routing.routing,
                                      analysis::judge(view.fabric, routing, request.judging))});
    if (!request.diagnose || view.diagnosis) return;
    const Engine& engine = find_engine(routing.route_seconds ? name : default_engine);
    view.diagnosis = std::make_shared<const diagnosis::Diagnosis>(diagnosis::diagnose(
        view.fabric, routing, engine, options, view.counters, {.seed = request.judging.seed}));
  };
  if (!request.tables.path.empty())
    add("tables", analysis::read_routing(view.fabric, request.tables, site, options));
  for (const std::string& name : request.engines) {
    try {
      add(name, analysis::run_engine(view.fabric, find_engine(name), options, site));
    } catch (const JobFailure& failure) {
      view.routings.push_back({name, nullptr, failure.what()});
    }
  }
  return view;
}

}  // namespace weft::report
