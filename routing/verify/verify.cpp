#include "routing/verify/verify.hpp"

#include <algorithm>
#include <functional>

#include <tbb/parallel_invoke.h>

#include "routing/verify/steps.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"

namespace weft {
namespace {

using namespace verifier;

std::vector<TableFault> list_faults(const Fabric& fabric, const Routing& routing, const RouteTotals& totals) {
  std::vector<TableFault> list;
  for (const NodeId node : totals.faults.ids()) {
    for (const RouteTotals::Fault& fault : totals.faults[node])
      list.push_back({node, fault.kind, fault.lids,
                      trace_route(fabric, routing, fault.example, fault.level, fault.choices)});
  }
  std::ranges::stable_sort(list, std::greater{}, &TableFault::lids);
  return list;
}

HostSet hosts_with(const Fabric& fabric, std::vector<Guid> guids) {
  std::ranges::sort(guids);
  const auto listed = [&](Guid guid) { return std::ranges::binary_search(guids, guid); };
  HostSet hosts;
  for (const Endpoint& endpoint : fabric.graph().endpoints()) {
    hosts.push_back(endpoint.is_host() &&
                    (listed(endpoint.address.guid) || listed(fabric.node(endpoint.port.node).guid)));
  }
  return hosts;
}

}  // namespace

Verdict verify(const Fabric& fabric, const Routing& routing, const VerifyOptions& options) {
  if (options.bisections > max_bisections)
    throw InputError(
        fmt::format("{} bisections asked for; the limit is {}", options.bisections, max_bisections));
  const Subject subject{fabric, routing};
  const RoutePass own = count_routes(subject, LevelUse::Own);
  const RouteTotals& totals = own.totals;
  Verdict verdict;
  verdict.unreachable_other = totals.unreachable_other;
  verdict.forwarding = routing.forwarding;
  verdict.lossy = totals.lossy;
  verdict.forwarding_loops = totals.forwarding_loops;
  verdict.faults = list_faults(fabric, routing, totals);
  verdict.lanes = std::popcount(lanes_in(totals.lanes, Routes::All));
  verdict.lanes_hosts = std::popcount(lanes_in(totals.lanes, Routes::Hosts));
  Balance& among_all = verdict;
  tbb::parallel_invoke([&] { judge_credit_loops(subject, own, options.certificate, verdict); },
                       [&] { among_all = judge_balance(subject, totals, options); });
  stop_if_cancelled();
  if (!options.compute_nodes.empty()) {
    const Subject some{fabric, routing, hosts_with(fabric, options.compute_nodes)};
    verdict.among_compute_nodes =
        some.hosts == subject.hosts ? among_all : judge_balance(some, count_host_routes(some), options);
  }
  return verdict;
}

}  // namespace weft
