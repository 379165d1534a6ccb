#pragma once

#include <algorithm>

#include "routing/engines/common/channel_loads.hpp"
#include "routing/repair/route_row.hpp"
#include "topologies/graph/breadth_first.hpp"

namespace weft::repairing {

/// The fabric under repair, as all phases read it.
struct Site {
  Site(const Fabric& damaged, bool ignore_rates);

  std::size_t returned_channels() const { return std::count(is_returned.begin(), is_returned.end(), true); }

  const SwitchGraph& graph;
  Turns turns{graph};
  std::vector<Target> targets = targets_of(graph);
  algorithms::ChannelWeights weights;
  IdVector<SwitchId, unsigned> tiers;
  IdVector<SwitchId, SwitchId> part;  // switches that cables join have the same
  /// Degraded cables, which routes take only if nothing else is left.
  IdVector<ChannelId, bool> is_shunned;
  /// The other cables that no old entry uses.
  IdVector<ChannelId, bool> is_returned;
};

/// The shortest paths from the switches with hosts to one switch.
class ShortestPaths {
 public:
  explicit ShortestPaths(const Site& site);

  /// Does nothing if the root is the same as last time.
  void aim_at(SwitchId root);

  unsigned hops(SwitchId at) const { return search_.hops()[at]; }
  /// Whether some host has a shortest path through the switch.
  bool is_carrier(SwitchId at) const { return is_carrier_[at] != 0; }
  /// Whether one of its shortest paths takes a returned cable.
  bool has_new_path(SwitchId at) const { return has_new_path_[at] != 0; }
  /// Nearest first.
  const std::vector<SwitchId>& order() const { return search_.order(); }

 private:
  const Site& site_;
  SwitchId root_ = no_switch;
  graphs::BreadthFirst<> search_;
  IdVector<SwitchId, std::uint8_t> is_carrier_;
  IdVector<SwitchId, std::uint8_t> has_new_path_;
};

}  // namespace weft::repairing
