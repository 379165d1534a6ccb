// Two ways to join new leaves to a plane that is in service.
#pragma once

#include "planning/survey.hpp"
#include "planning/upper_levels.hpp"

namespace weft::plan {

/// Leaves the cabling as it is, however irregular. The leaves go under the spines, or in new groups with
/// spines of their own under the cores. If the top level lacks ports it gains switches, and every switch
/// below moves a fair share of its cables to them. `links` holds all of the phase. Throws JobFailure if there
/// is no room.
void graft(Blueprint& blueprint, Plane& plane, const std::vector<NodeId>& leaves, unsigned uplinks,
           bool in_groups, const Part& model, Links& links);

/// Recables a tree to the form that a new one would have, with a further level where it needs one.
class Regrowth {
 public:
  /// Throws JobFailure unless the plane is a regular tree of up to three levels.
  Regrowth(Blueprint& blueprint, const Plane& plane, const Part& model);

  /// Those of most of its leaves, or half the ports of a lone switch.
  unsigned uplinks() const { return form_.planes; }
  /// Replaces the plane's links between switches.
  void add(const std::vector<NodeId>& leaves, unsigned phase, Links& links);

 private:
  void adopt_pods(const Plane& plane, const std::map<NodeId, unsigned>& uplinks);

  Blueprint* blueprint_;
  TreeForm form_;
  UpperLevels upper_;
  std::vector<Pod> pods_;
};

}  // namespace weft::plan
