// Predicts nccl-tests: the collectives of the flow model, with latency and NCCL's choice among them.
#pragma once

#include "sim/traffic/collectives/timing.hpp"

namespace weft::traffic {

constexpr std::uint64_t max_nccl_bytes = std::uint64_t{1} << 40;

/// The defaults suit the same logs as those of the efficiencies.
struct NcclParameters : Efficiencies {
  double launch_us = 20;
  double step_us = 9;
  double inner_step_us = 6;
  double tree_step_us = 27;
};

struct NcclCost {
  std::string_view name;
  std::string_view meaning;
  double NcclParameters::*value;
};

inline constexpr std::array nccl_latencies{
    NcclCost{"inner_step_us", "A step of a ring or an all-to-all on the inner network",
             &NcclParameters::inner_step_us},
    NcclCost{"step_us", "The same across the fabric", &NcclParameters::step_us},
    NcclCost{"tree_step_us", "A step of a tree, on either network", &NcclParameters::tree_step_us},
    NcclCost{"launch_us", "Starting an operation", &NcclParameters::launch_us},
};

/// The efficiencies and then the latencies: the order in which a fit prefers them.
inline constexpr auto nccl_costs = [] {
  std::array<NcclCost, efficiency_kinds.size() + nccl_latencies.size()> all{};
  std::size_t next = 0;
  for (const EfficiencyKind& kind : efficiency_kinds) all[next++] = {kind.name, kind.meaning, kind.value};
  for (const NcclCost& cost : nccl_latencies) all[next++] = cost;
  return all;
}();

struct NcclBenchmark {
  std::string_view name;
  std::string_view pattern;
  bool sums;
  unsigned passes;  // bus bandwidth is size a second times this, times (n - 1) / n

  double bus_factor(double ranks) const { return passes * (ranks - 1) / ranks; }
};

inline constexpr std::array nccl_benchmarks{
    NcclBenchmark{"all_reduce_perf", "all-reduce", true, 2},
    NcclBenchmark{"all_gather_perf", "all-gather", false, 1},
    NcclBenchmark{"reduce_scatter_perf", "reduce-scatter", true, 1},
    NcclBenchmark{"alltoall_perf", "all-to-all", false, 1},
};

struct NcclRow {
  std::uint64_t bytes = 0;
  double time_us = 0;
};

struct NcclHost {
  std::string name;  // may be empty
  std::size_t ranks = 0;
};

/// One benchmark's output, measured or predicted.
struct NcclTable {
  const NcclBenchmark* benchmark = nullptr;
  std::vector<NcclHost> hosts;
  std::vector<NcclRow> rows;
  std::string origin;  // file and line

  std::size_t ranks() const;
};

struct NcclFeatures {
  bool sharp = false;
  bool no_pxn = false;
};

/// One benchmark on one placement.
class NcclModel {
 public:
  /// Throws JobFailure if a route does not arrive.
  NcclModel(const Network& network, const std::vector<EndpointId>& ports, const MachineModel& machine,
            const NcclBenchmark& benchmark, NcclFeatures features = {});

  /// The time of the quickest algorithm and protocol.
  double predict(std::uint64_t bytes, const NcclParameters& parameters) const;
  const MachineModel& machine() const { return machine_; }

 private:
  MachineModel machine_;
  std::vector<PartRate> algorithms_;
};

}  // namespace weft::traffic
