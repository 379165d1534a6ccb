// A hashed flow gets 1 over the flows on its busiest channel. A split flow gets 1 over the highest load on
// any channel that it uses, where each flow counts with its share, and never more than 1.

#include "routing/verify/group_bisection.hpp"

#include "routing/paths/hashed_walk.hpp"

namespace weft::verifier {

GroupBisection::GroupBisection(const Subject& subject, const paths::SplitGraph* split, std::uint64_t seed)
    : in_(subject), split_graph_(split), seed_(seed) {
  if (split != nullptr) split_.emplace(*split);
}

double GroupBisection::evaluate(std::span<const EndpointId> order) {
  const auto& endpoints = in_.fabric.graph().endpoints();
  std::vector<std::pair<EndpointId, EndpointId>> flows;
  double sum = 0, pairs = 0;
  for (std::size_t i = 0; i + 1 < order.size(); i += 2, ++pairs) {
    const EndpointId from = order[i], to = order[i + 1];
    const bool is_switched = endpoints[from].attached != no_switch && endpoints[to].attached != no_switch;
    if ((may_drop_ || !is_switched) && !delivers(in_.fabric, in_.routing, from, to)) continue;
    is_switched ? void(flows.emplace_back(from, to)) : void(++sum);
  }
  return (sum + (split_ ? sum_split(flows, *split_) : sum_hashed(flows))) / pairs;
}

double GroupBisection::sum_hashed(std::span<const std::pair<EndpointId, EndpointId>> flows) const {
  const SwitchGraph& graph = in_.fabric.graph();
  std::vector<ChannelId> taken;
  std::vector<std::size_t> first{0};
  for (const auto& [from, to] : flows) {
    const Endpoint &source = graph.endpoints()[from], &owner = graph.endpoints()[to];
    const paths::FlowHash hash = paths::flow_hash(seed_, source.address.lid, owner.address.lid);
    const bool arrives = walk_hashed(in_.forwarding, source.attached, owner, owner.address.lid, hash,
                                     [&](ChannelId channel) { taken.push_back(channel); });
    arrives ? first.push_back(taken.size()) : taken.resize(first.back());
  }
  IdVector<ChannelId, unsigned> flows_on(graph.channels().size());
  for (const ChannelId channel : taken) ++flows_on[channel];
  double sum = 0;
  for (std::size_t flow = 0; flow + 1 < first.size(); ++flow) {
    unsigned most = 1;
    for (std::size_t i = first[flow]; i < first[flow + 1]; ++i) most = std::max(most, flows_on[taken[i]]);
    sum += 1.0 / most;
  }
  return sum;
}

double GroupBisection::sum_split(std::span<const std::pair<EndpointId, EndpointId>> flows,
                                 paths::SplitFlows& split) const {
  using paths::SplitFlows;
  const auto& endpoints = in_.fabric.graph().endpoints();
  std::vector<SplitFlows::Leg> legs;
  for (const auto& [from, to] : flows) {
    const SplitFlows::Leg leg{endpoints[from].attached, endpoints[to].address.lid};
    if (split_graph_->arrives(leg.from, leg.to)) legs.push_back(leg);
  }
  const std::vector<SplitFlows::Fork> firsts = split.start(legs);
  SplitFlows::ByFork<double> starting(split.fork_count());
  for (const SplitFlows::Fork fork : firsts) ++starting[fork];
  if (in_.routing.forwarding == ForwardingMode::Adaptive)
    split.balance(starting, SplitFlows::ByBundle<double>(split.channels().size(), 1), 1);
  const auto loads = split.loads(std::move(starting));
  const auto busiest = split.highest(loads);
  constexpr double full = 1 + 1e-9;  // shares that add up to 1 may round to more
  double sum = 0;
  for (const SplitFlows::Fork fork : firsts)
    sum += loads[busiest[fork]] > full ? 1 / loads[busiest[fork]] : 1;
  return sum;
}

}  // namespace weft::verifier
