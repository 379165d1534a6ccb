#pragma once

#include <cstdint>
#include <vector>

#include "routing/engines/common/channel_loads.hpp"
#include "routing/engines/weave/route_tree.hpp"

namespace weft::algorithms::weave {

/// Routes gained, or lost if negative, by a channel or a turn.
template <class Id>
struct Change {
  Id id;
  std::int32_t routes;
};

/// Whether a peak load is too near the least possible to be worth lowering.
inline bool meets(float peak, float floor) { return peak <= 1.005F * floor; }

/// The host routes on each channel and through each turn, for the LIDs at one offset.
struct Loads {
  Loads(const Turns& numbering, const ChannelWeights& channel_weights);
  static Loads with_turns(const Turns& numbering, const ChannelWeights& channel_weights);

  /// Adds the routes to `targets`, in parallel. Only for loads `with_turns`.
  void count(const ForwardingTables& tables, const Targets& targets);
  /// Adds routes that were counted elsewhere, without their turns.
  void add(const ChannelLoads::Counts& counts);

  /// Returns the weights that it had.
  const ChannelWeights& reweigh(const ChannelWeights& others);

  void apply(Change<ChannelId> change) {
    routes[change.id] += change.routes;
    arriving[turns->reverse(change.id)] = of(change.id);
  }
  void apply(Change<TurnId> change) { through[change.id] += change.routes; }

  /// Routes times weight.
  float of(ChannelId channel) const { return static_cast<float>(routes[channel]) * (*weights)[channel]; }
  float peak() const;
  std::uint64_t hops() const;

  const Turns* turns;
  const ChannelWeights* weights;
  ChannelLoads::Counts routes;
  IdVector<ChannelId, float> arriving;     // the load of a channel's reverse
  IdVector<TurnId, std::int32_t> through;  // empty unless made `with_turns`; entries stay 0
};

}  // namespace weft::algorithms::weave
