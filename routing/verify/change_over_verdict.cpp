#include "routing/verify/change_over_verdict.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "routing/verify/dependency_graph.hpp"
#include "routing/verify/mixed_routes.hpp"
#include "routing/verify/steps.hpp"
#include "support/cancellation.hpp"
#include "support/parallel.hpp"

namespace weft::verifier {
namespace {

/// For each buffer and each channel that leaves its switch, the VLs that its packets may wait for.
class WaitTable {
 public:
  WaitTable(const SwitchGraph& graph, unsigned lanes) : graph_(&graph), lanes_(lanes) {
    std::size_t cells = 0;
    for (const Channel& in : graph.channels()) {
      const IdRange<ChannelId> out = graph.channels_from(in.to);
      origins_.push_back(cells - raw(out[0]));
      cells += out.size();
    }
    next_.resize(cells * lanes);
  }

  /// Safe from many threads.
  void add(ChannelId in, LaneMask held, ChannelId out, LaneMask next) {
    for_each_lane(held, [&](VirtualLane lane) {
      const std::atomic_ref cell(next_[index({in, lane}, out)]);
      if ((next & ~cell.load(std::memory_order_relaxed)) != 0) cell.fetch_or(next, std::memory_order_relaxed);
    });
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const ChannelId in : origins_.ids()) {
      for (const ChannelId out : graph_->channels_from(graph_->channels()[in].to)) {
        for (const VirtualLane held : IdRange<VirtualLane>(0, lanes_)) {
          for_each_lane(next_[index({in, held}, out)], [&](VirtualLane next) {
            visit(ChannelLane{in, held}, ChannelLane{out, next});
          });
        }
      }
    }
  }

 private:
  std::size_t index(ChannelLane from, ChannelId out) const {
    return (origins_[from.channel] + raw(out)) * lanes_ + raw(from.lane);
  }

  const SwitchGraph* graph_;
  unsigned lanes_;
  IdVector<ChannelId, std::size_t> origins_;  // where channel 0 would be, modulo 2^64
  std::vector<LaneMask> next_;
};

class ChangeOverJudge {
 public:
  ChangeOverJudge(const Fabric& fabric, const Routing& before, const Routing& after,
                  const ChangeOver& change_over, LevelUse use, SafeRoutes routes)
      : graph_(fabric.graph()),
        traffic_(fabric, before, after, use, routes),
        changes_(raw(fabric.top_lid()) + 1) {
    for (const EntryChange& change : change_over) changes_[change.lid].push_back(change);
    for (const EndpointId owner : graph_.endpoints().ids()) {
      for (const Lid lid : graph_.endpoints()[owner].lids()) {
        const paths::Entries old_entries(before, lid), new_entries(after, lid);
        std::uint64_t changed = 0;
        for (const SwitchId at : graph_.switches())
          changed += old_entries.port_at(at) != new_entries.port_at(at) ? 1 : 0;
        verdict_.entries += graph_.switch_count();
        verdict_.changed_entries += changed;
        if (traffic_.counts(graph_.endpoints()[owner]))
          (changed > 0 ? changing_ : steady_).push_back({owner, lid});
      }
    }
    verdict_.steps = std::max(step_count(change_over), verdict_.changed_entries > 0 ? 1U : 0U);
    trees_ = multicast_dependencies(fabric, common_ports(before.multicast, after.multicast),
                                    {&before.lanes, &after.lanes});
  }

  ChangeOverVerdict judge() && {
    WaitTable steady(graph_, traffic_.lane_count);
    for (const Dependency& wait : trees_)
      steady.add(wait.from.channel, 1U << raw(wait.from.lane), wait.to.channel, 1U << raw(wait.to.lane));
    verdict_.loop = follow(steady_, 1, steady);
    for (unsigned step = 1; step <= std::max(verdict_.steps, 1U) && !verdict_.loop; ++step) {
      WaitTable waits = steady;
      verdict_.loop = follow(changing_, step, waits);
      if (verdict_.loop) break;
      if (const DependencyGraph dependencies(graph_, waits); dependencies.cyclic())
        verdict_.loop = credit_loop(dependencies.short_cycle(), step);
    }
    return std::move(verdict_);
  }

 private:
  struct Destination {
    EndpointId owner;
    Lid lid;
  };

  /// Adds the dependencies of a step, and returns the forwarding loop of the first LID that has one.
  std::optional<ChangeOverLoop> follow(const std::vector<Destination>& destinations, unsigned step,
                                       WaitTable& waits) {
    std::vector<std::vector<ChannelId>> loops(destinations.size());
    run_tasks(destinations.size(), [&](std::size_t i, std::size_t worker) {
      MixedRoutes& routes = routes_.get(worker, traffic_);
      routes.choose(destinations[i].owner, destinations[i].lid, changes_[destinations[i].lid], step);
      routes.follow(
          [&](ChannelId in, LaneMask held, ChannelId out, LaneMask next) { waits.add(in, held, out, next); });
      loops[i] = routes.forwarding_loop();
    });
    const auto first = std::ranges::find(loops, false, &std::vector<ChannelId>::empty);
    if (first == loops.end()) return std::nullopt;
    ChangeOverLoop loop{step, true};
    for (std::size_t i = 0; i < first->size(); ++i) {
      loop.cycle.push_back(
          {{(*first)[i]}, {(*first)[(i + 1) % first->size()]}, destinations[first - loops.begin()].lid});
    }
    return loop;
  }

  /// Names a LID for each dependency, and prefers those whose entries stay as they are.
  ChangeOverLoop credit_loop(const std::vector<ChannelLane>& buffers, unsigned step) const {
    ChangeOverLoop loop{step, false};
    IdVector<ChannelId, std::vector<std::size_t>> holding(graph_.channels().size());
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      loop.cycle.push_back({buffers[i], buffers[(i + 1) % buffers.size()], no_lid});
      holding[buffers[i].channel].push_back(i);
    }
    const auto name = [&](Lid lid, ChannelId in, LaneMask held, ChannelId out, LaneMask next) {
      for (const std::size_t i : holding[in]) {
        Waiting& wait = loop.cycle[i];
        if (wait.lid == no_lid && wait.to.channel == out && (held >> raw(wait.from.lane) & 1) != 0 &&
            (next >> raw(wait.to.lane) & 1) != 0) {
          wait.lid = lid;
        }
      }
    };
    MixedRoutes routes(traffic_);
    for (const std::vector<Destination>* destinations : {&steady_, &changing_}) {
      for (const Destination& to : *destinations) {
        stop_if_cancelled();
        if (std::ranges::count(loop.cycle, no_lid, &Waiting::lid) == 0) return loop;
        routes.choose(to.owner, to.lid, changes_[to.lid], step);
        routes.follow([&](auto... turn) { name(to.lid, turn...); });
      }
    }
    for (const Dependency& wait : trees_)
      name(wait.group, wait.from.channel, 1U << raw(wait.from.lane), wait.to.channel,
           1U << raw(wait.to.lane));
    return loop;
  }

  const SwitchGraph& graph_;
  MixedTraffic traffic_;
  IdVector<Lid, ChangeOver> changes_;
  std::vector<Destination> steady_;
  std::vector<Destination> changing_;
  std::vector<Dependency> trees_;
  PerWorker<MixedRoutes> routes_;
  ChangeOverVerdict verdict_;
};

}  // namespace
}  // namespace weft::verifier

namespace weft {

ChangeOverVerdict verify_change_over(const Fabric& fabric, const Routing& before, const Routing& after,
                                     const ChangeOver& change_over, LevelUse use, SafeRoutes routes) {
  return verifier::ChangeOverJudge(fabric, before, after, change_over, use, routes).judge();
}

}  // namespace weft
