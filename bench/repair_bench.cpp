// Repairs beside fresh routings of the same damaged fabrics, in one run.
//   build/weft_bench --benchmark_filter='^repair/'
// `failure` takes ten single cables down in turn. `churn` has 100 cables fail and return, up to four at a
// time. Times are means for one event. The other counters are the worst over the failures, or those at the
// end.

#include <cstdlib>
#include <random>

#include <benchmark/benchmark.h>

#include "routing/repair/rerouting.hpp"
#include "routing/verify/change_over_verdict.hpp"
#include "support/stopwatch.hpp"
#include "topologies/failures.hpp"
#include "topologies/load.hpp"

namespace weft {
namespace {

/// Counts the events of one benchmark.
class RepairRecord {
 public:
  explicit RepairRecord(benchmark::State& state) : state_(state) {}

  RoutedFabric change(const RoutedFabric& earlier, const Fabric& fabric) {
    const Stopwatch stopwatch;
    Rerouting result = reroute(earlier, fabric, find_engine(default_engine), {});
    const double seconds = stopwatch.seconds();
    state_.SetIterationTime(seconds);
    repair_seconds_ += seconds;
    const ChangeOverVerdict verdict =
        verify_change_over(fabric, result.before, result.routing, result.change_over);
    state_.counters["unsafe"] += verdict.safe() ? 0 : 1;
    note_worst("changed_%",
               100 * static_cast<double>(verdict.changed_entries) / static_cast<double>(verdict.entries));
    note_worst("steps", verdict.steps);
    const Stopwatch fresh_stopwatch;
    fresh_ = route(fabric, find_engine(default_engine));
    fresh_seconds_ += fresh_stopwatch.seconds();
    state_.counters["fresh_ms"] =
        benchmark::Counter(1000 * fresh_seconds_, benchmark::Counter::kAvgIterations);
    state_.counters["time_ratio"] = repair_seconds_ / fresh_seconds_;
    return {fabric, std::move(result.routing), std::move(result.displaced)};
  }

  /// With the fresh routing of the last event.
  void compare(const RoutedFabric& repaired) {
    const Verdict own = verify(repaired.fabric, repaired.routing, {.bound = false});
    const Verdict fresh = verify(repaired.fabric, fresh_.value(), {.bound = false});
    note_worst("ebb_lost", fresh.ebb.mean - own.ebb.mean);
    note_worst("load_ratio", static_cast<double>(own.max_load) / static_cast<double>(fresh.max_load));
  }

 private:
  void note_worst(const char* name, double value) {
    state_.counters[name] = std::max(state_.counters[name].value, value);
  }

  benchmark::State& state_;
  double repair_seconds_ = 0;
  double fresh_seconds_ = 0;
  std::optional<Routing> fresh_;
};

RoutedFabric routed(const std::string& spec) {
  const Fabric fabric = load_fabric(spec);
  return {fabric, route(fabric, find_engine(default_engine))};
}

void single_failures(benchmark::State& state, const std::string& spec) {
  const RoutedFabric intact = routed(spec);
  RepairRecord record(state);
  for (std::uint64_t seed = 1; state.KeepRunning(); ++seed)
    record.compare(record.change(intact, with_failures(intact.fabric, {.links = 1, .seed = seed})));
}

void churn(benchmark::State& state, const std::string& spec) {
  constexpr std::size_t most_down = 4;
  RoutedFabric now = routed(spec);
  const Fabric whole = now.fabric;
  const auto& channels = whole.graph().channels();
  RepairRecord record(state);
  std::mt19937_64 random(1);
  std::vector<CableId> down;
  for (auto events = static_cast<std::size_t>(state.max_iterations); state.KeepRunning(); --events) {
    if (down.empty() || (down.size() < std::min(most_down, events - 1) && random() % 2 == 0)) {
      const Channel& channel = channels[static_cast<ChannelId>(random() % channels.size())];
      down.push_back(whole.cable_at({whole.graph().node_of(channel.from), channel.port}).value());
    } else {
      down.erase(down.begin() + static_cast<std::ptrdiff_t>(random() % down.size()));
    }
    now = record.change(now, without(whole, {}, down));
  }
  record.compare(now);
}

bool register_repairs() {
  const auto add = [](const char* group, decltype(churn)* run, const std::string& name,
                      const std::string& spec, int events) {
    benchmark::RegisterBenchmark(fmt::format("repair/{}/{}", group, name).c_str(), run, spec)
        ->Iterations(events)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  };
  std::vector<std::pair<std::string, std::string>> fabrics;
  for (const char* spec : {"fattree:radix=24,levels=3", "dragonfly:routers=10", "torus:dims=6x6x6,hosts=4"})
    fabrics.emplace_back(spec, spec);
  if (const char* own = std::getenv("WEFT_BENCH_FABRIC")) fabrics.emplace_back("own", own);
  for (const auto& [name, spec] : fabrics) {
    add("failure", single_failures, name, spec, 10);
    add("churn", churn, name, spec, 200);
  }
  return true;
}

[[maybe_unused]] const bool repairs_registered = register_repairs();

}  // namespace
}  // namespace weft
