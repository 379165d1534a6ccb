// Returns the time of an operation as latency plus size over bandwidth, for the algorithm and protocol that
// are quickest, as NCCL's own tuner chooses them. The constants below are ratios from that tuner's tables
// (src/graph/tuning.cc), which are much the same for A100, H100 and B200.

#include "sim/traffic/nccl/model.hpp"

#include <cmath>

#include "support/error.hpp"

namespace weft::traffic {
namespace {

// The low-latency protocol sends a flag with each word, and needs no handshake.
constexpr double low_latency_step_share = 0.2;
constexpr double low_latency_bytes = 2;          // on the wire for each byte of data
constexpr double low_latency_inner_share = 0.3;  // its highest bus bandwidth, over the inner network's rate
constexpr double low_latency_fabric_share = 0.075;  // the same if it crosses the fabric

}  // namespace

std::size_t NcclTable::ranks() const {
  std::size_t count = 0;
  for (const NcclHost& host : hosts) count += host.ranks;
  return count;
}

NcclModel::NcclModel(const Network& network, const std::vector<EndpointId>& ports,
                     const MachineModel& machine, const NcclBenchmark& benchmark, NcclFeatures features)
    : machine_(machine) {
  const auto add = [&](std::string_view settings) {
    const CollectiveRate rate =
        run_collective(network, ports, Spec(std::string(benchmark.pattern), settings), machine);
    if (!rate.ends())
      throw JobFailure(
          fmt::format("{} cannot run: a route does not arrive; `weft check` names it", benchmark.name));
    algorithms_.push_back(rate.parts[0]);
  };
  add(benchmark.pattern != "all-to-all" ? "" : features.no_pxn ? "pxn=no" : "pxn=yes");
  if (benchmark.pattern != "all-reduce" || !algorithms_[0].part.work.leaves_domain()) return;
  add("algorithm=tree");
  if (features.sharp) add("algorithm=sharp");
}

double NcclModel::predict(std::uint64_t bytes, const NcclParameters& parameters) const {
  double least = HUGE_VAL;
  for (const PartRate& algorithm : algorithms_) {
    const GpuWork& work = algorithm.part.work;
    const double ns = byte_time(work, algorithm.wire_ns, machine_.inner_gbps, parameters).ns();
    const double steps_us =
        work.fabric_steps * parameters.step_us + work.inner_steps * parameters.inner_step_us;
    const double tree_us = (work.fabric_steps + work.inner_steps) * parameters.tree_step_us;
    const double most_gbps =
        machine_.inner_gbps * (work.leaves_domain() ? low_latency_fabric_share : low_latency_inner_share);
    const double slow_ns = std::max(low_latency_bytes * ns, 8 * algorithm.part.bus_factor / most_gbps);
    least = std::min({least, (work.is_tree ? tree_us : steps_us) + bytes * ns / 1000,
                      low_latency_step_share * steps_us + bytes * slow_ns / 1000});
  }
  return parameters.launch_us + least;
}

}  // namespace weft::traffic
