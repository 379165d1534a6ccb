// A switch splits evenly whatever lies ahead, so the links beside a missing one get its traffic too.
//
// The penalty is the sum of the squares of the loads above the goal. Each fan in turn prices its ways by the
// slope of that, and drops those that cost the most above the mean of their switch. It drops several at once,
// and keeps the step if the penalty falls. Where the static ports of a fan's LIDs leave too little to drop,
// each LID gets a fan of its own, if the fabric is small enough for that. Serial.

#include "routing/groups/narrowing.hpp"

#include <algorithm>

namespace weft::grouping {
namespace {

class Narrower {
 public:
  Narrower(const Site& site, const ForwardingTables& tables, double goal)
      : site_(site), tables_(tables), goal_(goal), loads_(site.graph.channels().size()) {}

  void add(const Fan& fan) {
    read(fan);
    for (const Way& way : ways_) loads_[way.channel] += way.load;
  }

  double peak() const { return std::ranges::max(loads_); }

  /// Drops up to `most` ways, and returns how many.
  std::size_t improve(Fan& fan, std::size_t most) {
    read(fan);
    std::vector<Removal> removals = rank_removals(fan);
    const std::vector<Way> before = ways_;
    for (std::size_t count = std::min(most, removals.size()); count > 0; count /= 2) {
      ways_ = before;
      for (const Removal& removal : std::span(removals).first(count)) ways_[removal.way].is_kept = false;
      spread(fan);
      double change = 0;
      for (std::size_t i = 0; i < ways_.size(); ++i) {
        const double load = loads_[ways_[i].channel];
        change += penalty(load + ways_[i].load - before[i].load) - penalty(load);
      }
      if (change >= 0) continue;
      for (std::size_t i = 0; i < ways_.size(); ++i) {
        loads_[ways_[i].channel] += ways_[i].load - before[i].load;
        fan.is_way[ways_[i].channel] = ways_[i].is_kept;
      }
      return count;
    }
    return 0;
  }

  std::size_t work = 0;  // ways visited

 private:
  struct Way {
    ChannelId channel;
    bool is_kept = true;
    double load = 0;
  };
  struct Removal {
    double gain;
    std::size_t way;
  };

  double excess(double load) const { return std::max(0.0, load - goal_); }
  double penalty(double load) const { return excess(load) * excess(load); }
  std::span<Way> ways_of(std::size_t carrier) {
    return {ways_.data() + first_[carrier], first_[carrier + 1] - first_[carrier]};
  }

  void read(const Fan& fan) {
    ways_.clear();
    first_.assign(1, 0);
    for (const SwitchId at : fan.carriers) {
      for (const ChannelId out : site_.turns.leaving(at)) {
        if (fan.is_way[out]) ways_.push_back({out});
      }
      first_.push_back(ways_.size());
    }
    spread(fan);
  }

  void spread(const Fan& fan) {
    work += ways_.size();
    routes_.assign(site_.graph.switch_count(), 0);
    for (std::size_t i = fan.carriers.size() - 1; i > 0; --i) {
      const SwitchId at = fan.carriers[i];
      routes_[at] += static_cast<double>(site_.graph.hosts_at(at) * fan.targets.size());
      const double each =
          routes_[at] / static_cast<double>(std::ranges::count(ways_of(i), true, &Way::is_kept));
      for (Way& way : ways_of(i)) {
        way.load = way.is_kept ? each * site_.weights[way.channel] : 0;
        routes_[site_.turns.to(way.channel)] += way.is_kept ? each : 0;
      }
    }
  }

  /// At most one for each switch, the best first, and none that gains much less than the best.
  std::vector<Removal> rank_removals(const Fan& fan) {
    constexpr double least_share_of_best = 0.1;
    IdVector<SwitchId, double> costs(site_.graph.switch_count());
    const auto cost_of = [&](const Way& way) {
      return excess(loads_[way.channel]) * site_.weights[way.channel] + costs[site_.turns.to(way.channel)];
    };
    std::vector<Removal> removals;
    for (std::size_t i = 1; i < fan.carriers.size(); ++i) {
      const SwitchId at = fan.carriers[i];
      const auto count = static_cast<double>(ways_of(i).size());
      for (const Way& way : ways_of(i)) costs[at] += cost_of(way) / count;
      if (costs[at] == 0 || count < 2) continue;
      PortSet is_static;
      for (const Target& target : fan.targets) is_static[raw(tables_.port(at, target.lid))] = true;
      Removal best{0, 0};
      for (const Way& way : ways_of(i)) {
        const double gain = routes_[at] * (cost_of(way) - costs[at]) / (count - 1);
        if (gain > best.gain && !is_static[raw(site_.turns.port(way.channel))])
          best = {gain, static_cast<std::size_t>(&way - ways_.data())};
      }
      if (best.gain > 0) removals.push_back(best);
    }
    std::ranges::stable_sort(removals, std::greater(), &Removal::gain);
    while (!removals.empty() && removals.back().gain < least_share_of_best * removals.front().gain)
      removals.pop_back();
    return removals;
  }

  const Site& site_;
  const ForwardingTables& tables_;
  double goal_;
  IdVector<ChannelId, double> loads_;
  // Of the fan at hand.
  std::vector<Way> ways_;
  std::vector<std::size_t> first_;  // by carrier
  IdVector<SwitchId, double> routes_;
};

constexpr double near_enough = 1.01;

/// Returns the peak. The fans change only if that lowers it.
double narrow_toward(double goal, const Site& site, const ForwardingTables& tables, std::vector<Fan>& fans) {
  constexpr std::size_t work_budget = 1'000'000'000;  // several seconds
  constexpr std::size_t first_step = 4;
  Narrower narrower(site, tables, goal);
  for (const Fan& fan : fans) narrower.add(fan);
  double lowest = narrower.peak();
  if (lowest <= near_enough * goal) return lowest;
  std::vector<Fan> drafts = fans;
  std::vector<std::size_t> steps(fans.size(), first_step);
  for (bool gains = true; gains && lowest > near_enough * goal && narrower.work < work_budget;) {
    gains = false;
    for (std::size_t i = 0; i < drafts.size(); ++i) {
      const std::size_t dropped = narrower.improve(drafts[i], steps[i]);
      steps[i] = std::max(2 * dropped, first_step);
      gains = gains || dropped > 0;
    }
    if (narrower.peak() >= lowest * (1 - 1e-9)) continue;
    lowest = narrower.peak();
    fans = drafts;
  }
  return lowest;
}

}  // namespace

void narrow(const Site& site, const ForwardingTables& tables, const IdVector<ChannelId, double>& static_loads,
            std::vector<Fan>& fans) {
  constexpr std::size_t most_split_channels =
      30'000'000;  // LIDs times channels; every later pass pays for them
  double goal = 0;
  for (const ChannelId id : static_loads.ids()) goal = std::max(goal, static_loads[id] * site.weights[id]);
  if (goal == 0) return;
  const double peak = narrow_toward(goal, site, tables, fans);
  if (peak <= near_enough * near_enough * goal ||
      site.targets.size() * static_loads.size() > most_split_channels)
    return;
  std::vector<Fan> singles;
  for (const Fan& fan : fans) {
    for (const Target& target : fan.targets) singles.push_back({{target}, fan.carriers, fan.is_way});
  }
  if (singles.size() == fans.size()) return;
  narrow_toward(goal, site, tables, singles);
  fans = std::move(singles);
}

}  // namespace weft::grouping
