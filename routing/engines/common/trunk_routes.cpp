#include "routing/engines/common/trunk_routes.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "routing/engines/common/up_down_paths.hpp"
#include "support/parallel.hpp"

namespace weft::algorithms {
namespace {

/// One thread's scratch.
class TrunkRouter {
 public:
  TrunkRouter(const Adjacency& adjacency, const SwitchRanking& ranking)
      : loads(adjacency.graph.channels().size()),
        adjacency_(adjacency),
        graph_(adjacency.graph),
        paths_(adjacency, ranking.rank),
        feeders_(graph_.switch_count()),
        all_feeders_(adjacency.channel.size()),
        hops_(graph_.switch_count()),
        routes_(hops_.size()),
        led_(hops_.size()),
        below_(hops_.size()) {
    for (const SwitchId at : graph_.switches()) {
      for (const std::uint32_t entry : adjacency.entries_of(at)) {
        if (ranking.rank[SwitchId{adjacency.neighbour[entry]}] > ranking.rank[at])
          below_[at].push_back(feeder(entry));
      }
    }
  }

  void route(const DestinationGroup& group, const Trunk* trunk, ForwardingTables& tables) {
    paths_.move_root(group.root);
    std::ranges::fill(feeders_, Feeders{});
    feeders_found_ = 0;
    const unsigned reach = paths_.hops(paths_.order().back());
    senders_.clear();
    farthest_ = 0;
    for (const SwitchId at : graph_.switches()) {
      if (graph_.hosts_at(at) == 0 || at == group.root || paths_.hops(at) > reach) continue;
      senders_.push_back(at);
      farthest_ = std::max(farthest_, paths_.hops(at));
    }
    for (const Destination destination : group.destinations) {
      paths_.write_any_paths(destination, tables);
      row_ = tables.toward(destination.lid).data();
      const SwitchId top = lead_to(*trunk, group.root);
      lead_the_rest(group.root, trunk->number + raw(top));
      carry_routes();
      ++trunk;
    }
  }

  ChannelLoads::Counts loads;

 private:
  /// A step, seen from the switch that it leads to.
  struct Feeder {
    ChannelId channel;
    std::uint16_t from;
    PortNumber port;
  };
  using Feeders = std::span<const Feeder>;
  struct Hop {
    ChannelId channel = no_channel;
    std::uint16_t next = 0;
    std::uint16_t offers = 0;
  };

  Feeder feeder(std::uint32_t entry) const {
    return {adjacency_.incoming[entry], adjacency_.neighbour[entry], adjacency_.far_port[entry]};
  }

  Feeders feeders_of(SwitchId near) {
    if (feeders_[near].data() != nullptr) return feeders_[near];
    // In a sound part of a tree, a switch on the way up is fed by just those below it.
    const auto steps_up = [&](Feeder step) { return paths_.is_step_up(SwitchId{step.from}, near); };
    if (!paths_.only_descends(near) && std::ranges::all_of(below_[near], steps_up))
      return feeders_[near] = below_[near];
    Feeder* const first = all_feeders_.data() + feeders_found_;
    Feeder* last = first;
    for (const std::uint32_t entry : adjacency_.entries_of(near)) {
      *last = feeder(entry);
      last += paths_.is_step(SwitchId{adjacency_.neighbour[entry]}, near) ? 1 : 0;
    }
    feeders_found_ += last - first;
    return feeders_[near] = {first, last};
  }

  void take(const Feeder& step, SwitchId near) {
    Hop& hop = hops_[SwitchId{step.from}];
    hop.channel = step.channel;
    hop.next = raw(near);
    row_[step.from] = step.port;
  }

  /// Sends all that can reach the top of the trunk there, then all that can reach the switch below, and so
  /// on. Returns the top.
  SwitchId lead_to(const Trunk& trunk, SwitchId top) {
    led_count_ = 0;
    for (const ChannelId id : trunk.channels) {
      const Channel& down = graph_.channels()[id];
      if (!paths_.is_step(down.from, down.to)) break;
      take({id, static_cast<std::uint16_t>(down.from), down.port}, down.to);
      top = led_[led_count_++] = down.from;
    }
    for (std::size_t height = led_count_; height > 0; --height) gather_at(led_[height - 1], trunk.number);
    return top;
  }

  /// Level by level outward. Where a switch has several ways, as over parallel cables, trunks take turns.
  void gather_at(const SwitchId& top, std::uint32_t turn) {
    for (std::span level(&top, 1); !level.empty() && paths_.hops(level[0]) < farthest_;) {
      SwitchId* const first = led_.data() + led_count_;
      SwitchId* last = first;
      Hop* const hops = hops_.data();
      PortNumber* const row = row_;
      bool contested = false;
      for (const SwitchId near : level) {
        for (const Feeder step : feeders_of(near)) {
          Hop& hop = hops[step.from];
          if (hop.channel == no_channel) {
            hop = {step.channel, static_cast<std::uint16_t>(near), 1};
            row[step.from] = step.port;
            *last++ = SwitchId{step.from};
          } else if (hop.offers > 0) {
            ++hop.offers;
            contested = true;
          }
        }
      }
      led_count_ += last - first;
      for (const SwitchId far : std::span(first, last))
        hops[raw(far)].offers = contested ? 1 + turn % hops[raw(far)].offers : 0;
      if (contested) take_turns(level);
      level = {first, last};
    }
  }

  void take_turns(std::span<const SwitchId> level) {
    for (const SwitchId near : level) {
      for (const Feeder& step : feeders_of(near)) {
        Hop& hop = hops_[SwitchId{step.from}];
        if (hop.offers > 0 && --hop.offers == 0) take(step, near);
      }
    }
  }

  /// Gives the hosts that cannot reach the trunk a path to some switch that has one.
  void lead_the_rest(SwitchId root, std::uint32_t turn) {
    for (const SwitchId sender : senders_) {
      if (hops_[sender].channel != no_channel) [[likely]]
        continue;
      const std::size_t first = led_count_;
      for (SwitchId at = sender; at != root && hops_[at].channel == no_channel;
           at = SwitchId{hops_[at].next}) {
        paths_.find_steps(at, steps_);
        const std::uint32_t entry = steps_[turn++ % steps_.size()];
        const ChannelId channel = adjacency_.channel[entry];
        take({channel, static_cast<std::uint16_t>(at), graph_.channels()[channel].port},
             SwitchId{adjacency_.neighbour[entry]});
        led_[led_count_++] = at;
      }
      std::reverse(led_.data() + first, led_.data() + led_count_);
    }
  }

  /// From the far switches inward, adds the load and clears the scratch.
  void carry_routes() {
    for (std::size_t i = led_count_; i-- > 0;) {
      const SwitchId at = led_[i];
      const Hop hop = std::exchange(hops_[at], {});
      const std::uint32_t routes = std::exchange(routes_[at], 0) + graph_.hosts_at(at);
      loads[hop.channel] += routes;
      routes_[SwitchId{hop.next}] += routes;
    }
    routes_[paths_.order()[0]] = 0;
  }

  const Adjacency& adjacency_;
  const SwitchGraph& graph_;
  UpDownPaths paths_;
  IdVector<SwitchId, Feeders> feeders_;  // found when first needed
  std::vector<Feeder> all_feeders_;
  std::size_t feeders_found_ = 0;
  IdVector<SwitchId, Hop> hops_;
  IdVector<SwitchId, std::uint32_t> routes_;
  std::vector<SwitchId> led_;  // the switches that have a hop, each after its next one
  IdVector<SwitchId, std::vector<Feeder>> below_;
  std::size_t led_count_ = 0;
  std::vector<SwitchId> senders_;
  unsigned farthest_ = 0;  // the hops of the farthest sender
  PortNumber* row_ = nullptr;
  std::vector<std::uint32_t> steps_;
};

}  // namespace

ChannelLoads::Counts route_along_trunks(const Adjacency& adjacency, const SwitchRanking& ranking,
                                        const DestinationGroups& groups, const std::vector<Trunk>& trunks,
                                        ForwardingTables& tables) {
  std::vector<std::size_t> first_trunk{0};
  for (const DestinationGroup& group : groups)
    first_trunk.push_back(first_trunk.back() + group.destinations.size());
  PerWorker<TrunkRouter> routers;
  run_tasks(groups.size(), [&](std::size_t i, std::size_t worker) {
    routers.get(worker, adjacency, ranking).route(groups[i], &trunks[first_trunk[i]], tables);
  });
  ChannelLoads::Counts loads(adjacency.graph.channels().size());
  routers.for_each([&](const TrunkRouter& router) {
    std::ranges::transform(loads, router.loads, loads.begin(), std::plus{});
  });
  return loads;
}

}  // namespace weft::algorithms
