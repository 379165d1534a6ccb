#include "routing/paths/choice_graph.hpp"

namespace weft::paths {
namespace {

bool only_delivers(PortChoices choices, const Endpoint& owner) {
  return choices.size() == 1 && choices[0] == owner.switch_port;
}

}  // namespace

ChoiceGraph::ChoiceGraph(const Forwarding& forwarding)
    : forwarding_(&forwarding), graph_(&forwarding.graph()) {}

template <class Visit>
void ChoiceGraph::for_each_feeder(SwitchId at, const Visit& visit) const {
  for (const ChannelId back : graph_->channels_from(at)) {
    if (feeds_[back] != 0) visit(graph_->channels()[back].to);
  }
}

void ChoiceGraph::grow(const Endpoint& owner, Lid lid) {
  lid_ = lid;
  root_ = owner.attached;
  ends_at_root_ = only_delivers(forwarding_->choices(root_, lid), owner);
  first_.assign(1, 0);
  ways_.clear();
  feeds_.assign(graph_->channels().size(), 0);
  states_.assign(graph_->switch_count(), {});
  order_.clear();
  dead_ends_.clear();
  for (const SwitchId at : graph_->switches()) {
    const PortChoices choices = forwarding_->choices(at, lid);
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (const ChannelId way = forwarding_->exit(at, choices[i]).channel; way != no_channel) {
        ways_.push_back(way);
        feeds_[graph_->channels()[way].reverse] = 1;
      } else if (at != root_ || choices[i] != owner.switch_port) {
        dead_ends_.push_back({at, choices[i]});
      }
    }
    first_.push_back(ways_.size());
    states_[at].open_ways = ways(at).size();
    if (ways(at).empty()) order_.push_back(at);
  }
  for (std::size_t i = 0; i < order_.size(); ++i) {
    for_each_feeder(order_[i], [&](SwitchId feeder) {
      if (--states_[feeder].open_ways == 0) order_.push_back(feeder);
    });
  }
  for (State& state : states_) state.may_lose = state.open_ways > 0;
  for (const SwitchPort end : dead_ends_) mark_loss(end.at);
  find_shared();
}

void ChoiceGraph::mark_loss(SwitchId at) {
  const auto reach = [&](SwitchId id) {
    if (!std::exchange(states_[id].may_lose, true)) stack_.push_back(id);
  };
  for (reach(at); !stack_.empty();) {
    const SwitchId next = stack_.back();
    stack_.pop_back();
    for_each_feeder(next, reach);
  }
}

void ChoiceGraph::find_shared() {
  const auto reach = [&](SwitchId id) {
    if (!std::exchange(states_[id].is_shared, true)) stack_.push_back(id);
  };
  for (const SwitchId at : graph_->switches()) {
    if (graph_->hosts_at(at) > 0 || forwarding_->routing().groups.group(at, lid_) != no_group) reach(at);
  }
  while (!stack_.empty()) {
    const SwitchId next = stack_.back();
    stack_.pop_back();
    for (const ChannelId way : ways(next)) reach(graph_->channels()[way].to);
  }
}

bool ChoiceGraph::stands_for(const Endpoint& owner, Lid lid) const {
  const Routing& routing = forwarding_->routing();
  if (owner.attached != root_ || routing.groups.toward(lid).data() != routing.groups.toward(lid_).data() ||
      !ends_at_root_ || !only_delivers(forwarding_->choices(root_, lid), owner)) {
    return false;
  }
  const Entries own(routing, lid_), other(routing, lid);
  for (const SwitchId at : graph_->switches()) {
    if (own.port_at(at) == other.port_at(at) || at == root_ || !is_shared(at)) continue;
    const PortSet& group = routing.groups.ports(at, routing.groups.group(at, lid));
    if (!group[raw(own.port_at(at))] || !group[raw(other.port_at(at))]) return false;
  }
  return true;
}

/// Each switch that may loop has a way to another, so a long enough walk ends on a loop.
std::vector<SwitchPort> ChoiceGraph::loop() const {
  if (order_.size() == states_.size()) return {};
  const auto onward = [&](SwitchId at) -> const Channel& {
    const auto loops = [&](ChannelId way) { return may_loop(graph_->channels()[way].to); };
    return graph_->channels()[*std::ranges::find_if(ways(at), loops)];
  };
  SwitchId start{};
  for (const SwitchId at : graph_->switches()) start = may_loop(at) ? at : start;
  for (std::size_t step = order_.size(); step < states_.size(); ++step) start = onward(start).to;
  std::vector<SwitchPort> choices;
  for (SwitchId at = start; choices.empty() || at != start; at = onward(at).to)
    choices.push_back({at, onward(at).port});
  return choices;
}

}  // namespace weft::paths
