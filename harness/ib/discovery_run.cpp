#include "harness/ib/discovery_run.hpp"

#include "sim/ib/local_transport.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"

namespace weft::ib {
namespace {

Discovery discover(Transport& transport, const std::string& via, const RequestOptions& requests) {
  if (via == "sweep") return discover_by_sweep(transport, requests);
  if (via == "sa") return discover_by_administrator(transport, requests);
  throw InputError(fmt::format("cannot discover via '{}' here; choose from sweep, sa", via));
}

}  // namespace

bool DiscoveryRun::passed() const {
  if (in_force && in_force->unknown.count().all > 0) return false;
  if (!score) return found.gaps.empty();
  return score->passed() && (score->undecided.empty() || !found.fabric.cables().empty());
}

DiscoveryRun discover_emulated(const Fabric& fabric, const EmulatorOptions& emulation,
                               const DiscoveryOptions& options) {
  const std::string via = options.via.empty() ? "sweep" : options.via;
  EmulatorOptions on_demand = emulation;
  on_demand.route_on_demand = via == "sweep" && !options.with_routing;  // only past 63 hops does it need them
  Emulator emulator(fabric, on_demand);
  const Truth truth(emulator.subnet(), emulator.default_port());
  LocalTransport transport(emulator, emulator.default_port());
  const Stopwatch stopwatch;
  DiscoveryRun run{discover(transport, via, options.requests), via, stopwatch.seconds()};
  run.score = truth.score(run.found);
  run.faults = emulator.initial_faults();
  if (options.with_routing) run.in_force = read_routing(transport, run.found, options.requests);
  return run;
}

DiscoveryRun discover_live(const LivePort& port, const DiscoveryOptions& options) {
  const auto transport = open_live_transport(port);
  const std::string via = options.via.empty() ? "ibnetdisc" : options.via;
  const Stopwatch stopwatch;
  DiscoveryRun run{via == "ibnetdisc" ? discover_by_ibnetdisc(port, options.requests)
                                      : discover(*transport, via, options.requests),
                   via, stopwatch.seconds()};
  if (options.with_routing) run.in_force = read_routing(*transport, run.found, options.requests);
  return run;
}

Fabric with_structure(const Fabric& found, const Fabric& truth) {
  FabricDraft draft = found.draft();
  draft.name = truth.name();
  draft.family = truth.draft().family;
  for (Node& node : draft.nodes) {
    if (const auto real = truth.find_node(node.guid)) node.coordinates = truth.node(*real).coordinates;
  }
  return Fabric(std::move(draft));
}

}  // namespace weft::ib
