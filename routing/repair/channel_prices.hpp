#pragma once

#include <algorithm>

#include "routing/engines/common/channel_loads.hpp"
#include "routing/repair/route_row.hpp"

namespace weft::repairing {

/// The loads of the LIDs at one offset, how they have changed in this repair, and what a route pays for them.
class ChannelPrices {
 public:
  using Counts = algorithms::ChannelLoads::Counts;

  /// `routes` are those of the old tables.
  ChannelPrices(const algorithms::ChannelWeights& weights, Counts routes);

  /// Counts a channel as if it had been full, so that its drift attracts routes.
  void mark_as_new(ChannelId id) { start_[id] = 2 * ceiling_; }
  void add(ChannelId id, std::int64_t routes) { routes_[id] += routes; }
  /// `sign` is 1 or -1.
  void add(const RouteRow& row, int sign);

  /// Routes times weight.
  float load(ChannelId id) const { return static_cast<float>(routes_[id]) * (*weights_)[id]; }
  float drift(ChannelId id) const { return load(id) - start_[id]; }
  float peak() const;
  double hops() const;
  /// The load that all but the busiest few channels kept within.
  float ceiling() const { return ceiling_; }
  /// A change of load, or a gain in price, below this is not worth a changed entry.
  float least_gain() const;

  /// What each of `moved` routes pays for a channel that has `others` routes to other LIDs and `own` to
  /// theirs.
  float price(ChannelId id, float others, float own, float moved) const;
  float routes(ChannelId id) const { return static_cast<float>(routes_[id]); }

 private:
  const algorithms::ChannelWeights* weights_;
  Counts routes_;
  IdVector<ChannelId, float> start_;
  float ceiling_ = 0;
};

}  // namespace weft::repairing
