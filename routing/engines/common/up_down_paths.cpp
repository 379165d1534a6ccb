#include "routing/engines/common/up_down_paths.hpp"

#include <algorithm>
#include <utility>

#include "routing/engines/common/management_routes.hpp"
#include "support/parallel.hpp"
#include "support/quick_random.hpp"

namespace weft {
namespace {

constexpr std::uint16_t unreached = UINT16_MAX;

}  // namespace

UpDownPaths::UpDownPaths(const Adjacency& adjacency, const SwitchRanks& ranks)
    : adjacency_(adjacency), neighbours_(ranks.size()) {
  for (const SwitchId at : ranks.ids()) {
    unsearched_.push_back({.rank = static_cast<std::uint16_t>(ranks[at]), .hops = unreached});
    for (const std::uint32_t entry : adjacency.entries_of(at)) {
      const Neighbour other{adjacency.neighbour[entry], adjacency.far_port[entry]};
      (ranks[SwitchId{other.id}] < ranks[at] ? neighbours_[at].above : neighbours_[at].below)
          .push_back(other);
    }
  }
}

void UpDownPaths::move_root(SwitchId root) {
  forget_search();
  // Switches that each take their shortest path may leave the top switch none that descends all the way.
  if (!search(root)) {
    forget_search();
    make_descend_above(root);
    search(root);
  }
  complete_descents();
}

void UpDownPaths::forget_search() {
  state_ = unsearched_;
  may_find_way_up_.assign(state_.size(), 1);
  any_port_.assign(state_.size(), no_route);
}

/// True if the search reached the top switch, and so the whole part. Each level is taken in an order of the
/// root's own, and a switch's first way up becomes its `any_port_`.
bool UpDownPaths::search(SwitchId root) {
  order_.assign(1, root);
  state_[root].hops = 0;
  state_[root].ways = down;
  QuickRandom random(raw(root));
  for (std::size_t first = 0; first < order_.size() && order_.size() < state_.size();) {
    const std::size_t last = order_.size();
    for (; first < last; ++first) {
      std::swap(order_[first], order_[first + random.below(last - first)]);
      reach_neighbours(order_[first]);
    }
  }
  return order_.size() == state_.size() ||
         std::ranges::any_of(order_, [&](SwitchId at) { return state_[at].rank == 0; });
}

void UpDownPaths::reach_neighbours(SwitchId near) {
  const State from = state_[near];
  const auto reach = [&](SwitchId id, Ways way) {
    State& far = state_[id];
    if (far.hops <= from.hops) return false;
    if (far.hops == unreached) order_.push_back(id);
    far.hops = from.hops + 1;
    far.ways |= way;
    return true;
  };
  std::uint8_t* const may_find_way_up = may_find_way_up_.data();
  for (const Neighbour far : neighbours_[near].below) {
    if (may_find_way_up[far.id] == 0) [[likely]]
      continue;
    may_find_way_up[far.id] = 0;
    if (reach(SwitchId{far.id}, up)) any_port_[SwitchId{far.id}] = far.port_back;
  }
  if ((from.ways & down) == 0) return;
  for (const Neighbour far : neighbours_[near].above) reach(SwitchId{far.id}, down);
}

void UpDownPaths::make_descend_above(SwitchId root) {
  for (std::vector<SwitchId> pending{root}; !pending.empty();) {
    const SwitchId at = pending.back();
    pending.pop_back();
    for (const Neighbour next : neighbours_[at].above) {
      if (std::exchange(may_find_way_up_[next.id], 0) != 0) pending.push_back(SwitchId{next.id});
    }
  }
}

/// A switch that can only go down needs a next one that does the same. If it has none, one gives up its ways
/// up.
void UpDownPaths::complete_descents() {
  for (std::size_t i = order_.size(); --i > 0;) {
    const State far = state_[order_[i]];
    if (far.ways != down) continue;
    std::uint32_t chosen = 0;
    for (const std::uint32_t entry : adjacency_.entries_of(order_[i])) {
      const State near = state_[SwitchId{adjacency_.neighbour[entry]}];
      if (near.hops + 1 != far.hops || near.rank < far.rank || (near.ways & down) == 0) continue;
      chosen = entry;
      if (near.ways == down) break;
    }
    state_[SwitchId{adjacency_.neighbour[chosen]}].ways = down;
    any_port_[order_[i]] = adjacency_.graph.channels()[adjacency_.channel[chosen]].port;
  }
}

void UpDownPaths::find_steps(SwitchId far, std::vector<std::uint32_t>& steps) const {
  steps.clear();
  for (const std::uint32_t entry : adjacency_.entries_of(far)) {
    if (is_step(far, SwitchId{adjacency_.neighbour[entry]})) steps.push_back(entry);
  }
}

void UpDownPaths::write_any_paths(Destination destination, ForwardingTables& tables) const {
  std::ranges::copy(any_port_, tables.toward(destination.lid).begin());
  tables.set_port(order_.front(), destination.lid, destination.last_port);
}

void route_management_up_down(const Adjacency& adjacency, const SwitchRanks& ranks,
                              const DestinationGroups& groups, ForwardingTables& tables) {
  PerWorker<UpDownPaths> workers;
  run_tasks(groups.size(), [&](std::size_t i, std::size_t worker) {
    const Lid host = algorithms::first_host_lid(adjacency.graph, groups[i].root);
    if (host != no_lid) return algorithms::copy_paths(host, groups[i], tables);
    UpDownPaths& paths = workers.get(worker, adjacency, ranks);
    paths.move_root(groups[i].root);
    for (const Destination destination : groups[i].destinations) paths.write_any_paths(destination, tables);
  });
}

std::vector<ChannelId> up_down_spanning_tree(const Adjacency& adjacency, const SwitchRanks& ranks) {
  std::vector<ChannelId> tree;
  for (const SwitchId at : ranks.ids()) {
    SwitchId highest = at;
    for (const std::uint32_t entry : adjacency.entries_of(at)) {
      const SwitchId other{adjacency.neighbour[entry]};
      if (ranks[other] >= ranks[highest]) continue;
      if (std::exchange(highest, other) != at) tree.pop_back();
      tree.push_back(adjacency.channel[entry]);
    }
  }
  return tree;
}

}  // namespace weft
