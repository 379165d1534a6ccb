// The traffic simulators on one thread. An item is a flow, or a packet crossing a cable.

#include <benchmark/benchmark.h>

#include "sim/traffic/collectives/timing.hpp"
#include "sim/traffic/packets.hpp"
#include "support/threads.hpp"
#include "tests/sim/routed_fabric.hpp"

namespace weft::traffic {
namespace {

void traffic_flows(benchmark::State& state, const char* spec, bool max_min) {
  const RoutedFabric routed(spec, "ftree");
  const std::vector jobs{routed.job("bisection", 1000)};
  std::uint64_t flows = 0;
  with_threads(1, [&] {
    while (state.KeepRunning())
      flows += simulate_flows(routed.network, jobs, {.max_min = max_min}).jobs[0].flows;
  });
  state.SetItemsProcessed(flows);
}

void traffic_collective(benchmark::State& state, const char* pattern) {
  static const RoutedFabric routed("rail:rails=8,nodes=2048", "weave");
  const std::vector<EndpointId> ports = HostPool(routed.fabric, 1, 0).take_rest();
  with_threads(1, [&] {
    while (state.KeepRunning())
      benchmark::DoNotOptimize(run_collective(routed.network, ports, Spec(pattern)));
  });
}

void traffic_packets(benchmark::State& state, const char* spec, const char* engine,
                     Queues queues = Queues::VirtualOutput, ForwardingMode mode = ForwardingMode::Static) {
  const RoutedFabric routed(spec, engine, mode);
  const std::vector jobs{routed.job("all-to-all")};
  std::uint64_t hops = 0;
  with_threads(1, [&] {
    while (state.KeepRunning())
      hops += simulate_packets(routed.network, jobs, std::vector{0.5}, {.duration = 400, .queues = queues})[0]
                  .hops;
  });
  state.SetItemsProcessed(hops);
}

#define TRAFFIC_BENCHMARK(...) BENCHMARK_CAPTURE(__VA_ARGS__)->Unit(benchmark::kMillisecond)

TRAFFIC_BENCHMARK(traffic_flows, congestion_fattree_3456, "fattree:radix=24,levels=3", false);
TRAFFIC_BENCHMARK(traffic_flows, max_min_fattree_3456, "fattree:radix=24,levels=3", true);
TRAFFIC_BENCHMARK(traffic_collective, all_reduce_16384, "all-reduce");
TRAFFIC_BENCHMARK(traffic_collective, all_to_all_16384, "all-to-all:pxn=yes");
TRAFFIC_BENCHMARK(traffic_collective, training_16384, "training:tensor=8,pipeline=16,expert=8");
TRAFFIC_BENCHMARK(traffic_packets, fattree_648, "fattree:radix=36,levels=2", "ftree");
TRAFFIC_BENCHMARK(traffic_packets, fattree_3456, "fattree:radix=24,levels=3", "ftree");
TRAFFIC_BENCHMARK(traffic_packets, fifo_fattree_3456, "fattree:radix=24,levels=3", "ftree", Queues::Fifo);
TRAFFIC_BENCHMARK(traffic_packets, torus_6x6x6, "torus:dims=6x6x6,hosts=4", "weave");
TRAFFIC_BENCHMARK(traffic_packets, adaptive_fattree_3456, "fattree:radix=24,levels=3", "ftree",
                  Queues::VirtualOutput, ForwardingMode::Adaptive);
TRAFFIC_BENCHMARK(traffic_packets, adaptive_torus_6x6x6, "torus:dims=6x6x6,hosts=4", "weave",
                  Queues::VirtualOutput, ForwardingMode::Adaptive);

}  // namespace
}  // namespace weft::traffic
