#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "routing/engines/common/switch_ranking.hpp"

namespace weft {

/// Short paths to one switch that never go up after going down, and the choice among them by load.
///
/// A forwarding table cannot see how a packet came, so a switch that a route enters downward sends all
/// packets for that destination downward. Choices are therefore made from the farthest switch inward.
class UpDownPaths {
 public:
  struct Step {
    ChannelId channel{};
    SwitchId to{};
    bool down = false;
  };

  UpDownPaths(const Adjacency& adjacency, const SwitchRanking& ranking);
  void move_root(SwitchId root);

  /// The switches of the root's part, nearest first.
  std::span<const SwitchId> order() const { return order_; }
  /// The steps that take a packet one hop nearer.
  std::span<const Step> steps_from(SwitchId id) const { return steps_[id]; }
  std::uint32_t hops(SwitchId id) const { return hops_[id]; }

  /// Fills in the entries for a destination on the root. Of the steps that it may take, each switch chooses
  /// one that `favour` rates highest, and of those the least loaded. Routes to hosts add to the loads.
  void route(Destination destination, bool to_host, const IdVector<ChannelId, std::uint32_t>& favour,
             ForwardingTables& tables);
  /// Routes each destination of the groups by load alone.
  void route_all(const DestinationGroups& groups, bool to_hosts, ForwardingTables& tables);

 private:
  bool search(SwitchId root, const IdVector<SwitchId, bool>& must_descend);
  IdVector<SwitchId, bool> switches_above(SwitchId root) const;

  const Adjacency& adjacency_;
  const IdVector<SwitchId, std::uint32_t>& rank_;
  std::vector<SwitchId> order_;
  IdVector<SwitchId, std::uint32_t> hops_;
  IdVector<SwitchId, std::vector<Step>> steps_;
  IdVector<ChannelId, std::uint64_t> loads_;
};

}  // namespace weft
