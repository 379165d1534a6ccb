// Every engine on three kinds of fabric, at one and two threads. The rate is table entries a second.
//   build/weft_bench --benchmark_filter='route/sssp/'

#include <benchmark/benchmark.h>

#include "routing/engine.hpp"
#include "support/error.hpp"
#include "support/threads.hpp"
#include "topologies/load.hpp"

namespace weft {
namespace {

void route_fabric(benchmark::State& state, const Engine& engine, const char* spec) {
  const Fabric fabric = load_fabric(spec);
  try {
    with_threads(state.range(0), [&] {
      while (state.KeepRunning()) benchmark::DoNotOptimize(route(fabric, engine));
    });
  } catch (const JobFailure& failure) {
    state.SkipWithError(failure.what());
  }
  const SwitchGraph& graph = fabric.graph();
  state.SetItemsProcessed(state.iterations() * graph.switch_count() * graph.endpoints().size());
}

bool register_cases() {
  for (const Engine& engine : engines()) {
    for (const char* spec :
         {"fattree:radix=24,levels=3", "hyperx:dims=12x8,hosts=7", "torus:dims=4x4x4,hosts=8"}) {
      benchmark::RegisterBenchmark(fmt::format("route/{}/{}", engine.name, spec).c_str(), route_fabric,
                                   engine, spec)
          ->ArgName("threads")
          ->DenseRange(1, 2)
          ->UseRealTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
  return true;
}

[[maybe_unused]] const bool registered = register_cases();

}  // namespace
}  // namespace weft
