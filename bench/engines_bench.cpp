// Every engine on three kinds of fabric, at one and two threads. The rate is table entries a second.
//   build/weft_bench --benchmark_filter='route/sssp/'
// Then a full subnet, whole and damaged. Its counter `parallelism` is the time of all tasks over that of
// their longest chain: no number of cores can speed the engine up by more.
//   build/weft_bench --benchmark_filter='full_subnet/' --benchmark_repetitions=3

#include <optional>

#include <benchmark/benchmark.h>

#include "routing/engine.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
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

void route_full_subnet(benchmark::State& state, const Engine& engine, const char* spec) {
  route_fabric(state, engine, spec);
  if (state.range(0) > 1) return;
  const Fabric fabric = load_fabric(spec);
  std::optional<Routing> routing;
  state.counters["parallelism"] = available_parallelism([&] { routing = route(fabric, engine); });
}

void register_case(std::string_view group, decltype(route_fabric)* run, const Engine& engine,
                   const char* spec) {
  benchmark::RegisterBenchmark(fmt::format("{}/{}/{}", group, engine.name, spec).c_str(), run, engine, spec)
      ->ArgName("threads")
      ->DenseRange(1, 2)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

bool register_cases() {
  for (const Engine& engine : engines()) {
    for (const char* spec :
         {"fattree:radix=24,levels=3", "hyperx:dims=12x8,hosts=7", "torus:dims=4x4x4,hosts=8"}) {
      register_case("route", route_fabric, engine, spec);
    }
  }
  for (const char* engine : {"weave", "sssp", "ftree"}) {
    for (const char* spec : {"fattree:radix=54,levels=3", "fattree:radix=54,levels=3,fail_links=1%"})
      register_case("full_subnet", route_full_subnet, find_engine(engine), spec);
  }
  return true;
}

[[maybe_unused]] const bool registered = register_cases();

}  // namespace
}  // namespace weft
