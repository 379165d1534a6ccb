#pragma once

#include "routing/engines/weave/lane_graph.hpp"
#include "routing/engines/weave/loads.hpp"
#include "routing/engines/weave/spanning_tree.hpp"

namespace weft::algorithms::weave {

/// Without some inertia, routes swing between paths of equal cost.
constexpr float least_inertia = 0.001F;
/// A closed form has more order than the cost can see. On damaged tori, this much keeps 0.005 more bandwidth.
constexpr float closed_form_inertia = 0.02F;

struct Passes {
  int most = 1;
  float inertia = least_inertia;
};

/// Gives each target in turn the routes that a TreeGrower finds, and keeps the loads. Without `lanes` every
/// turn is allowed; with them, the present routes must be admitted, and so are the new ones. Returns true if
/// it stopped because a pass changed next to nothing.
bool reroute(const Targets& targets, Passes passes, LaneGraph* lanes, Loads& loads, ForwardingTables& tables);

/// As above, but a switch changes its entry only to leave a path that a lower LID of the same port takes.
void separate_lids(const Targets& targets, LaneGraph& lanes, Loads& loads, ForwardingTables& tables);

/// As above, for just the targets whose present routes the lanes refuse. They must admit multicast over
/// `escape`.
void reroute_refused(const Targets& targets, LaneGraph& lanes, const SpanningTree& escape, Loads& loads,
                     ForwardingTables& tables);

}  // namespace weft::algorithms::weave
