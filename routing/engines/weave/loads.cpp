#include "routing/engines/weave/loads.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "support/parallel.hpp"

namespace weft::algorithms::weave {

Loads::Loads(const Turns& numbering, const ChannelWeights& channel_weights)
    : turns(&numbering), weights(&channel_weights), routes(weights->size()), arriving(weights->size()) {}

Loads Loads::with_turns(const Turns& numbering, const ChannelWeights& channel_weights) {
  Loads loads(numbering, channel_weights);
  loads.through.resize(numbering.count());
  return loads;
}

void Loads::count(const ForwardingTables& tables, const Targets& targets) {
  struct Counter {
    explicit Counter(const Turns& turns) : routes(turns.graph.channels().size()), through(turns.count()) {}
    ChannelLoads::Counts routes;
    IdVector<TurnId, std::int32_t> through;
    RouteTree tree;
  };
  PerWorker<Counter> counters;
  run_tasks(targets.size(), [&](std::size_t i, std::size_t worker) {
    Counter& counter = counters.get(worker, *turns);
    RouteTree& tree = counter.tree;
    tree.read(*turns, tables.toward(targets[i].lid), targets[i]);
    for (const SwitchId at : tree.senders()) {
      const RouteTree::Branch branch = tree.branches[at];
      if (branch.routes == 0) continue;
      counter.routes[branch.out] += branch.routes;
      if (branch.hops > 1) counter.through[turns->id({branch.out, tree.second(at)})] += branch.routes;
    }
  });
  counters.for_each([&](const Counter& counter) {
    add(counter.routes);
    std::ranges::transform(through, counter.through, through.begin(), std::plus{});
  });
}

void Loads::add(const ChannelLoads::Counts& counts) {
  for (const ChannelId id : counts.ids()) apply(Change<ChannelId>{id, static_cast<std::int32_t>(counts[id])});
}

const ChannelWeights& Loads::reweigh(const ChannelWeights& others) {
  const ChannelWeights* const earlier = std::exchange(weights, &others);
  for (const ChannelId id : routes.ids()) arriving[turns->reverse(id)] = of(id);
  return *earlier;
}

float Loads::peak() const { return arriving.empty() ? 0 : std::ranges::max(arriving); }

std::uint64_t Loads::hops() const { return std::accumulate(routes.begin(), routes.end(), std::uint64_t{0}); }

}  // namespace weft::algorithms::weave
