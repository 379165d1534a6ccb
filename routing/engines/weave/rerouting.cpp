// Targets are taken in batches. All of a batch are grown in parallel against the loads and lanes as they were
// before it. One thread then takes the proposals in order: it admits their turns and applies their loads. A
// proposal that is refused has taught the lanes something, and its target joins the next batch. The size of a
// batch depends on the fabric alone, so the result is the same at any thread count.

#include "routing/engines/weave/rerouting.hpp"

#include <algorithm>

#include "routing/engines/weave/tree_grower.hpp"
#include "support/parallel.hpp"

namespace weft::algorithms::weave {
namespace {

struct Proposal {
  const Target* target = nullptr;
  unsigned tries = 0;
  RouteTree tree;
  std::size_t entries_changed = 0;
  bool is_admitted = false;
  std::vector<Change<ChannelId>> channel_changes;
  std::vector<Change<TurnId>> turn_changes;
};

struct Worker {
  Worker(const Loads& loads, const LaneGraph* lanes, const ForwardingTables& tables, float inertia)
      : grower(loads, lanes, tables, inertia) {}

  TreeGrower grower;
  RouteTree present;
  RouteTree escape;
};

template <class Test>
bool all_starts(const RouteTree& tree, const Test& test) {
  return std::ranges::all_of(tree.senders(), [&](SwitchId at) {
    return tree.branches[at].hops == 1 || test(tree.branches[at].out, tree.second(at), tree.third(at));
  });
}

template <class Id>
void note_move(std::vector<Change<Id>>& changes, Id from, std::uint32_t before, Id to, std::uint32_t after) {
  if (from == to) after -= std::exchange(before, 0);
  if (before != 0) changes.push_back({from, static_cast<std::int32_t>(-before)});
  if (after != 0) changes.push_back({to, static_cast<std::int32_t>(after)});
}

class Rerouter {
 public:
  Rerouter(float inertia, LaneGraph* lanes, const SpanningTree* escape, Loads& loads,
           ForwardingTables& tables)
      : turns_(*loads.turns),
        inertia_(inertia),
        lanes_(lanes),
        escape_(escape),
        loads_(loads),
        tables_(tables) {}

  std::size_t run(const Targets& targets) {
    // Members of a batch cannot see each other's moves. They come from far apart, and are few among all.
    const std::size_t batch_size = std::clamp<std::size_t>(targets.size() / 64, 1, 32);
    const std::size_t stride = (targets.size() + batch_size - 1) / batch_size;
    std::vector<Proposal> batch(batch_size);
    std::size_t waiting = 0;
    std::size_t changed = 0;
    for (std::size_t next = 0; next < stride * batch_size || waiting > 0;) {
      for (; waiting < batch_size && next < stride * batch_size; ++next) {
        const std::size_t index = next % batch_size * stride + next / batch_size;
        if (index >= targets.size()) continue;
        batch[waiting].target = &targets[index];
        batch[waiting++].tries = 0;
      }
      run_tasks(waiting, [&](std::size_t i, std::size_t worker) {
        propose(workers_.get(worker, loads_, lanes_, tables_, inertia_), batch[i]);
      });
      for (Proposal& proposal : std::span(batch).first(std::exchange(waiting, 0))) {
        if (proposal.is_admitted || admit(proposal.tree)) {
          changed += apply(proposal);
        } else if (++proposal.tries < most_tries || escape_ != nullptr) {
          std::swap(batch[waiting++], proposal);
        }
      }
    }
    return changed;
  }

 private:
  static constexpr unsigned most_tries = 3;

  void propose(Worker& worker, Proposal& proposal) const {
    const Target& target = *proposal.target;
    const RouteTree& present = worker.present;
    worker.present.read(turns_, tables_.toward(target.lid), target);
    const auto is_admitted = [&](auto... channels) { return lanes_->has_start(channels...); };
    const auto is_open = [&](auto... channels) { return lanes_->may_start(channels...); };
    if (escape_ == nullptr) {
      worker.grower.grow(target, present, present, proposal.tree);
    } else if (all_starts(present, is_open)) {
      proposal.tree = present;
    } else {
      escape_->routes_to(target.root, worker.escape);
      worker.grower.grow(target, present, worker.escape, proposal.tree);
    }
    compare(present, proposal);
    proposal.is_admitted = lanes_ == nullptr || (escape_ == nullptr && proposal.entries_changed == 0) ||
                           all_starts(proposal.tree, is_admitted);
  }

  void compare(const RouteTree& present, Proposal& proposal) const {
    const RouteTree& tree = proposal.tree;
    proposal.entries_changed = 0;
    proposal.channel_changes.clear();
    proposal.turn_changes.clear();
    for (const SwitchId at : tree.senders()) {
      const RouteTree::Branch &was = present.branches[at], &is = tree.branches[at];
      if (was.out == is.out && was.routes == is.routes && present.second(at) == tree.second(at)) continue;
      proposal.entries_changed += was.out != is.out ? 1 : 0;
      note_move(proposal.channel_changes, was.out, was.routes, is.out, is.routes);
      note_move(proposal.turn_changes, was.hops > 1 ? turns_.id({was.out, present.second(at)}) : TurnId{},
                was.hops > 1 ? was.routes : 0, is.hops > 1 ? turns_.id({is.out, tree.second(at)}) : TurnId{},
                is.hops > 1 ? is.routes : 0);
    }
  }

  /// Goes on after a refusal, but not behind it, so that one try learns as much as it can.
  bool admit(const RouteTree& tree) {
    is_refused_.assign(tree.branches.size(), false);
    bool admitted = true;
    for (const SwitchId at : tree.senders()) {
      if (tree.branches[at].hops == 1) continue;
      const ChannelId first = tree.branches[at].out, second = tree.second(at), third = tree.third(at);
      if (!is_refused_[tree.next(at)] &&
          (lanes_->has_start(first, second, third) || lanes_->admit_start(first, second, third))) {
        continue;
      }
      is_refused_[at] = true;
      admitted = false;
    }
    return admitted;
  }

  std::size_t apply(const Proposal& proposal) {
    if (proposal.entries_changed == 0) return 0;
    for (const auto change : proposal.channel_changes) loads_.apply(change);
    for (const auto change : proposal.turn_changes) loads_.apply(change);
    proposal.tree.write(turns_, tables_.toward(proposal.target->lid));
    return proposal.entries_changed;
  }

  const Turns& turns_;
  float inertia_;
  LaneGraph* lanes_;
  const SpanningTree* escape_;
  Loads& loads_;
  ForwardingTables& tables_;
  PerWorker<Worker> workers_;
  IdVector<SwitchId, bool> is_refused_;
};

}  // namespace

bool reroute(const Targets& targets, Passes passes, LaneGraph* lanes, Loads& loads,
             ForwardingTables& tables) {
  Rerouter rerouter(passes.inertia, lanes, nullptr, loads, tables);
  const std::size_t entries = targets.size() * loads.turns->graph.switch_count();
  for (int pass = 0; pass < passes.most; ++pass) {
    const std::size_t changed = rerouter.run(targets);
    if (changed <= entries / 1000) return true;
  }
  return false;
}

void separate_lids(const Targets& targets, LaneGraph& lanes, Loads& loads, ForwardingTables& tables) {
  Rerouter(1, &lanes, nullptr, loads, tables).run(targets);
}

void reroute_refused(const Targets& targets, LaneGraph& lanes, const SpanningTree& escape, Loads& loads,
                     ForwardingTables& tables) {
  Rerouter(least_inertia, &lanes, &escape, loads, tables).run(targets);
}

}  // namespace weft::algorithms::weave
