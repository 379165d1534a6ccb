#include "analysis/provoking.hpp"

#include <algorithm>

#include "routing/verify/verify.hpp"

namespace weft::analysis {
namespace {

ProvokedRun run_loop_routes(const traffic::Network& network, std::span<const Dependency> loop,
                            traffic::PacketOptions options) {
  traffic::Job job;
  const auto rank = [&](EndpointId host) -> traffic::Rank {
    if (std::ranges::count(job.hosts, host) == 0) job.hosts.push_back(host);
    return std::ranges::find(job.hosts, host) - job.hosts.begin();
  };
  std::vector<traffic::Transfer> transfers;
  for (const Dependency& step : loop) {
    const Route route = step.route.value();
    transfers.push_back(
        {rank(route.source), rank(network.fabric().find_endpoint(route.destination).value())});
  }
  job.pattern.phase = [&](std::size_t) { return transfers; };
  options.duration = 20'000;
  // A route of the loop may join two ports of one machine.
  traffic::NetworkOptions every_port = network.options();
  every_port.through_fabric = true;
  const traffic::Network all_routes(network.fabric(), network.routing(), every_port);
  return {simulate_packets(all_routes, std::span(&job, 1), std::vector{1.0}, options)[0], options.queues,
          true};
}

}  // namespace

std::optional<ProvokedRun> provoke_deadlock(const traffic::Network& network,
                                            std::span<const traffic::Job> jobs, std::span<const double> loads,
                                            traffic::PacketOptions options, bool any_traffic) {
  const bool was_fifo = options.queues == traffic::Queues::Fifo;
  if (was_fifo && !any_traffic) return std::nullopt;
  const Verdict verdict = verify(network.fabric(), network.routing(), {.bisections = 0, .bound = false});
  // The verifier knows only the routing's SLs.
  const bool other_levels = std::ranges::any_of(jobs, [](const auto& job) { return job.level.has_value(); });
  if (!verdict.credit_loop_hosts && !other_levels) return std::nullopt;

  std::optional<ProvokedRun> run;
  if (any_traffic) run = run_loop_routes(network, verdict.credit_loops.own, options);
  if (was_fifo || (run && run->point.deadlock)) return run;

  options.queues = traffic::Queues::Fifo;
  if (any_traffic) run = run_loop_routes(network, verdict.credit_loops.own, options);
  if (run && run->point.deadlock) return run;
  const traffic::LoadCurve curve = simulate_packets(network, jobs, loads, options);
  const traffic::LoadPoint* deadlocked = traffic::lowest_deadlock(curve);
  return deadlocked != nullptr ? ProvokedRun{*deadlocked, options.queues} : run;
}

}  // namespace weft::analysis
