// A lane fills up with every new turn, so each switch takes the shortest path that needs none, if it has one,
// and otherwise adds turns to the lowest lane that takes them. Trees of neighbouring roots come to share most
// turns, and regular fabrics settle into patterns such as dimension order.

#include "routing/engines/weave/skeleton.hpp"

#include <algorithm>
#include <bit>

#include "routing/engines/common/shortest_path_dag.hpp"
#include "routing/engines/common/tree_admission.hpp"
#include "routing/engines/weave/lane_masks.hpp"

namespace weft::weave {
namespace {

class SkeletonGrower {
 public:
  SkeletonGrower(const Problem& problem, std::span<AcyclicTurns> lanes)
      : problem_(problem),
        graph_(problem.graph),
        lanes_(lanes),
        admissions_(lanes.size(), TreeAdmission(graph_)),
        dag_(problem.adjacency, SwitchId{0}),
        fits_(graph_.switch_count()) {}

  bool grow(SwitchId root) {
    dag_.move_root(root);
    tree_.assign(graph_.switch_count(), {});
    for (TreeAdmission& admission : admissions_) admission.start();
    fits_[root] = (1U << lanes_.size()) - 1;
    for (std::size_t position = 1; position < dag_.order().size(); ++position) {
      const SwitchId at = dag_.order()[position];
      if (!reuse_turns(at, dag_.channels_from(position)) && !add_turns(at, dag_.channels_from(position)))
        return false;
    }
    return std::ranges::all_of(problem_.multihomed(), [&](const auto& group) { return share_a_lane(group); });
  }

  const Tree& tree() const { return tree_; }

 private:
  Step step_along(ChannelId channel) const { return {channel, graph_.channels()[channel].to}; }

  /// The lanes that already allow the path that begins with `step`.
  LaneMask lanes_allowing(Step step) const {
    const ChannelId onward = tree_[step.next].channel;
    LaneMask mask = fits_[step.next];
    if (onward == no_channel) return mask;
    for (unsigned rest = mask; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      if (!lanes_[lane].allows(step.channel, onward)) mask &= ~(1U << lane);
    }
    return mask;
  }

  bool reuse_turns(SwitchId at, std::span<const ChannelId> candidates) {
    fits_[at] = 0;

    for (const ChannelId channel : candidates) {
      const LaneMask mask = lanes_allowing(step_along(channel));
      if (std::popcount(mask) <= std::popcount(fits_[at])) continue;
      fits_[at] = mask;
      tree_[at] = step_along(channel);
    }
    return fits_[at] != 0;
  }

  bool add_turns(SwitchId at, std::span<const ChannelId> candidates) {
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      for (const ChannelId channel : candidates) {
        tree_[at] = step_along(channel);
        admissions_[lane].forget(at);
        if (!admissions_[lane].admit(tree_, at, lanes_[lane])) continue;
        for (SwitchId on = at; on != no_switch; on = tree_[on].next) fits_[on] |= 1U << lane;
        return true;
      }
    }
    return false;
  }

  bool share_a_lane(const SourceGroups::Group& group) {
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      const auto admit = [&](SwitchId at) { return admissions_[lane].admit(tree_, at, lanes_[lane]); };
      if (std::ranges::all_of(group.switches, admit)) return true;
    }
    return false;
  }

  const Problem& problem_;
  const SwitchGraph& graph_;
  std::span<AcyclicTurns> lanes_;
  std::vector<TreeAdmission> admissions_;
  ShortestPathDag dag_;
  Tree tree_;
  IdVector<SwitchId, LaneMask> fits_;
};

}  // namespace

bool grow_skeleton(const Problem& problem, std::span<const SwitchId> roots, std::span<AcyclicTurns> lanes,
                   ForwardingTables& tables) {
  SkeletonGrower grower(problem, lanes);
  for (const SwitchId root : roots) {
    if (!grower.grow(root)) return false;
    write_tree(problem.graph, grower.tree(), tables.toward(problem.own_lid(root)));
  }
  return true;
}

}  // namespace weft::weave
