#include "routing/verify/verify.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include <tbb/parallel_invoke.h>

#include "routing/verify/bisection.hpp"
#include "routing/verify/credit_loops.hpp"
#include "routing/verify/sweep.hpp"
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

std::vector<TableFault> list_faults(const Fabric& fabric, const Routing& routing, const RouteTotals& totals) {
  std::vector<TableFault> list;
  for (const NodeId node : totals.faults.ids()) {
    for (const RouteTotals::Fault& fault : totals.faults[node])
      list.push_back({node, fault.kind, fault.lids, trace_route(fabric, routing, fault.example)});
  }
  std::ranges::stable_sort(list, std::greater{}, &TableFault::lids);
  return list;
}

}  // namespace

Verdict verify(const Fabric& fabric, const Routing& routing, const VerifyOptions& options) {
  if (options.bisections > max_bisections)
    throw InputError(
        fmt::format("{} bisections asked for; the limit is {}", options.bisections, max_bisections));
  const Subject subject{fabric, routing};
  const Swept own = sweep_routes(subject, LevelUse::Own);
  const RouteTotals& totals = own.totals;
  const std::uint64_t hosts = fabric.graph().host_count();
  Verdict verdict{
      .host_pairs = hosts * (hosts - 1),
      .unreachable = totals.unreachable,
      .unreachable_other = totals.unreachable_other,
      .disconnected = totals.disconnected,
      .forwarding_loops = totals.forwarding_loops,
      .faults = list_faults(fabric, routing, totals),
      .detours = totals.detours,
      .max_hops = totals.max_hops,
      .lanes = static_cast<unsigned>(std::popcount(lanes_in(totals.lanes, Routes::All))),
      .lanes_hosts = static_cast<unsigned>(std::popcount(lanes_in(totals.lanes, Routes::Hosts))),
  };
  judge_loads(fabric.graph(), totals, verdict);
  tbb::parallel_invoke([&] { judge_credit_loops(subject, own, options.certificate, verdict); },
                       [&] { verdict.ebb = bisection_bandwidth(fabric, routing, options, verdict); });
  return verdict;
}

}  // namespace weft
