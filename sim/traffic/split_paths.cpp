// A flow is lost if any share of it would be. Under Valiant's routing (1982) a flow is spread over all hosts'
// switches, and gathered from there. UGAL (Singh, 2005) is modelled by its ideal: each pair of switch and
// destination has the mix of direct and Valiant paths that balances the links.

#include "sim/traffic/split_paths.hpp"

#include <cmath>
#include <map>

#include "routing/paths/trace.hpp"
#include "support/error.hpp"

namespace weft::traffic {
namespace {

using paths::SplitFlows;
using Fork = SplitFlows::Fork;

class SplitFinder {
 public:
  SplitFinder(const Network& network, SplitPaths& split)
      : network_(network), split_(split), graph_(split.routes->graph) {}

  void find(std::span<const Flow> flows, Paths& paths) {
    std::vector<std::uint32_t> transit_of(flows.size(), no_transit);
    for (std::size_t i = 0; i < flows.size(); ++i) {
      const Flow& flow = flows[i];
      const SwitchId from = endpoints_[flow.source].attached;
      const bool is_switched = from != no_switch && endpoints_[flow.destination].attached != no_switch;
      const bool is_sound = (is_switched && !network_.may_drop()) ||
                            delivers(network_.fabric(), network_.routing(), flow.source, flow.destination);
      if (is_sound && is_switched) transit_of[i] = add_transit(from, flow.destination);
      if (is_sound && (!is_switched || transit_of[i] != no_transit))
        paths.links.push_back(network_.link_from(flow.source));
      if (transit_of[i] != no_transit) paths.links.push_back(network_.link_to(flow.destination));
      paths.first.push_back(paths.links.size());
    }
    if (network_.options().detours != Detours::None) add_detour_legs();
    firsts_ = split_.forks.start(legs_);
    std::vector<Fork> forks;
    forks.reserve(transits_.size());
    for (const Transit& transit : transits_) forks.push_back(fork_of(transit));
    split_.firsts.clear();
    for (const std::uint32_t transit : transit_of)
      split_.firsts.push_back(transit == no_transit ? SplitFlows::arrived : forks[transit]);
  }

 private:
  static constexpr std::uint32_t no_transit = UINT32_MAX;
  /// Legs that share their traffic evenly.
  struct Spread {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::optional<Fork> fork;
  };
  /// From a switch to a host. Consecutive flows often have the same.
  struct Transit {
    SwitchId from;
    EndpointId to;
    std::uint32_t first_leg;
  };

  IdRange<Lid> lids_of(EndpointId host) const {
    const Lid base = endpoints_[host].address.lid;
    return network_.options().all_lids ? endpoints_[host].lids() : IdRange<Lid>(raw(base), raw(base) + 1);
  }

  void add_leg(SwitchId from, Lid to) {
    if (legs_.size() == max_split_legs) {
      throw InputError(fmt::format(
          "the flows of one phase are split into more than {} parts; use fewer ranks", max_split_legs));
    }
    legs_.push_back({from, to});
  }

  std::uint32_t add_transit(SwitchId from, EndpointId to) {
    if (!transits_.empty() && transits_.back().from == from && transits_.back().to == to)
      return transits_.size() - 1;
    for (const Lid lid : lids_of(to)) {
      if (!graph_.arrives(from, lid)) return no_transit;
    }
    transits_.push_back({from, to, static_cast<std::uint32_t>(legs_.size())});
    for (const Lid lid : lids_of(to)) add_leg(from, lid);
    return transits_.size() - 1;
  }

  bool may_detour(const Transit& transit) const {
    return network_.options().detours != Detours::None && transit.from != endpoints_[transit.to].attached;
  }

  /// `leg_by(host)` is the leg to or from that intermediate host.
  template <class LegBy>
  void add_spread(Spread& spread, const LegBy& leg_by) {
    if (spread.count > 0) return;
    spread.first = legs_.size();
    for (const EndpointId via : network_.intermediates()) {
      const SplitFlows::Leg leg = leg_by(endpoints_[via]);
      if (graph_.arrives(leg.from, leg.to)) add_leg(leg.from, leg.to);
    }
    spread.count = legs_.size() - spread.first;
  }

  void add_detour_legs() {
    for (const Transit& transit : transits_) {
      if (!may_detour(transit)) continue;
      add_spread(outward_[transit.from], [&](const Endpoint& via) {
        return SplitFlows::Leg{transit.from, via.address.lid};
      });
      add_spread(inward_[transit.to], [&](const Endpoint& via) {
        return SplitFlows::Leg{via.attached, endpoints_[transit.to].address.lid};
      });
    }
  }

  Fork join_evenly(Spread& spread) {
    if (spread.count == 1) return firsts_[spread.first];
    if (spread.fork) return *spread.fork;
    std::vector<SplitFlows::Part> parts;
    for (const Fork fork : std::span(firsts_).subspan(spread.first, spread.count)) {
      if (parts.empty() || parts.back().fork != fork) parts.push_back({fork, 0});
      parts.back().share += 1.0 / spread.count;
    }
    return spread.fork.emplace(split_.forks.join(parts, false));
  }

  Fork fork_of(const Transit& transit) {
    Spread lids{transit.first_leg, static_cast<std::uint32_t>(lids_of(transit.to).size())};
    const Fork direct = join_evenly(lids);
    if (!may_detour(transit)) return direct;
    const Fork valiant = split_.forks.join(
        {{{join_evenly(outward_[transit.from]), 1}, {join_evenly(inward_[transit.to]), 1}}}, false);
    if (network_.options().detours == Detours::Valiant) return valiant;
    return split_.forks.join({{{direct, 0.5}, {valiant, 0.5}}}, true);
  }

  const Network& network_;
  SplitPaths& split_;
  const paths::SplitGraph& graph_;
  const IdVector<EndpointId, Endpoint>& endpoints_ = network_.graph().endpoints();
  std::vector<Transit> transits_;
  std::vector<SplitFlows::Leg> legs_;
  std::vector<Fork> firsts_;  // by leg
  std::map<SwitchId, Spread> outward_;
  std::map<EndpointId, Spread> inward_;
};

void balance(const Network& network, std::span<const Flow> flows, const Paths& paths) {
  SplitPaths& split = *paths.split;
  SplitFlows::ByFork<double> starting(split.forks.fork_count());
  IdVector<LinkId, double> on_host_links(network.rates().size());
  for (std::size_t i = 0; i < flows.size(); ++i) {
    starting[split.firsts[i]] += flows[i].volume;
    for (const LinkId link : paths[i]) on_host_links[link] += flows[i].volume / network.rates()[link];
  }
  // Below this, no channel holds back any flow.
  double enough = HUGE_VAL;
  for (std::size_t i = 0; i < flows.size(); ++i) {
    if (!paths[i].empty())
      enough = std::min(enough, std::max(on_host_links[paths[i].front()], on_host_links[paths[i].back()]));
  }
  split.forks.balance(starting, split.bundle_rates(network.rates()), enough);
}

}  // namespace

SplitFlows::ByBundle<double> SplitPaths::bundle_rates(const IdVector<LinkId, double>& rates) const {
  SplitFlows::ByBundle<double> own;
  for (const ChannelId channel : forks.channels())
    own.push_back(channel == no_channel ? HUGE_VAL : rates[static_cast<LinkId>(channel)]);
  return own;
}

void find_split_paths(const Network& network, std::span<const Flow> flows, Paths& paths) {
  SplitFinder(network, *paths.split).find(flows, paths);
  if (network.routing().forwarding == ForwardingMode::Adaptive || network.options().detours == Detours::Ugal)
    balance(network, flows, paths);
}

}  // namespace weft::traffic
