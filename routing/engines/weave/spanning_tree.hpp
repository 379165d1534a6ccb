#pragma once

#include <vector>

#include "routing/engines/weave/route_tree.hpp"

namespace weft::algorithms::weave {

/// A tree over each part of the fabric. It carries multicast, so the lanes admit every path along it, and
/// that gives any switch a last resort for any destination.
class SpanningTree {
 public:
  /// `cables` holds the channel from each switch but the tops toward its top.
  SpanningTree(const Turns& turns, std::vector<ChannelId> cables);
  /// The cables by which all switches reach a central one of their part. They mostly repeat the turns of
  /// other routes.
  static SpanningTree along_routes(const Fabric& fabric, const Turns& turns, const ForwardingTables& tables);

  const std::vector<ChannelId>& cables() const { return cables_; }
  /// The routes along the tree, without their load.
  void routes_to(SwitchId root, RouteTree& tree) const;

 private:
  const Turns* turns_;
  std::vector<ChannelId> cables_;
  IdVector<SwitchId, std::vector<ChannelId>> entering_;
};

}  // namespace weft::algorithms::weave
