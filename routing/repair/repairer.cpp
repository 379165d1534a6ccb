// A repair keeps a graph of dependencies free of cycles. It starts with those of the old tables, and only
// gains more: those of the new routes, and of each mixture of old and new that the change-over passes
// through. So the LIDs are independent of each other, and share the steps of the change-over.
//
// First the multicast trees are joined up again. Then each broken LID is regrown (regrowth.hpp), hosts first.
// Then routes take up the cables that have returned, and move to where load has fallen (rebalancer.hpp).
// Each change to a LID is kept only if it can be ordered (ordering.hpp).
//
// Outside trees, the old dependencies may leave no room for a route that is needed. Then those that the
// fewest LIDs use give way. Their routes move in the first steps, and the entries that were blocked follow
// when the way is free, as in UPR (arXiv 2006.02332).
//
// Reading the tables and looking for moves run in parallel. Changes are few, and one thread makes them.

#include "routing/repair/repairer.hpp"

#include <algorithm>
#include <numeric>

#include "routing/engines/weave/slow_cables.hpp"
#include "routing/repair/multicast_repair.hpp"
#include "routing/repair/ordering.hpp"
#include "routing/repair/usage.hpp"

namespace weft::repairing {
namespace {

/// Evictions that succeed after single failures ban dependencies of up to some 20 LIDs.
constexpr std::size_t most_lids_evicted = 100;
/// Each attempt reads all tables a few times. This bounds the entries of all attempts together.
constexpr std::size_t eviction_budget = 300'000'000;

/// From the widest to none.
std::vector<Cover> covers_for(const Routing& routing, LevelSet levels) {
  std::vector<Cover> covers;
  for (const bool management : {true, false}) {
    for (const bool multicast : {true, false}) {
      if (multicast && routing.multicast.empty()) continue;
      covers.push_back({true, management, multicast, true, true});
      if (levels.count() == 1) continue;
      covers.push_back({true, management, multicast, true, false});
      covers.push_back({true, management, multicast, false, false});
    }
  }
  covers.push_back({false, false, false, false, false});
  return covers;
}

}  // namespace

Repairer::Repairer(const Fabric& fabric, const Routing& before, bool ignore_rates)
    : fabric_(fabric),
      before_(before),
      site_(fabric, ignore_rates),
      levels_(levels_in_use(fabric, before.levels)),
      old_(survey_old_routing()) {
  sort_out_cables();
}

Dependencies Repairer::with_trees(const std::vector<MulticastGroup>& groups, Cover cover) const {
  Dependencies dependencies(site_.turns, site_.tiers, before_, levels_, cover);
  for (const MulticastGroup& group : groups) record_group(site_, group, dependencies);
  return dependencies;
}

Dependencies Repairer::survey_old_routing() {
  for (const Cover cover : covers_for(before_, levels_)) {
    Dependencies dependencies = with_trees(before_.multicast, cover);
    survey_ = survey(site_, before_.tables, dependencies);
    if (dependencies.at_end.sort()) return dependencies;
  }
  throw std::logic_error("a repair found a credit loop without any traffic");
}

/// Shuns the degraded cables that are idle or congested, and marks the other idle ones as returned.
void Repairer::sort_out_cables() {
  const ChannelPrices prices(site_.weights, survey_.routes[0]);
  const IdVector<ChannelId, float> slowdowns = algorithms::weave::slowdowns(site_.graph, site_.weights);
  float healthy_peak = 0;
  for (const ChannelId id : slowdowns.ids()) {
    if (slowdowns[id] < algorithms::weave::degraded_slowdown)
      healthy_peak = std::max(healthy_peak, prices.load(id));
  }
  const float congestion = 2 * std::min(healthy_peak, prices.ceiling());
  for (const ChannelId id : slowdowns.ids()) {
    if (slowdowns[id] >= algorithms::weave::degraded_slowdown) {
      const bool is_congested = std::max(prices.load(id), prices.load(site_.turns.reverse(id))) > congestion;
      site_.is_shunned[id] = survey_.is_idle[id] || is_congested;
      has_better_paths_ |= is_congested;
    } else if (survey_.is_idle[id] && site_.turns.from(id) != site_.turns.to(id)) {
      site_.is_returned[id] = has_better_paths_ = true;
    }
  }
}

std::vector<SwitchPort> Repairer::newcomers() const {
  std::vector<SwitchPort> ports;
  for (const Target& target : site_.targets) {
    if ((target.is_host || target.last_port == management_port) && target.offset == 0 &&
        before_.tables.port(target.root, target.lid) != target.last_port)
      ports.push_back({target.root, target.last_port});
  }
  return ports;
}

std::optional<Repaired> Repairer::run() {
  Dependencies dependencies = old_;
  const bool has_trees = mend_multicast(dependencies);
  std::optional<Repaired> repaired = mend_unicast(dependencies, has_trees);
  return repaired ? std::move(repaired) : evict();
}

bool Repairer::lead_to(Repaired& goal) const {
  goal.change_over.clear();
  std::vector<std::size_t> all(site_.targets.size());
  std::iota(all.begin(), all.end(), 0);
  std::erase_if(all, [&](std::size_t i) {
    return std::ranges::equal(before_.tables.toward(site_.targets[i].lid),
                              goal.tables.toward(site_.targets[i].lid));
  });
  return add_later_steps(std::move(all), goal);
}

bool Repairer::mend_multicast(Dependencies& dependencies) {
  groups_ = before_.multicast;
  const auto mend_group = [&](MulticastGroup& group) {
    return repair_group(fabric_, site_, group.lid == broadcast_lid ? newcomers() : std::vector<SwitchPort>(),
                        dependencies, group);
  };
  return dependencies.attempt([&] { return std::ranges::all_of(groups_, mend_group); });
}

/// Adds the targets that it cannot mend to `blocked_`.
std::optional<Repaired> Repairer::mend_unicast(Dependencies& dependencies, bool is_viable) {
  const auto evicted = dependencies.meanwhile ? find_evicted(site_, before_.tables, dependencies)
                                              : std::vector<std::vector<SwitchId>>(site_.targets.size());
  Draft draft(site_, before_.tables, survey_, dependencies);
  for (const bool hosts : {true, false}) {
    for (std::size_t i = 0; i < site_.targets.size(); ++i) {
      if (site_.targets[i].is_host != hosts || (survey_.is_broken[i] == 0 && evicted[i].empty())) continue;
      if (draft.mend(i, evicted[i])) continue;
      is_viable = false;
      if (survey_.is_broken[i] != 0) blocked_.insert(i);
    }
  }
  if (!is_viable) return std::nullopt;
  if (has_better_paths_) draft.shorten();
  if (has_better_paths_ || survey_.lost_cables) draft.rebalance();
  Repaired repaired{std::move(draft.tables), groups_, draft.first_steps(), draft.prices().peak(),
                    draft.prices().hops()};
  if (!add_later_steps(draft.waiting(), repaired)) return std::nullopt;
  return repaired;
}

/// Orders the changes that had to wait, and sorts all. Each round starts from the dependencies that are left.
bool Repairer::add_later_steps(std::vector<std::size_t> waiting, Repaired& goal) const {
  ChangeOver& change_over = goal.change_over;
  std::ranges::sort(change_over);
  if (waiting.empty()) return true;
  ForwardingTables reached = before_.tables;
  for (const EntryChange& change : change_over) reached.set_port(change.at, change.lid, change.port);
  const std::vector<MulticastGroup> trees = common_ports(before_.multicast, goal.multicast);
  while (!waiting.empty()) {
    Dependencies dependencies = with_trees(trees, cover());
    survey(site_, reached, dependencies);
    if (!dependencies.at_end.sort()) return false;
    const std::size_t earlier = change_over.size();
    const unsigned steps = step_count(change_over);
    std::erase_if(waiting, [&](std::size_t i) {
      const Target& target = site_.targets[i];
      const std::span<PortNumber> ports = reached.toward(target.lid), wanted = goal.tables.toward(target.lid);
      for (EntryChange change : order_changes(site_.turns, target, ports, wanted, &dependencies)) {
        change.step += steps;
        change_over.push_back(change);
      }
      return std::ranges::equal(ports, wanted);
    });
    if (change_over.size() == earlier) return waiting.empty();
    std::ranges::sort(change_over);
  }
  return true;
}

/// Finds room for the trees and the blocked targets among the dependencies that many LIDs use, and then
/// admits the others as far as they fit. "Many" grows until that leads to a repair.
std::optional<Repaired> Repairer::evict() {
  const std::vector<Usage> usage = count_usage(site_, before_.tables, old_);
  std::size_t many = 2;
  const std::size_t entries = site_.targets.size() * site_.graph.switch_count();
  const std::size_t attempts = std::clamp<std::size_t>(eviction_budget / entries, 2, 16);
  for (std::size_t attempt = 0; attempt < attempts && many <= most_lids_evicted; ++attempt) {
    const auto rare = std::ranges::partition_point(usage, [&](const Usage& use) { return use.lids >= many; });
    Dependencies dependencies = with_trees(before_.multicast, cover());
    dependencies.meanwhile = old_.at_end;
    std::for_each(usage.begin(), rare, [&](const Usage& use) { dependencies.at_end.record(use.wait); });
    dependencies.at_end.sort();
    const std::size_t blocked = blocked_.size();
    Draft trial(site_, before_.tables, survey_, dependencies);
    const auto finds_room = [&](std::size_t i) { return trial.mend(i, {}); };
    if (mend_multicast(dependencies) && std::ranges::all_of(blocked_, finds_room)) {
      std::for_each(rare, usage.end(), [&](const Usage& use) { dependencies.at_end.admit(use.wait); });
      if (std::optional<Repaired> repaired = mend_unicast(dependencies, true)) return repaired;
    }
    if (blocked_.size() == blocked) many += (many + 1) / 2;
  }
  return std::nullopt;
}

}  // namespace weft::repairing
