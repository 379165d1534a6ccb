#pragma once

#include <queue>

#include "routing/repair/channel_prices.hpp"
#include "routing/repair/dependencies.hpp"
#include "routing/repair/site.hpp"

namespace weft::repairing {

/// Joins the switches that have no route for a LID to the tree of those that have, one at a time.
///
/// A switch that may carry traffic between hosts takes the shortest path whose dependencies fit, and keeps
/// its entry among equals. Any other keeps its entry if it can, and else prefers turns that routes already
/// take. If a switch finds no way in, up to two switches beyond it change their entries to make one, as in
/// Nue (Domke, Hoefler and Matsuoka, 2016), and the switches that forwarded to those are joined again.
class Regrowth {
 public:
  Regrowth(const Site& site, Dependencies& dependencies);

  /// Grows the switches of `row` that do not arrive, sets their exits, and admits their dependencies.
  /// `prices` must not count the row. Returns false, if a switch is left over. With `may_wait`, the last
  /// resort is a path that fits only at the end.
  bool grow(const Target& target, std::span<const PortNumber> before, const ChannelPrices& prices,
            bool may_wait, RouteRow& row);

 private:
  struct Offer {
    bool waits = false;
    unsigned rank = 0;
    unsigned hops = 0;
    bool is_change = false;
    Novelty novelty = Novelty::None;
    float price = 0;
    ChannelId out{};
    auto operator<=>(const Offer&) const = default;  // NOLINT(*-nullptr)
  };

  Offer offer(ChannelId out, Novelty novelty) const;
  void offer_to_open_switches();
  void take_offers();
  void join(ChannelId out);
  bool make_way();
  bool extend_way(std::vector<ChannelId>& way, unsigned more);
  bool take_way(const std::vector<ChannelId>& way);
  bool is_open(SwitchId at) const { return !row_->arrives(at) && site_.part[at] == site_.part[target_.root]; }

  const Site& site_;
  const Turns& turns_;
  Dependencies& dependencies_;
  ShortestPaths shortest_;
  Target target_;
  std::span<const PortNumber> before_;
  const ChannelPrices* prices_ = nullptr;
  bool may_wait_ = false;
  RouteRow* row_ = nullptr;
  IdVector<SwitchId, float> price_;            // of the path from each joined switch
  IdVector<SwitchId, std::uint8_t> diverted_;  // how often each has made way
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers_;
  std::size_t tries_left_ = 0;
};

}  // namespace weft::repairing
