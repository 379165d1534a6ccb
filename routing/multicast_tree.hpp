// Cuts the tree of any multicast group from an engine's spanning tree. A part of that tree adds no dependency
// that the whole lacks, so it is as safe.
#pragma once

#include <vector>

#include "routing/multicast.hpp"

namespace weft {

class MulticastTree {
 public:
  /// The cables of `spanning` between switches must make no cycle. Its other ports do not matter.
  MulticastTree(const SwitchGraph& graph, const MulticastGroup& spanning);

  /// The members' own ports, and both ends of each cable that lies between two members. A switch is a member
  /// by its port 0. With fewer than two members there is nothing to forward, and so no port.
  MulticastGroup cut(Lid lid, const std::vector<SwitchPort>& members) const;

 private:
  struct Branch {
    SwitchPort child;
    SwitchPort parent;
  };
  std::vector<Branch> branches_;      // each before those below it
  IdVector<SwitchId, SwitchId> top_;  // of each switch's part of the fabric
};

}  // namespace weft
