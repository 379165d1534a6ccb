// The verifier on min-hop tables. An item is a table entry, or for bisections a flow.

#include <benchmark/benchmark.h>

#include "routing/engine.hpp"
#include "routing/verify/bisection.hpp"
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
  time_verify(state, Routed(spec), {.bisections = 0});
}

void verify_mapped_routes(benchmark::State& state, const char* spec) {
  Routed routed(spec);
  for (const NodeId id : routed.fabric.nodes().ids()) routed.routing.lanes.set(id, LaneTable{VirtualLane{1}});
  time_verify(state, routed, {.bisections = 0});
}

void verify_bisections(benchmark::State& state, const char* spec) {
  const Routed routed(spec);
  const Verdict known = verify(routed.fabric, routed.routing, {.bisections = 0});
  const VerifyOptions options;
  while (state.KeepRunning())
    benchmark::DoNotOptimize(bisection_bandwidth(routed.fabric, routed.routing, options, known));
  state.SetItemsProcessed(state.iterations() * options.bisections * (routed.fabric.graph().host_count() / 2));
}

#define VERIFY_BENCHMARK(function, name, spec) \
  BENCHMARK_CAPTURE(function, name, spec)->Unit(benchmark::kMillisecond)->UseRealTime()

VERIFY_BENCHMARK(verify_routes, fattree_3456, "fattree:radix=24,levels=3");
VERIFY_BENCHMARK(verify_routes, fattree_11664, "fattree:radix=36,levels=3");
VERIFY_BENCHMARK(verify_routes, torus_8x8x8, "torus:dims=8x8x8,hosts=4");
VERIFY_BENCHMARK(verify_mapped_routes, fattree_3456, "fattree:radix=24,levels=3");
VERIFY_BENCHMARK(verify_bisections, fattree_3456, "fattree:radix=24,levels=3");
VERIFY_BENCHMARK(verify_bisections, fattree_11664, "fattree:radix=36,levels=3");
VERIFY_BENCHMARK(verify_bisections, torus_8x8x8, "torus:dims=8x8x8,hosts=4");

}  // namespace
}  // namespace weft
