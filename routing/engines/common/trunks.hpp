#pragma once

#include <cstdint>
#include <vector>

#include "routing/engines/common/switch_ranking.hpp"

namespace weft::algorithms {

/// The way by which the routes to one host come down a tree.
struct Trunk {
  std::vector<ChannelId> channels;  // downward ones, the lowest first
  std::uint32_t number = 0;         // among the trunks that end at the same switch
};

/// Gives each host a trunk from its leaf toward the top, over the cables that the fewest trunks use. In a
/// full tree that is destination-mod-k (Zahavi, Johnson, Kerbyson and Lang, "Optimized InfiniBand fat-tree
/// routing for shift all-to-all communication patterns", 2010).
///
/// Trunks are first planned as if no cable were missing, so a failure moves only those that it cuts. Each of
/// these then shares a cable with another trunk.
class TrunkPlanner {
 public:
  /// Each LID offset starts at another uplink.
  TrunkPlanner(const Adjacency& adjacency, const SwitchRanking& ranking, unsigned lid_offset);

  /// A trunk for each destination in turn. Those of earlier calls count as load.
  std::vector<Trunk> plan(const DestinationGroups& groups);

 private:
  struct Uplink {
    SwitchId parent{};
    ChannelId down = no_channel;  // none for a cable that is missing
    std::uint32_t planned = 0;
    std::uint32_t taken = 0;
  };
  using Uplinks = std::vector<Uplink>;
  /// A trunk on its way up. Its plan is the uplink to take at each switch, the next one last.
  struct Climber {
    Trunk* trunk;
    std::vector<std::uint8_t> plan;
  };

  void find_uplinks(const Adjacency& adjacency, const SwitchRanking& ranking);
  void add_missing_uplinks(const Adjacency& adjacency);
  std::vector<std::uint8_t> plan_from(SwitchId at);
  void climb_from(SwitchId at, IdVector<SwitchId, std::vector<Climber>>& climbers);

  unsigned lid_offset_;
  std::vector<SwitchId> lowest_first_;
  IdVector<SwitchId, Uplinks> uplinks_;
  IdVector<SwitchId, std::uint32_t> planned_through_;
  IdVector<SwitchId, std::uint32_t> taken_through_;
};

}  // namespace weft::algorithms
