// The verifier on min-hop tables. An item is a table entry, for bisections a flow, and for the bound a
// channel.

#include <benchmark/benchmark.h>

#include "routing/engine.hpp"
#include "routing/verify/bound_search.hpp"
#include "routing/verify/steps.hpp"
#include "topologies/load.hpp"

namespace weft {
namespace {

struct Routed {
  explicit Routed(const char* spec)
      : fabric(load_fabric(spec)), routing(route(fabric, find_engine("minhop"))) {}
  Fabric fabric;
  Routing routing;
};

void time_verify(benchmark::State& state, const Routed& routed, const VerifyOptions& options) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(verify(routed.fabric, routed.routing, options));
  const SwitchGraph& graph = routed.fabric.graph();
  state.SetItemsProcessed(state.iterations() * graph.switch_count() * graph.endpoints().size());
}

void verify_routes(benchmark::State& state, const char* spec) {
  time_verify(state, Routed(spec), {.bisections = 0, .bound = false});
}

void verify_mapped_routes(benchmark::State& state, const char* spec) {
  Routed routed(spec);
  for (const NodeId id : routed.fabric.nodes().ids()) routed.routing.lanes.set(id, LaneTable{VirtualLane{1}});
  time_verify(state, routed, {.bisections = 0, .bound = false});
}

void verify_bisections(benchmark::State& state, const char* spec) {
  const Routed routed(spec);
  const verifier::Subject subject{routed.fabric, routed.routing};
  const verifier::RouteTotals totals = count_host_routes(subject);
  const VerifyOptions options;
  while (state.KeepRunning()) benchmark::DoNotOptimize(bisection_bandwidth(subject, totals, options));
  state.SetItemsProcessed(state.iterations() * options.bisections * (routed.fabric.graph().host_count() / 2));
}

void verify_bound(benchmark::State& state, const char* spec) {
  const Routed routed(spec);
  const verifier::Subject subject{routed.fabric, routed.routing};
  const verifier::RouteTotals totals = count_host_routes(subject);
  while (state.KeepRunning()) benchmark::DoNotOptimize(load_bounds(subject, totals));
  state.SetItemsProcessed(state.iterations() * routed.fabric.graph().channels().size());
}

#define VERIFY_BENCHMARK(function, name, spec) \
  BENCHMARK_CAPTURE(function, name, spec)->Unit(benchmark::kMillisecond)->UseRealTime()

VERIFY_BENCHMARK(verify_routes, fattree_3456, "fattree:radix=24,levels=3");
VERIFY_BENCHMARK(verify_routes, fattree_11664, "fattree:radix=36,levels=3");
VERIFY_BENCHMARK(verify_routes, torus_8x8x8, "torus:dims=8x8x8,hosts=4");
VERIFY_BENCHMARK(verify_mapped_routes, fattree_3456, "fattree:radix=24,levels=3");
VERIFY_BENCHMARK(verify_bound, hyperx_12x8, "hyperx:dims=12x8,hosts=7");
VERIFY_BENCHMARK(verify_bound, dragonfly_2550, "dragonfly:routers=10");
VERIFY_BENCHMARK(verify_bound, fattree_3456, "fattree:radix=24,levels=3");
VERIFY_BENCHMARK(verify_bound, fattree_39366, "fattree:radix=54,levels=3");
VERIFY_BENCHMARK(verify_bisections, fattree_3456, "fattree:radix=24,levels=3");
VERIFY_BENCHMARK(verify_bisections, fattree_11664, "fattree:radix=36,levels=3");
VERIFY_BENCHMARK(verify_bisections, torus_8x8x8, "torus:dims=8x8x8,hosts=4");

}  // namespace
}  // namespace weft
