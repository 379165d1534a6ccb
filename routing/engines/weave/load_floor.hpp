#pragma once

#include <span>
#include <vector>

#include "routing/engines/weave/problem.hpp"

namespace weft::algorithms::weave {

/// Channels that stand in for each other, such as those of one dimension, have the same number.
using ChannelKinds = IdVector<ChannelId, unsigned>;

/// Loads that no choice among equally long paths gets below: that of the cables of one switch, or the mean of
/// one kind of channel.
struct LoadFloor {
  /// `loads` holds the routes to `classes`. Without `kinds`, all channels are of one.
  LoadFloor(const Loads& loads, std::span<const HostClass> classes, const ChannelKinds& kinds);

  /// Whether neither peak is worth lowering.
  bool is_met(const Loads& loads) const;

  float anywhere = 0;
  /// The channels of switches with far too few cables for their hosts. They would hide all other hot
  /// channels.
  IdVector<ChannelId, bool> is_bottleneck;
  float elsewhere = 0;
};

}  // namespace weft::algorithms::weave
