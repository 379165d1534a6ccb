#include "routing/groups/grouping.hpp"

#include "routing/engines/common/switch_ranking.hpp"
#include "routing/groups/admission.hpp"
#include "routing/groups/narrowing.hpp"
#include "support/error.hpp"

namespace weft {

void add_port_groups(const Fabric& fabric, GroupRule rule, ForwardingMode mode, const EngineOptions& options,
                     Routing& routing) {
  routing.forwarding = mode;
  routing.groups = {};
  if (mode == ForwardingMode::Static || fabric.graph().channels().empty()) return;
  const grouping::Site site(fabric, options.ignore_rates);
  if (rule == GroupRule::Shortest) {
    routing.groups = groups_of(fabric, grouping::widest_fans(site, routing.tables, nullptr));
    return;
  }
  if (levels_in_use(fabric, routing.levels).count() > 1) {
    throw JobFailure(
        fmt::format("path SLs keep only static routes free of credit loops; for {} forwarding, route with "
                    "weave or ar_updn",
                    to_string(mode)));
  }

  const Adjacency adjacency(fabric.graph());
  const algorithms::SwitchRanking ranking(
      fabric, adjacency, sort_destinations(fabric, options),
      rule == GroupRule::UpDown ? options.root_switches : std::vector<Guid>());
  // In a tree, one early turn from down to up could forbid many that lead up and then down.
  const bool up_down =
      rule == GroupRule::UpDown || (ranking.tree_like && !depends_on_in_port(fabric, routing.lanes));
  const bool new_lanes = rule == GroupRule::BalancedWithNewLanes && !up_down && !options.spread_lanes;
  grouping::Admission admission(site, routing, new_lanes ? options.lanes : 0);
  std::vector<grouping::Fan> fans =
      admission.admit(grouping::widest_fans(site, routing.tables, up_down ? &ranking.rank : nullptr));
  // Elsewhere than in a tree, switches that pick by load gain more from width than from an even split.
  if (rule != GroupRule::UpDown && (ranking.tree_like || mode != ForwardingMode::Adaptive))
    narrow(site, routing.tables, admission.static_loads(), fans);
  routing.lanes = admission.lane_map(fabric);
  routing.groups = groups_of(fabric, fans);
}

}  // namespace weft
