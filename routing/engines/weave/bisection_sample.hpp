#pragma once

#include <cstdint>
#include <vector>

#include "routing/engines/common/channel_loads.hpp"
#include "routing/engines/weave/route_tree.hpp"

namespace weft::weave {

/// A fixed set of random pairings of hosts, by which the engine compares two of its own routings. Both meet
/// the same flows, so a small sample tells a difference of about 0.001.
class BisectionSample {
 public:
  /// The least gain that the sample shows reliably.
  static constexpr double clear_gain = 0.002;

  BisectionSample(const Turns& turns, const ChannelWeights& weights, const Targets& hosts);

  /// The mean share of the fastest rate that a flow gets on its busiest channel.
  double bandwidth(const ForwardingTables& tables) const;

 private:
  const Turns& turns_;
  const ChannelWeights& weights_;
  const Targets& hosts_;
  std::size_t pairings_;
};

}  // namespace weft::weave
