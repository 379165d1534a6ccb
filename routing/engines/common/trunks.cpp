#include "routing/engines/common/trunks.hpp"

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

#include "support/parallel.hpp"

namespace weft::algorithms {

TrunkPlanner::TrunkPlanner(const Adjacency& adjacency, const SwitchRanking& ranking, unsigned lid_offset)
    : lid_offset_(lid_offset),
      uplinks_(adjacency.graph.switch_count()),
      planned_through_(uplinks_.size()),
      taken_through_(uplinks_.size()) {
  find_uplinks(adjacency, ranking);
  add_missing_uplinks(adjacency);
}

void TrunkPlanner::find_uplinks(const Adjacency& adjacency, const SwitchRanking& ranking) {
  const SwitchGraph& graph = adjacency.graph;
  for (const SwitchId at : graph.switches()) {
    lowest_first_.push_back(at);
    for (const ChannelId id : graph.channels_from(at)) {
      const Channel& up = graph.channels()[id];
      if (ranking.depth[up.to] < ranking.depth[at]) uplinks_[at].push_back({up.to, up.reverse});
    }
  }
  std::ranges::stable_sort(lowest_first_, std::greater{}, [&](SwitchId at) { return ranking.depth[at]; });
}

/// A switch is taken to have lost a cable if a sibling has all its uplinks and a few more.
void TrunkPlanner::add_missing_uplinks(const Adjacency& adjacency) {
  const IdVector<SwitchId, Uplinks> present = uplinks_;
  run_tasks(present.size(), [&](std::size_t index, std::size_t /*worker*/) {
    const auto at = static_cast<SwitchId>(index);
    if (present[at].empty()) return;
    for (const std::uint16_t sibling : adjacency.neighbours_of(present[at].front().parent)) {
      const Uplinks& model = present[SwitchId{sibling}];
      if (model.size() <= uplinks_[at].size() || model.size() > 2 * present[at].size()) continue;
      Uplinks whole;
      for (const Uplink& uplink : model) whole.push_back({uplink.parent});
      const auto place = [&](const Uplink& own) {
        const auto slot = std::ranges::find_if(whole, [&](const Uplink& other) {
          return other.parent == own.parent && other.down == no_channel;
        });
        if (slot != whole.end()) *slot = own;
        return slot != whole.end();
      };
      if (std::ranges::all_of(present[at], place)) uplinks_[at] = std::move(whole);
    }
  });
}

std::vector<std::uint8_t> TrunkPlanner::plan_from(SwitchId at) {
  std::vector<std::uint8_t> plan;
  for (std::size_t first = lid_offset_; !uplinks_[at].empty();) {
    Uplinks& uplinks = uplinks_[at];
    const auto use = [&](std::size_t i) {
      return std::uint64_t{uplinks[i].planned} << 32 | planned_through_[uplinks[i].parent];
    };
    std::size_t best = first % uplinks.size();
    for (std::size_t tried = 0, i = best; tried < uplinks.size(); ++tried, ++i) {
      if (i == uplinks.size()) i = 0;
      if (use(i) < use(best)) best = i;
    }
    first /= uplinks.size();
    plan.push_back(best);
    at = uplinks[best].parent;
    ++uplinks[best].planned;
    ++planned_through_[at];
  }
  std::ranges::reverse(plan);
  return plan;
}

void TrunkPlanner::climb_from(SwitchId at, IdVector<SwitchId, std::vector<Climber>>& climbers) {
  Uplinks& uplinks = uplinks_[at];
  const auto climb = [&](Climber& climber, Uplink& uplink) {
    ++uplink.taken;
    climber.trunk->channels.push_back(uplink.down);
    climber.trunk->number = taken_through_[uplink.parent]++;
    climbers[uplink.parent].push_back(std::move(climber));
  };
  std::vector<Climber> displaced;
  for (Climber& climber : climbers[at]) {
    if (climber.plan.empty() || uplinks[climber.plan.back()].down == no_channel) {
      displaced.push_back({climber.trunk});
      continue;
    }
    Uplink& uplink = uplinks[climber.plan.back()];
    climber.plan.pop_back();
    climb(climber, uplink);
  }
  for (Climber& climber : displaced) {
    const auto best = std::ranges::min_element(uplinks, {}, [&](const Uplink& uplink) {
      return std::tuple(uplink.down == no_channel, uplink.taken, planned_through_[uplink.parent]);
    });
    if (best == uplinks.end()) return;
    ++planned_through_[best->parent];
    climb(climber, *best);
  }
}

std::vector<Trunk> TrunkPlanner::plan(const DestinationGroups& groups) {
  std::size_t count = 0;
  for (const DestinationGroup& group : groups) count += group.destinations.size();
  std::vector<Trunk> trunks(count);
  IdVector<SwitchId, std::vector<Climber>> climbers(uplinks_.size());
  Trunk* next = trunks.data();
  for (const DestinationGroup& group : groups) {
    for (std::size_t i = 0; i < group.destinations.size(); ++i) {
      next->number = taken_through_[group.root]++;
      climbers[group.root].push_back({next++, plan_from(group.root)});
    }
  }
  for (const SwitchId at : lowest_first_) climb_from(at, climbers);
  return trunks;
}

}  // namespace weft::algorithms
