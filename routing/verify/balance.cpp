#include <algorithm>
#include <cmath>
#include <numeric>

#include <tbb/parallel_invoke.h>

#include "routing/verify/bound_search.hpp"
#include "routing/verify/steps.hpp"
#include "support/cancellation.hpp"

namespace weft::verifier {
namespace {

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

RateLoad max_even_split(const IdVector<ChannelId, std::uint64_t>& split_loads) {
  constexpr double kept_digits = 1000;  // far above the rounding of the sums
  const auto busiest = std::ranges::max_element(split_loads);
  return {std::round(static_cast<double>(*busiest) / RouteTotals::split_units * kept_digits) / kept_digits,
          static_cast<ChannelId>(busiest - split_loads.begin())};
}

void judge_loads(const SwitchGraph& graph, const RouteTotals& totals, Balance& balance) {
  balance.loads = totals.loads;
  if (totals.loads.empty()) return;
  const auto busiest = std::ranges::max_element(totals.loads);
  balance.max_load = *busiest;
  balance.busiest = static_cast<ChannelId>(busiest - totals.loads.begin());
  balance.max_even_split = totals.split_loads.empty()
                               ? RateLoad{static_cast<double>(balance.max_load), balance.busiest}
                               : max_even_split(totals.split_loads);
  const auto hops =
      static_cast<double>(std::accumulate(totals.loads.begin(), totals.loads.end(), std::uint64_t{0}));
  double shortest_hops = 0;
  for (const RouteTotals::AtSwitch& at : totals.at) shortest_hops += static_cast<double>(at.shortest_hops_to);
  if (shortest_hops > 0) balance.stretch = hops / shortest_hops;
  balance.mean_load = hops / static_cast<double>(totals.loads.size());
  balance.mean_shortest_load = shortest_hops / static_cast<double>(totals.loads.size());
  balance.load_histogram = histogram(totals.loads);
  balance.max_rate_load = max_rate_load(graph, totals.loads);
}

}  // namespace

Balance judge_balance(const Subject& subject, const RouteTotals& totals, const VerifyOptions& options) {
  const std::uint64_t hosts = std::ranges::count(subject.hosts, true);
  Balance balance{.hosts = hosts,
                  .host_pairs = hosts * (hosts - 1),
                  .unreachable = totals.unreachable,
                  .disconnected = totals.disconnected,
                  .detours = totals.detours,
                  .max_hops = totals.max_hops};
  judge_loads(subject.fabric.graph(), totals, balance);
  tbb::parallel_invoke([&] { balance.ebb = bisection_bandwidth(subject, totals, options); },
                       [&] {
                         if (options.bound) balance.bound = highest_bound(load_bounds(subject, totals));
                       });
  stop_if_cancelled();
  return balance;
}

}  // namespace weft::verifier
