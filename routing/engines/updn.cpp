// Up/down routing: complete tables with no credit loop on one lane, for any fabric.
//
// Switches are ranked, and no route goes up after going down. Among the shortest such paths each switch takes
// its least loaded port. Outside trees, paths can be long and crowd round the top switch.
//
// A switch's choice needs only its own loads and the routes that farther switches send it. So a few
// destination switches are taken together, and all switches at one distance from them choose in parallel.
//
// Schroeder et al., "Autonet: a high-speed, self-configuring local area network using point-to-point links",
// 1991.

#include <algorithm>

#include "routing/engines/common/switch_ranking.hpp"
#include "routing/engines/common/up_down_paths.hpp"
#include "routing/engines/engines.hpp"
#include "support/parallel.hpp"

namespace weft::algorithms {
namespace {

/// The routes to one group of destinations, which are chosen from the farthest switches inward.
class Wave {
 public:
  Wave(const Adjacency& adjacency, const SwitchRanks& ranks)
      : adjacency_(adjacency), paths_(adjacency, ranks) {}

  /// Ties start at a port that moves on with `first_turn` and with each destination.
  void start(const DestinationGroup& group, std::size_t first_turn, ForwardingTables& tables) {
    paths_.move_root(group.root);
    first_turn_ = first_turn;
    rows_.clear();
    for (const Destination to : group.destinations) {
      tables.set_port(group.root, to.lid, to.last_port);
      rows_.push_back(tables.toward(to.lid).data());
    }
    passing_.assign(adjacency_.graph.switch_count() * rows_.size(), 0);
    next_.resize(passing_.size());
    front_ = {paths_.order().end(), 0};
  }

  unsigned farthest() const { return paths_.hops(paths_.order().back()); }
  std::span<const SwitchId> front() const { return front_; }

  /// Hands on the routes of the switches that have chosen, and moves the front to those at `hops`.
  void advance_to(unsigned hops) {
    const std::size_t count = rows_.size();
    for (const SwitchId at : front_) {
      for (std::size_t i = raw(at) * count, d = 0; d < count; ++i, ++d)
        passing_[next_[i] * count + d] += passing_[i];
    }
    const auto nearer = [&](SwitchId at) { return paths_.hops(at) < hops; };
    front_ = {std::partition_point(paths_.order().begin(), front_.begin(), nearer), front_.begin()};
  }

  /// `loads` is by entry of the adjacency.
  void choose(SwitchId at, std::vector<std::uint32_t>& steps, std::vector<std::uint64_t>& loads) {
    paths_.find_steps(at, steps);
    std::size_t first = first_turn_ % steps.size();
    for (std::size_t i = raw(at) * rows_.size(); PortNumber* const row : rows_) {
      std::uint32_t best = steps[first];
      const auto consider = [&](std::uint32_t entry) { best = loads[entry] < loads[best] ? entry : best; };
      std::for_each(steps.begin() + first, steps.end(), consider);
      std::for_each(steps.begin(), steps.begin() + first, consider);
      first = first + 1 == steps.size() ? 0 : first + 1;
      row[raw(at)] = adjacency_.graph.channels()[adjacency_.channel[best]].port;
      next_[i] = adjacency_.neighbour[best];
      loads[best] += passing_[i++] += adjacency_.graph.hosts_at(at);
    }
  }

 private:
  const Adjacency& adjacency_;
  UpDownPaths paths_;
  std::size_t first_turn_ = 0;
  std::vector<PortNumber*> rows_;
  std::vector<std::uint32_t> passing_;  // this and the next are by switch, then destination
  std::vector<std::uint16_t> next_;
  std::span<const SwitchId> front_;
};

void run_waves(std::span<Wave> waves, std::size_t switch_count, std::vector<std::uint64_t>& loads) {
  constexpr std::size_t choices_per_task = 256;
  constexpr std::size_t most_tasks = 32;
  std::size_t choices = 0;
  for (unsigned hops = std::ranges::max_element(waves, {}, &Wave::farthest)->farthest(); hops > 0; --hops) {
    const std::size_t advancing = choices < choices_per_task ? 1 : waves.size();
    run_tasks(advancing, [&](std::size_t task, std::size_t /*worker*/) {
      for (std::size_t i = task; i < waves.size(); i += advancing) waves[i].advance_to(hops);
    });
    choices = 0;
    for (const Wave& wave : waves) choices += wave.front().size();
    const std::size_t tasks = std::min(1 + choices / choices_per_task, most_tasks);
    run_tasks(tasks, [&](std::size_t task, std::size_t /*worker*/) {
      const std::size_t first = task * switch_count / tasks, last = (task + 1) * switch_count / tasks;
      std::vector<std::uint32_t> steps;
      for (Wave& wave : waves) {
        for (const SwitchId at : wave.front()) {
          if (raw(at) >= first && raw(at) < last) wave.choose(at, steps, loads);
        }
      }
    });
  }
}

}  // namespace

Routing route_updn(const Fabric& fabric, const EngineOptions& options) {
  constexpr std::size_t groups_at_once = 16;
  const Adjacency adjacency(fabric.graph());
  const Destinations destinations = sort_destinations(fabric, options);
  const SwitchRanking ranking(fabric, adjacency, destinations, options.root_switches);
  ForwardingTables tables(fabric);
  std::vector<Wave> waves(groups_at_once, Wave(adjacency, ranking.rank));
  const unsigned offsets = lid_offsets(destinations);
  for (const unsigned offset : IdRange<unsigned>(0, offsets)) {
    std::vector<std::uint64_t> loads(adjacency.channel.size());
    for (const DestinationGroups& groups : hosts_at_offset(destinations, offset)) {
      for (std::size_t first = 0; first < groups.size(); first += groups_at_once) {
        const std::size_t count = std::min(groups_at_once, groups.size() - first);
        run_tasks(count, [&](std::size_t i, std::size_t /*worker*/) {
          const DestinationGroup& group = groups[first + i];
          waves[i].start(group, raw(group.destinations[0].lid) / offsets + offset, tables);
        });
        run_waves(std::span(waves).first(count), fabric.graph().switch_count(), loads);
      }
    }
  }
  route_management_up_down(adjacency, ranking.rank, destinations.management, tables);
  return {.tables = std::move(tables),
          .multicast = {broadcast_group(fabric.graph(), up_down_spanning_tree(adjacency, ranking.rank))}};
}

}  // namespace weft::algorithms
