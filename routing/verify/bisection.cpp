// Returns the effective bisection bandwidth (Hoefler, Schneider, Lumsdaine 2008): hosts are paired at random,
// one sends to the other's base LID, and a flow gets 1 / (flows on its busiest channel), or 0 if it is lost.
//
// One generator reshuffles one list of hosts, in a serial stage, so the sample does not depend on the
// threads. Bisections are then evaluated in parallel. All flows of one advance a hop at a time, which lets
// the processor overlap their cache misses in the tables.

#include "routing/verify/bisection.hpp"

#include <numeric>
#include <random>
#include <tuple>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "support/statistics.hpp"

namespace weft::verifier {
namespace {

/// A place in the list of hosts. There are fewer hosts than LIDs.
enum class HostId : std::uint16_t {};

struct Host {
  const PortNumber* entries;  // toward its base LID
  SwitchId at;
  EndpointId endpoint;
};

IdVector<HostId, Host> list_hosts(const Subject& subject) {
  const Fabric& fabric = subject.fabric;
  const auto& endpoints = fabric.graph().endpoints();
  IdVector<HostId, Host> hosts;
  for (const EndpointId id : endpoints.ids()) {
    const Endpoint& endpoint = endpoints[id];
    if (subject.hosts[id])
      hosts.push_back({subject.routing.tables.toward(endpoint.address.lid).data(), endpoint.attached, id});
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
  const Exits& exits = subject.exits;
  IdVector<HostId, Host> hosts = list_hosts(subject);
};

/// One thread's scratch state.
class Evaluator {
 public:
  explicit Evaluator(const SharedPaths& shared)
      : in_(shared), flows_on_(shared.fabric.graph().channels().size()), worst_(shared.hosts.size() / 2) {}

  /// The mean bandwidth when each even place of `order` sends to the next.
  double evaluate(std::span<const HostId> order) {
    walkers_.resize(worst_.size());
    std::size_t walking = 0;
    for (std::uint32_t flow = 0; flow < worst_.size(); ++flow) {
      const Host& from = in_.hosts[order[2 * flow]];
      const Host& to = in_.hosts[order[2 * flow + 1]];
      worst_[flow] = in_.all_arrive || arrives(from, to) ? 1 : 0;
      walkers_[walking] = {to.entries, from.at, flow};
      walking += worst_[flow] != 0 && from.at != to.at ? 1 : 0;
    }
    const std::span<const Step> steps = walk(walking);
    for (const Step step : steps) ++flows_on_[step.channel];
    for (const Step step : steps) worst_[step.flow] = std::max(worst_[step.flow], flows_on_[step.channel]);
    std::ranges::fill(flows_on_, 0);

    double sum = 0;
    for (const std::uint16_t worst : worst_) sum += worst == 0 ? 0 : 1.0 / worst;
    return sum / static_cast<double>(worst_.size());
  }

 private:
  struct Walker {
    const PortNumber* entries;
    SwitchId at;
    std::uint32_t flow;
  };
  struct Step {
    ChannelId channel;
    std::uint32_t flow;
  };

  bool arrives(const Host& from, const Host& to) const {
    const Endpoint& destination = in_.fabric.graph().endpoints()[to.endpoint];
    if (in_.some_drop || from.at == no_switch) {
      return trace_route(in_.fabric, in_.subject.routing, {from.endpoint, destination.address.lid}).end ==
             RouteEnd::Delivered;
    }
    SwitchId at = from.at;
    for (unsigned hops = 0; hops < in_.max_hops && at != to.at && at != no_switch; ++hops)
      at = in_.exits(at, to.entries[raw(at)]).to;
    return at == to.at && at != no_switch && to.entries[raw(at)] == destination.switch_port;
  }

  /// Takes the first `walking` walkers, which all arrive, to their destinations.
  std::span<const Step> walk(std::size_t walking) {
    std::size_t taken = 0;
    while (walking > 0) {
      if (steps_.size() < taken + walking) steps_.resize(taken + walking);
      ports_.resize(walking);
      PortNumber* const ports = ports_.data();
      Walker* const walkers = walkers_.data();
      Step* const steps = steps_.data() + taken;
      for (std::size_t i = 0; i < walking; ++i) ports[i] = walkers[i].entries[raw(walkers[i].at)];
      std::size_t kept = 0;
      for (std::size_t i = 0; i < walking; ++i) {
        const Walker walker = walkers[i];
        const Exit exit = in_.exits(walker.at, ports[i]);
        steps[kept] = {exit.channel, walker.flow};
        walkers[kept] = {walker.entries, exit.to, walker.flow};
        kept += exit.to != no_switch ? 1 : 0;
      }
      taken += kept;
      walking = kept;
    }
    return {steps_.data(), taken};
  }

  const SharedPaths& in_;
  IdVector<ChannelId, std::uint16_t> flows_on_;
  std::vector<std::uint16_t> worst_;  // by flow; 0 if it is lost
  std::vector<Walker> walkers_;
  std::vector<PortNumber> ports_;
  std::vector<Step> steps_;
};

std::vector<double> sample(const SharedPaths& shared, const VerifyOptions& options) {
  struct Batch {
    std::size_t first = 0;
    std::vector<HostId> orders;
  };
  const std::size_t hosts = shared.hosts.size();
  const std::size_t batch_size = 1 + 16384 / hosts;
  std::vector<HostId> order;
  for (const HostId id : shared.hosts.ids()) order.push_back(id);
  std::mt19937_64 random(options.seed);
  std::vector<double> samples(options.bisections);
  std::size_t drawn = 0;
  tbb::enumerable_thread_specific<Evaluator> evaluators([&] { return Evaluator(shared); });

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
  return samples;
}

}  // namespace

Bandwidth bisection_bandwidth(const Subject& subject, const RouteTotals& totals,
                              const VerifyOptions& options) {
  if (options.bisections == 0 || std::ranges::count(subject.hosts, true) < 2) return {};
  const bool some_drop = std::ranges::any_of(totals.faults, [](const auto& faults) {
    return std::ranges::count(faults, RouteEnd::Dropped, &RouteTotals::Fault::kind) > 0;
  });
  const std::vector<double> samples =
      sample({subject, totals.max_hops, totals.unreachable == 0, some_drop}, options);

  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / options.bisections;
  // One sample says nothing of the spread; bandwidth lies between 0 and 1.
  return {mean, margin_of_mean(samples, mean).value_or(1), options.bisections};
}

}  // namespace weft::verifier
