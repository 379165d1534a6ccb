#include "sim/traffic/collectives/timing.hpp"

#include <numeric>

namespace weft::traffic {

ByteTime byte_time(const GpuWork& work, double wire_ns, double inner_gbps, const Efficiencies& efficiencies) {
  const bool relays = work.leaves_domain() && !work.sends_direct;
  double sent = work.sent / (relays ? efficiencies.relay : efficiencies.inner);
  if (work.reduced > 0 && efficiencies.nvls > 0) sent = std::min(sent, work.reduced / efficiencies.nvls);
  return {wire_ns / (work.sends_direct ? efficiencies.send : efficiencies.ring), 8 * sent / inner_gbps};
}

CollectiveRate collective_rate(const Collective& collective, const JobFlows& flows, double inner_gbps,
                               const Efficiencies& efficiencies) {
  CollectiveRate whole;
  if (flows.lost > 0) return whole;
  const Efficiencies ideal{1, 1, 1, 1, efficiencies.nvls > 0 ? 1.0 : 0};
  double bus_bits = 0;
  double wire_us = 0;
  for (const CollectivePart& part : collective.parts) {
    const auto times = std::span(flows.phase_times).subspan(part.first_phase, part.phases);
    const double wire_ns = 8 * part.unit * std::accumulate(times.begin(), times.end(), 0.0);
    const ByteTime time = byte_time(part.work, wire_ns, inner_gbps, efficiencies);
    const double ideal_ns = byte_time(part.work, wire_ns, inner_gbps, ideal).ns();
    const BusRate rate{part.bytes * time.ns() / 1000, 8 * part.bus_factor / time.ns(),
                       8 * part.bus_factor / ideal_ns};
    whole.parts.push_back({rate, part, wire_ns, time.inner_ns > time.fabric_ns});
    whole.time_us += rate.time_us;
    wire_us += part.bytes * ideal_ns / 1000;
    bus_bits += 8 * part.bus_factor * part.bytes;
  }
  whole.bus_gbps = bus_bits / whole.time_us / 1000;
  whole.wire_bus_gbps = bus_bits / wire_us / 1000;
  return whole;
}

CollectiveRate run_collective(const Network& network, std::vector<EndpointId> hosts, const Spec& pattern,
                              const MachineModel& machine, const Efficiencies& efficiencies) {
  const Job job = make_job(pattern, InnerDomains(network, machine), std::move(hosts));
  if (!job.pattern.collective)
    pattern.fail("is not a collective; an all-to-all is one with pxn=yes or pxn=no");
  const FlowResult result = simulate_flows(network, std::span(&job, 1), {.bound = false, .bottlenecks = 0});
  return collective_rate(*job.pattern.collective, result.jobs[0], machine.inner_gbps, efficiencies);
}

}  // namespace weft::traffic
