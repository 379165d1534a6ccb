#pragma once

#include "routing/repair/channel_prices.hpp"
#include "routing/repair/dependencies.hpp"
#include "routing/repair/site.hpp"

namespace weft::repairing {

/// Moves single entries of a host's LID to cheaper paths that are no longer. An entry that the repair has
/// not changed yet moves only if this repair has shifted load between the two paths, or if it leaves one of
/// the few busiest channels. So tables that were uneven before are not rewritten. Keep one a thread.
class Rebalancer {
 public:
  explicit Rebalancer(const Site& site) : site_(site), turns_(site.turns) {}

  /// The most that a route would gain by one move. `prices` must count the row.
  float best_gain(std::span<const PortNumber> before, const ChannelPrices& prices, const RouteRow& row);

  /// Makes the moves whose dependencies fit, and keeps `prices` up to date. Returns whether there were any.
  bool improve(const Target& target, std::span<const PortNumber> before, Dependencies& dependencies,
               ChannelPrices& prices, RouteRow& row);

 private:
  struct Move {
    float gain = 0;
    ChannelId out{};
  };

  void sum_drifts(const ChannelPrices& prices, const RouteRow& row);
  void find_moves(SwitchId at, PortNumber before, const ChannelPrices& prices, const RouteRow& row);
  float gain_of(ChannelId out, const ChannelPrices& prices, const RouteRow& row) const;
  template <class Leave, class Enter>
  void walk_until_merged(ChannelId out, const RouteRow& row, const Leave& leave, const Enter& enter) const;

  const Site& site_;
  const Turns& turns_;
  IdVector<SwitchId, float> drift_;  // along the path from each switch
  std::vector<Move> moves_;          // of one switch, the best first
};

}  // namespace weft::repairing
