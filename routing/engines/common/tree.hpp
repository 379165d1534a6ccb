#pragma once

#include <span>
#include <vector>

#include "routing/tables.hpp"

namespace weft::algorithms {

/// A switch's way toward one destination. The destination's own switch, and any without a route, has no
/// channel and is its own next.
struct TreeStep {
  ChannelId channel = no_channel;
  std::uint16_t next_number = 0;
  std::uint8_t slot = 0;  // the channel's place among those that leave its switch

  SwitchId next() const { return SwitchId{next_number}; }
};

using StepTree = IdVector<SwitchId, TreeStep>;

/// Turns table entries into steps, with one read for each.
class TreeReader {
 public:
  explicit TreeReader(const SwitchGraph& graph);

  void read(std::span<const PortNumber> row, StepTree& tree) const;

 private:
  unsigned unused_port_ = 0;  // no channel leaves this port or a higher one
  std::vector<TreeStep> steps_;
};

/// Fills `order` with all switches of a tree without loops, each after its next one.
void sort_outward(const StepTree& tree, std::vector<SwitchId>& order);

}  // namespace weft::algorithms
