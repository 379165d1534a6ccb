#include "routing/verify/verify.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include <tbb/parallel_invoke.h>

#include "routing/verify/bisection.hpp"
#include "routing/verify/dependency_graph.hpp"
#include "routing/verify/sweep.hpp"
#include "routing/verify/witness.hpp"
#include "support/error.hpp"

namespace weft {
namespace {

using namespace verifier;

std::vector<LoadBin> histogram(const std::vector<std::uint64_t>& loads) {
  constexpr std::uint64_t most_bins = 10;
  const auto [least, most] = std::ranges::minmax(loads);
  const std::uint64_t width = (most - least) / most_bins + 1;
  std::vector<LoadBin> bins;
  for (std::uint64_t from = least; from <= most; from += width)
    bins.push_back({from, std::min(most, from + width - 1)});
  for (const std::uint64_t load : loads) ++bins[(load - least) / width].channels;
  return bins;
}

/// A cable of unknown rate counts as the fastest.
std::optional<RateLoad> max_rate_load(const SwitchGraph& graph,
                                      const IdVector<ChannelId, std::uint64_t>& loads) {
  double fastest = 0;
  for (const Channel& channel : graph.channels()) fastest = std::max(fastest, data_rate_gbps(channel.rate));
  bool mixed = false;
  RateLoad worst;
  for (const ChannelId id : loads.ids()) {
    const double rate = data_rate_gbps(graph.channels()[id].rate);
    const double slowdown = rate > 0 ? fastest / rate : 1;
    mixed = mixed || slowdown > 1;
    if (const double load = static_cast<double>(loads[id]) * slowdown; load > worst.load) worst = {load, id};
  }
  return mixed ? std::optional(worst) : std::nullopt;
}

void judge_loads(const SwitchGraph& graph, const RouteTotals& totals, Verdict& verdict) {
  verdict.loads = totals.loads;
  if (totals.loads.empty()) return;
  const auto busiest = std::ranges::max_element(totals.loads);
  verdict.max_load = *busiest;
  verdict.busiest = static_cast<ChannelId>(busiest - totals.loads.begin());
  const auto hops =
      static_cast<double>(std::accumulate(totals.loads.begin(), totals.loads.end(), std::uint64_t{0}));
  const auto shortest_hops = static_cast<double>(totals.shortest_hops);
  if (shortest_hops > 0) verdict.stretch = hops / shortest_hops;
  verdict.mean_load = hops / static_cast<double>(totals.loads.size());
  verdict.mean_shortest_load = shortest_hops / static_cast<double>(totals.loads.size());
  verdict.load_histogram = histogram(totals.loads);
  verdict.max_rate_load = max_rate_load(graph, totals.loads);
}

/// Holds what the steps of one verdict share.
struct Verifier {
  const Fabric& fabric;
  const Routing& routing;
  const VerifyOptions& options;
  const SwitchGraph& graph = fabric.graph();
  Exits exits{graph};
  Turns turns{graph};
  RouteTotals totals = sweep_routes(fabric, routing, options.lane_map, exits, turns);

  Dependency explain(Routes routes, ChannelLane from, ChannelLane to) const {
    return {from, to, find_witness(fabric, routing, options.lane_map, exits, routes, from, to)};
  }

  std::vector<Dependency> explain_loop(const DependencyGraph& dependencies, Routes routes) const {
    const std::vector<ChannelLane> cycle = dependencies.short_cycle();
    std::vector<Dependency> steps;
    for (std::size_t i = 0; i < cycle.size(); ++i)
      steps.push_back(explain(routes, cycle[i], cycle[(i + 1) % cycle.size()]));
    return steps;
  }

  void judge_credit_loops(Verdict& verdict) const {
    if (options.certificate) {
      const auto against = find_against(graph, turns, *options.certificate);
      verdict.certificate =
          against || totals.forwarding_loops > 0 ? CertificateStatus::Refused : CertificateStatus::Confirmed;
      if (!against) {
        verdict.channel_order = *options.certificate;
        return;
      }
      verdict.against_certificate = explain(Routes::All, against->first, against->second);
    }
    const DependencyGraph all(graph, turns, Routes::All, totals.lanes);
    verdict.credit_loop_all = all.cyclic();
    if (!all.cyclic()) {
      verdict.channel_order = all.order();
      return;
    }
    const DependencyGraph hosts(graph, turns, Routes::Hosts, totals.lanes);
    verdict.credit_loop_hosts = hosts.cyclic();
    verdict.credit_loop =
        hosts.cyclic() ? explain_loop(hosts, Routes::Hosts) : explain_loop(all, Routes::All);
  }

  std::vector<TableFault> faults() const {
    std::vector<TableFault> list;
    for (const NodeId node : totals.faults.ids()) {
      for (const RouteTotals::Fault& fault : totals.faults[node])
        list.push_back(
            {node, fault.kind, fault.lids, trace_route(fabric, routing, fault.example, options.lane_map)});
    }
    std::ranges::stable_sort(list, std::greater{}, &TableFault::lids);
    return list;
  }
};

}  // namespace

Verdict verify(const Fabric& fabric, const Routing& routing, const VerifyOptions& options) {
  if (options.bisections > max_bisections)
    throw InputError(
        fmt::format("{} bisections asked for; the limit is {}", options.bisections, max_bisections));
  const Verifier verifier{fabric, routing, options};
  const RouteTotals& totals = verifier.totals;
  const std::uint64_t hosts = fabric.graph().host_count();
  Verdict verdict{
      .host_pairs = hosts * (hosts - 1),
      .unreachable = totals.unreachable,
      .unreachable_other = totals.unreachable_other,
      .disconnected = totals.disconnected,
      .forwarding_loops = totals.forwarding_loops,
      .faults = verifier.faults(),
      .detours = totals.detours,
      .max_hops = totals.max_hops,
      .lanes = static_cast<unsigned>(std::popcount(lanes_in(totals.lanes, Routes::All))),
      .lanes_hosts = static_cast<unsigned>(std::popcount(lanes_in(totals.lanes, Routes::Hosts))),
  };
  judge_loads(fabric.graph(), totals, verdict);
  tbb::parallel_invoke([&] { verifier.judge_credit_loops(verdict); },
                       [&] { verdict.ebb = bisection_bandwidth(fabric, routing, options, verdict); });
  return verdict;
}

}  // namespace weft
