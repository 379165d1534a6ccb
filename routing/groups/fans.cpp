#include "routing/groups/fans.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace weft::grouping {
namespace {

using repairing::RouteRow;

/// One thread's scratch state.
class FanFinder {
 public:
  FanFinder(const Site& site, const Adjacency& adjacency, const SwitchRanks* ranks) : site_(site) {
    if (ranks != nullptr) up_down_.emplace(adjacency, *ranks);
  }

  /// The targets hang on one switch.
  std::vector<Fan> find(std::span<const Target> targets, const ForwardingTables& tables) {
    if (up_down_) up_down_->move_root(targets.front().root);
    std::vector<Fan> fans;
    std::vector<IdVector<SwitchId, std::uint16_t>> hops;
    for (const Target& target : targets) {
      row_.read(site_.turns, target, tables.toward(target.lid));
      if (!row_.arrives(target.root)) continue;
      const auto suits = [&](std::size_t i) {
        return std::ranges::all_of(fans[i].carriers, [&](SwitchId at) {
          return row_.hops[at] == hops[i][at] && (at == target.root || fans[i].is_way[row_.exits[at]]);
        });
      };
      std::size_t i = 0;
      while (i < fans.size() && !suits(i)) ++i;
      if (i == fans.size()) {
        fans.push_back(spread(target.root));
        hops.push_back(row_.hops);
      }
      fans[i].targets.push_back(target);
    }
    return fans;
  }

 private:
  Fan spread(SwitchId root) const {
    const SwitchGraph& graph = site_.graph;
    Fan fan{.is_way = IdVector<ChannelId, bool>(graph.channels().size())};
    std::vector<SwitchId> sources{root};
    for (const SwitchId at : graph.switches()) {
      if (graph.hosts_at(at) > 0 && row_.arrives(at)) sources.push_back(at);
    }
    graphs::BreadthFirst search(graph.switch_count());
    const auto ways = [&](SwitchId at, const auto& visit) {
      for (const ChannelId out : graph.channels_from(at)) {
        const SwitchId next = site_.turns.to(out);
        if (row_.hops[next] >= row_.hops[at]) continue;
        if (out == row_.exits[at] || !up_down_ || up_down_->is_step(at, next)) visit(out, next);
      }
    };
    search.spread(std::span<const SwitchId>(sources), [&](SwitchId at, const auto& visit) {
      ways(at, [&](ChannelId, SwitchId next) { visit(next); });
    });
    fan.carriers = search.order();
    std::ranges::stable_sort(fan.carriers, {}, [&](SwitchId at) { return row_.hops[at]; });
    for (const SwitchId at : fan.carriers) ways(at, [&](ChannelId out, SwitchId) { fan.is_way[out] = true; });
    return fan;
  }

  const Site& site_;
  std::optional<UpDownPaths> up_down_;
  RouteRow row_;
};

}  // namespace

std::vector<Fan> widest_fans(const Site& site, const ForwardingTables& tables, const SwitchRanks* ranks) {
  IdVector<SwitchId, std::vector<Target>> hosts(site.graph.switch_count());
  for (const Target& target : site.targets) {
    if (target.is_host) hosts[target.root].push_back(target);
  }
  const Adjacency adjacency(site.graph);
  std::vector<std::vector<Fan>> by_root(hosts.size());
  PerWorker<FanFinder> finders;
  run_tasks(hosts.size(), [&](std::size_t root, std::size_t worker) {
    const std::vector<Target>& targets = hosts[static_cast<SwitchId>(root)];
    if (!targets.empty()) by_root[root] = finders.get(worker, site, adjacency, ranks).find(targets, tables);
  });
  std::vector<Fan> fans;
  for (std::vector<Fan>& own : by_root) std::ranges::move(own, std::back_inserter(fans));
  return fans;
}

PortGroups groups_of(const Fabric& fabric, const std::vector<Fan>& fans) {
  const SwitchGraph& graph = fabric.graph();
  PortGroups groups(fabric);
  GroupRow last(graph.switch_count());  // the next fan mostly has the same
  for (const Fan& fan : fans) {
    GroupRow row(graph.switch_count());
    for (const SwitchId at : fan.carriers) {
      PortSet ports;
      for (const ChannelId out : graph.channels_from(at)) {
        if (fan.is_way[out]) ports[raw(graph.channels()[out].port)] = true;
      }
      if (ports.count() < 2) continue;
      if (groups.ports(at, last[at]) != ports) last[at] = groups.add(at, ports);
      row[at] = last[at];
    }
    for (const Target& target : fan.targets) groups.assign(target.lid, row);
  }
  return groups;
}

}  // namespace weft::grouping
