// The spines and cores over some leaves, phase after phase. A switch keeps its part in the tree as that
// grows, so that a later phase only adds switches and moves a share of the cables.
#pragma once

#include "planning/blueprint.hpp"

namespace weft::plan {

struct LeafUplinks {
  NodeId leaf{};
  unsigned uplinks = 0;
};
/// Leaves that share their spines when the tree has three levels.
using Pod = std::vector<LeafUplinks>;

/// Every count of switches is the smallest divisor of the uplinks below that gives enough ports. In three
/// levels, spine i of each pod leads to the cores of plane i.
struct TreeForm {
  unsigned planes = 0;     // a leaf's usual uplinks
  unsigned radix = 0;      // of spines and cores; even
  bool lean_pods = false;  // a partly filled pod gets fewer spines, each of which serves several planes

  /// 0 if three levels do not hold so many.
  unsigned levels(std::size_t leaves) const;
  std::size_t pod_size() const { return radix / 2; }
  /// Above leaves that all have the usual uplinks.
  std::size_t upper_switches(std::size_t leaves) const;
  /// At least `least` spines, with `ports` each for these leaves. Throws JobFailure if no count will do.
  unsigned spines_for(const Pod& leaves, unsigned ports, unsigned least) const;
  unsigned pod_spines(const Pod& leaves, unsigned least) const;
  unsigned cores_per_plane(std::size_t pods, unsigned least) const;
};

class UpperLevels {
 public:
  UpperLevels(Blueprint& blueprint, TreeForm form, const Part& model)
      : blueprint_(&blueprint), form_(form), model_(&model) {}

  /// Switches that are there already, by pod and by plane. A tree of two levels has only pod 0.
  std::vector<std::vector<NodeId>> spines;
  std::vector<std::vector<NodeId>> cores;

  /// Appends all links above the leaves, and adds the switches that they need. Pods may be empty. Throws
  /// JobFailure if three levels do not hold the leaves.
  void wire(const std::vector<Pod>& pods, unsigned phase, Links& links);

 private:
  void join_leaves(const Pod& leaves, std::size_t pod, unsigned count, unsigned phase, Links& links);
  void fill_up(std::vector<NodeId>& switches, std::size_t count, unsigned level, unsigned phase);

  Blueprint* blueprint_;
  TreeForm form_;
  const Part* model_;
};

}  // namespace weft::plan
