#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "routing/engines/common/adjacency.hpp"
#include "routing/engines/common/destinations.hpp"

namespace weft {

/// A number for each switch. Every switch but the first of its part has a neighbour of lower rank, which is
/// "up".
using SwitchRanks = IdVector<SwitchId, std::uint32_t>;

/// Short paths to one switch that never go up after going down, and so make no credit loop (Schroeder and
/// others, "Autonet", 1991). Keep one a thread and move its root.
///
/// A forwarding table cannot see how a packet came. A step therefore leads down only to a switch whose own
/// steps all lead down, and each switch can choose among its steps without regard to the others.
class UpDownPaths {
 public:
  UpDownPaths(const Adjacency& adjacency, const SwitchRanks& ranks);
  void move_root(SwitchId root);

  /// The switches of the root's part, nearest first.
  std::span<const SwitchId> order() const { return order_; }

  /// More than any other for a switch outside the root's part.
  unsigned hops(SwitchId at) const { return state_[at].hops; }

  /// Whether `far` may send packets to its neighbour `near`.
  bool is_step(SwitchId far, SwitchId near) const {
    const State &from = state_[far], &to = state_[near];
    return from.hops == to.hops + 1 && (from.rank < to.rank ? to.ways == down : from.ways != down);
  }
  /// The same, where `far` is known to be the lower.
  bool is_step_up(SwitchId far, SwitchId near) const {
    return state_[far].hops == state_[near].hops + 1 && !only_descends(far);
  }
  bool only_descends(SwitchId at) const { return state_[at].ways == down; }
  /// Fills `steps` with the entries of the adjacency that are steps from `far`.
  void find_steps(SwitchId far, std::vector<std::uint32_t>& steps) const;

  /// Writes one step of each switch into the destination's row. The choice varies from root to root.
  void write_any_paths(Destination destination, ForwardingTables& tables) const;

 private:
  enum Ways : std::uint8_t { up = 1, down = 2 };
  struct State {
    std::uint16_t rank = 0;
    std::uint16_t hops = 0;
    std::uint8_t ways = 0;
  };

  /// A neighbour, and the port by which it reaches the switch in whose list it stands.
  struct Neighbour {
    std::uint16_t id;
    PortNumber port_back;
  };
  struct Neighbours {
    std::vector<Neighbour> above, below;
  };

  void forget_search();
  bool search(SwitchId root);
  void reach_neighbours(SwitchId near);
  void make_descend_above(SwitchId root);
  void complete_descents();

  const Adjacency& adjacency_;
  IdVector<SwitchId, Neighbours> neighbours_;
  IdVector<SwitchId, State> unsearched_;
  IdVector<SwitchId, State> state_;
  std::vector<std::uint8_t> may_find_way_up_;
  IdVector<SwitchId, PortNumber> any_port_;
  std::vector<SwitchId> order_;
};

/// As `route_management`, but up and then down. The hosts must have their routes.
void route_management_up_down(const Adjacency& adjacency, const SwitchRanks& ranks,
                              const DestinationGroups& groups, ForwardingTables& tables);

/// A channel from each switch to its highest neighbour. Multicast over these cables goes up and then down, so
/// it adds no credit loop to the routes above.
std::vector<ChannelId> up_down_spanning_tree(const Adjacency& adjacency, const SwitchRanks& ranks);

}  // namespace weft
