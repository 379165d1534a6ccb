#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "routing/engines/common/channel_loads.hpp"
#include "routing/engines/weave/route_tree.hpp"

namespace weft::algorithms::weave {

/// A fixed set of random pairings of hosts, by which the engine compares two of its own routings. Both meet
/// the same flows, so a small sample tells a difference of about 0.001.
class BisectionSample {
 public:
  /// The least gain that the sample shows reliably.
  static constexpr double clear_gain = 0.002;

  BisectionSample(const Turns& turns, const ChannelWeights& weights, Targets hosts);

  /// The mean share of the fastest rate that a flow gets on its busiest channel.
  double bandwidth(const ForwardingTables& tables);

 private:
  void draw();
  double total_bandwidth(std::span<const std::vector<ChannelId>> parts) const;

  const Turns& turns_;
  const ChannelWeights& weights_;
  Targets hosts_;
  std::vector<std::vector<std::uint16_t>> pairings_;  // each even place sends to the next
  std::vector<std::vector<ChannelId>> paths_;         // by task; each path ends in `no_channel`
};

}  // namespace weft::algorithms::weave
