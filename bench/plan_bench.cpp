// The search for designs on one thread, with the simplest example catalogue and no constraints.

#include <filesystem>

#include <benchmark/benchmark.h>

#include "planning/planning.hpp"
#include "support/threads.hpp"

namespace weft::plan {
namespace {

void plan_search(benchmark::State& state) {
  const auto catalogue =
      std::filesystem::path(__FILE__).parent_path() / "../examples/planning/catalogue.json";
  const PlanRequest request{{.hosts = static_cast<unsigned>(state.range(0)),
                             .adapters_per_host = static_cast<unsigned>(state.range(1)),
                             .catalogues = {catalogue}}};
  with_threads(1, [&] {
    while (state.KeepRunning())
      state.counters["designs"] = static_cast<double>(make_plan(request).designs.size());
  });
}

BENCHMARK(plan_search)
    ->ArgNames({"hosts", "adapters"})
    ->Args({200, 1})
    ->Args({2000, 1})
    ->Args({2048, 8})
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace weft::plan
