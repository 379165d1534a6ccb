// Returns the effective bisection bandwidth (Hoefler, Schneider, Lumsdaine 2008): hosts are paired at random,
// one sends to the other's base LID, and a flow gets 1 / (flows on its busiest channel), or 0 if it is lost.
//
// One generator reshuffles one list of hosts, in a serial stage, so the sample does not depend on the
// threads. Bisections are then evaluated in parallel.

#include <random>
#include <tuple>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "routing/paths/flow_walk.hpp"
#include "routing/verify/group_bisection.hpp"
#include "routing/verify/steps.hpp"
#include "support/cancellation.hpp"
#include "support/statistics.hpp"

namespace weft::verifier {
namespace {

/// A place in the list of hosts. There are fewer hosts than LIDs.
enum class HostId : std::uint16_t {};

struct Host {
  paths::Target target;  // its base LID
  EndpointId endpoint;
};

IdVector<HostId, Host> list_hosts(const Subject& subject) {
  const Fabric& fabric = subject.fabric;
  const auto& endpoints = fabric.graph().endpoints();
  IdVector<HostId, Host> hosts;
  for (const EndpointId id : endpoints.ids()) {
    const Endpoint& endpoint = endpoints[id];
    if (subject.hosts[id]) hosts.push_back({{subject.routing, endpoint, endpoint.address.lid}, id});
  }
  std::ranges::sort(hosts, {}, [&](const Host& host) {
    const Endpoint& endpoint = endpoints[host.endpoint];
    return std::tuple(fabric.node(endpoint.port.node).guid, endpoint.address.lid);
  });
  return hosts;
}

struct SharedPaths {
  const Subject& subject;
  unsigned max_hops;
  bool all_arrive;
  bool some_drop;
  const Fabric& fabric = subject.fabric;
  IdVector<HostId, Host> hosts = list_hosts(subject);
  std::optional<paths::SplitGraph> split;
};

/// One thread's scratch state.
class Evaluator {
 public:
  Evaluator(const SharedPaths& shared, std::uint64_t seed)
      : in_(shared), flows_on_(shared.fabric.graph().channels().size()), worst_(shared.hosts.size() / 2) {
    if (!shared.subject.routing.groups.empty())
      by_groups_.emplace(shared.subject, shared.split ? &*shared.split : nullptr, seed);
  }

  /// The mean bandwidth when each even place of `order` sends to the next.
  double evaluate(std::span<const HostId> order) {
    if (by_groups_) {
      std::vector<EndpointId> endpoints;
      for (const HostId id : order) endpoints.push_back(in_.hosts[id].endpoint);
      return by_groups_->evaluate(endpoints);
    }
    const std::span<const paths::FlowStep> steps =
        in_.all_arrive ? walk_all(order) : walk_those_that_arrive(order);
    for (const paths::FlowStep step : steps) ++flows_on_[step.channel];
    for (const paths::FlowStep step : steps)
      worst_[step.flow] = std::max(worst_[step.flow], flows_on_[step.channel]);
    std::ranges::fill(flows_on_, 0);

    double sum = 0;
    for (const std::uint16_t worst : worst_) sum += worst == 0 ? 0 : 1.0 / worst;
    return sum / static_cast<double>(worst_.size());
  }

 private:
  std::span<const paths::FlowStep> walk_all(std::span<const HostId> order) {
    std::ranges::fill(worst_, 1);
    walk_.start(worst_.size());
    for (std::uint32_t flow = 0; flow < worst_.size(); ++flow) {
      const SwitchId from = in_.hosts[order[2 * flow]].target.last_switch;
      const paths::Target& to = in_.hosts[order[2 * flow + 1]].target;
      walk_.add(flow, from, to.entries, from != to.last_switch);
    }
    return walk_.run(in_.subject.forwarding, in_.max_hops, [](auto...) {});
  }

  std::span<const paths::FlowStep> walk_those_that_arrive(std::span<const HostId> order) {
    walk_.start(worst_.size());
    for (std::uint32_t flow = 0; flow < worst_.size(); ++flow) {
      const Host& from = in_.hosts[order[2 * flow]];
      const Host& to = in_.hosts[order[2 * flow + 1]];
      const SwitchId at = from.target.last_switch;
      const bool sound = (at != no_switch && !in_.some_drop) ||
                         delivers(in_.fabric, in_.subject.routing, from.endpoint, to.endpoint);
      worst_[flow] = sound && at == no_switch ? 1 : 0;
      walk_.add(flow, at, to.target.entries, sound && at != no_switch);
    }
    const auto steps = walk_.run(in_.subject.forwarding, in_.max_hops,
                                 [&](std::uint32_t flow, SwitchId at, PortNumber port, std::size_t /*hops*/) {
                                   worst_[flow] =
                                       in_.hosts[order[2 * flow + 1]].target.is_reached_by(at, port) ? 1 : 0;
                                 });
    const auto is_lost = [&](paths::FlowStep step) { return worst_[step.flow] == 0; };
    return {steps.begin(), std::remove_if(steps.begin(), steps.end(), is_lost)};
  }

  const SharedPaths& in_;
  IdVector<ChannelId, std::uint16_t> flows_on_;
  std::vector<std::uint16_t> worst_;  // by flow; 0 if it is lost
  paths::FlowWalk walk_;
  std::optional<GroupBisection> by_groups_;
};

std::vector<double> sample(const SharedPaths& shared, const VerifyOptions& options) {
  struct Batch {
    std::size_t first = 0;
    std::vector<HostId> orders;
  };
  const std::size_t hosts = shared.hosts.size();
  const std::size_t batch_size = shared.split ? 1 : 1 + 16384 / hosts;
  std::vector<HostId> order;
  for (const HostId id : shared.hosts.ids()) order.push_back(id);
  std::mt19937_64 random(options.seed);
  std::vector<double> samples(shared.split ? std::min(options.bisections, paths::most_split_samples(hosts))
                                           : options.bisections);
  std::size_t drawn = 0;
  tbb::enumerable_thread_specific<Evaluator> evaluators([&] { return Evaluator(shared, options.seed); });

  const auto draw = [&](tbb::flow_control& control) {
    Batch batch{drawn};
    if (drawn == samples.size()) control.stop();
    for (; drawn < std::min(samples.size(), batch.first + batch_size); ++drawn) {
      std::ranges::shuffle(order, random);
      batch.orders.insert(batch.orders.end(), order.begin(), order.end());
    }
    return batch;
  };
  const auto evaluate = [&](const Batch& batch) {
    for (std::size_t i = 0; i * hosts < batch.orders.size(); ++i)
      samples[batch.first + i] =
          evaluators.local().evaluate(std::span(batch.orders).subspan(i * hosts, hosts));
  };
  tbb::parallel_pipeline(2 * tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, Batch>(tbb::filter_mode::serial_in_order, draw) &
                             tbb::make_filter<Batch, void>(tbb::filter_mode::parallel, evaluate));
  stop_if_cancelled();
  return samples;
}

}  // namespace

Bandwidth bisection_bandwidth(const Subject& subject, const RouteTotals& totals,
                              const VerifyOptions& options) {
  if (options.bisections == 0 || std::ranges::count(subject.hosts, true) < 2) return {};
  const bool some_drop = std::ranges::any_of(totals.faults, [](const auto& faults) {
    return std::ranges::count(faults, RouteEnd::Dropped, &RouteTotals::Fault::kind) > 0;
  });
  SharedPaths shared{subject, totals.max_hops, totals.unreachable == 0, some_drop};
  if (!subject.routing.groups.empty() && subject.routing.forwarding != ForwardingMode::Hashed)
    shared.split.emplace(subject.forwarding);
  const std::vector<double> samples = sample(shared, options);
  const Estimate ebb = estimate(samples);
  // One sample says nothing of the spread; bandwidth lies between 0 and 1.
  return {ebb.mean, ebb.margin.value_or(1), static_cast<unsigned>(samples.size())};
}

}  // namespace weft::verifier
