// Fat-tree routing: complete tables with no credit loop on one lane, for trees of any height, damaged or not.
//
// Each host gets a trunk, a path from its leaf to the top over the cables that the fewest trunks use, and
// every route joins the trunk as early as an up/down path can. In a full tree that is destination-mod-k, and
// each cable carries one destination down from the top. Where a fault cuts the way to the trunk, load
// decides. It runs on one thread. A leaf that has lost an uplink puts two trunks on one cable.
//
// Zahavi, Johnson, Kerbyson and Lang, "Optimized InfiniBand fat-tree routing for shift all-to-all
// communication patterns", 2010.

#include <algorithm>
#include <utility>

#include "routing/engines/common/up_down_paths.hpp"
#include "routing/engines/engines.hpp"
#include "support/log.hpp"

namespace weft {
namespace {

class TrunkRouter {
 public:
  TrunkRouter(const Fabric& fabric, const SwitchRanking& ranking, UpDownPaths& paths)
      : fabric_(fabric),
        graph_(fabric.graph()),
        ranking_(ranking),
        paths_(paths),
        ways_up_(graph_.switch_count()),
        trunks_through_(graph_.switch_count()),
        trunks_on_(graph_.channels().size()),
        favour_(graph_.channels().size()) {}

  void route(const DestinationGroup& group, ForwardingTables& tables) {
    paths_.move_root(group.root);
    find_ways_up();
    // All first LIDs, then all second ones, each round starting one cable further on.
    std::vector<Destination> destinations = group.destinations;
    std::ranges::stable_sort(destinations, {}, [&](Destination d) { return offset_of(d.lid); });
    for (const Destination destination : destinations) {
      favour_trunk(grow_trunk(group.root, offset_of(destination.lid)));
      paths_.route(destination, true, favour_, tables);
    }
  }

 private:
  unsigned offset_of(Lid lid) const {
    return raw(lid) - raw(graph_.endpoints()[*fabric_.find_endpoint(lid)].address.lid);
  }

  /// The channels that come down to each switch from one that hosts' routes can pass.
  void find_ways_up() {
    const std::span<const SwitchId> order = paths_.order();
    IdVector<SwitchId, bool> passed(graph_.switch_count());
    for (const SwitchId id : order) ways_up_[id].clear();
    for (std::size_t i = order.size(); --i > 0;) {
      const SwitchId at = order[i];
      if (!passed[at] && graph_.hosts_at(at) == 0) continue;
      for (const UpDownPaths::Step& step : paths_.steps_from(at)) {
        passed[step.to] = true;
        if (passed[at] && ranking_.depth[at] < ranking_.depth[step.to])
          ways_up_[step.to].push_back(step.channel);
      }
    }
    for (const SwitchId id : order) std::ranges::sort(ways_up_[id]);
  }

  /// The trunk's downward channels, lowest first.
  std::vector<ChannelId> grow_trunk(SwitchId at, unsigned first_choice) {
    const auto use = [&](ChannelId c) {
      return std::pair(trunks_on_[c], trunks_through_[graph_.channels()[c].from]);
    };
    std::vector<ChannelId> trunk;
    while (!ways_up_[at].empty()) {
      const std::vector<ChannelId>& ways = ways_up_[at];
      ChannelId best = ways[first_choice % ways.size()];
      for (std::size_t i = 1; i < ways.size(); ++i) {
        const ChannelId way = ways[(first_choice + i) % ways.size()];
        if (use(way) < use(best)) best = way;
      }
      at = graph_.channels()[best].from;
      ++trunks_on_[best];
      ++trunks_through_[at];
      trunk.push_back(best);
    }
    return trunk;
  }

  /// Rates each step by the number of trunk channels that a route over it can take.
  void favour_trunk(const std::vector<ChannelId>& trunk) {
    IdVector<SwitchId, std::uint32_t> shared(graph_.switch_count());
    for (const SwitchId at : paths_.order().subspan(1)) {
      const ChannelId of_trunk = paths_.hops(at) <= trunk.size() ? trunk[paths_.hops(at) - 1] : no_channel;
      for (const UpDownPaths::Step& step : paths_.steps_from(at)) {
        favour_[step.channel] = shared[step.to] + (step.channel == of_trunk ? 1 : 0);
        shared[at] = std::max(shared[at], favour_[step.channel]);
      }
    }
  }

  const Fabric& fabric_;
  const SwitchGraph& graph_;
  const SwitchRanking& ranking_;
  UpDownPaths& paths_;
  IdVector<SwitchId, std::vector<ChannelId>> ways_up_;
  IdVector<SwitchId, std::uint32_t> trunks_through_;
  IdVector<ChannelId, std::uint32_t> trunks_on_;
  IdVector<ChannelId, std::uint32_t> favour_;
};

}  // namespace

Routing route_ftree(const Fabric& fabric, const EngineOptions& options) {
  const Adjacency adjacency(fabric.graph());
  const Destinations destinations = sort_destinations(fabric, options);
  const SwitchRanking ranking(fabric, adjacency, destinations, options.root_switches);
  if (!ranking.tree_like && !destinations.host_classes.empty()) {
    warn("ftree: most cables join two leaves, so this is no fat tree; routes may be long and unbalanced");
  }
  UpDownPaths paths(adjacency, ranking);
  TrunkRouter router(fabric, ranking, paths);
  ForwardingTables tables(fabric);
  for (const DestinationGroups& hosts : destinations.host_classes) {
    for (const DestinationGroup& group : hosts) router.route(group, tables);
  }
  paths.route_all(destinations.management, false, tables);
  return {std::move(tables), {}};
}

}  // namespace weft
