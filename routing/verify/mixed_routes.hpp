// The routes to one LID while each switch may forward by its old entry, its new one, or either.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "routing/change_over.hpp"
#include "routing/paths/forwarding.hpp"
#include "routing/verify/verify.hpp"

namespace weft::verifier {

/// A bit for each VL.
using LaneMask = std::uint16_t;

/// The traffic that is judged, and the VLs that it may take under either routing.
class MixedTraffic {
 public:
  MixedTraffic(const Fabric& fabric, const Routing& before, const Routing& after, LevelUse use,
               SafeRoutes routes);

  bool counts(const Endpoint& endpoint) const { return routes_ == SafeRoutes::All || endpoint.is_host(); }
  LaneMask lanes(SwitchId at, PortNumber in, PortNumber out, ServiceLevel level) const;
  /// The VLs on which routes with this SL to `lid` of `owner` start from the switch of `out`.
  LaneMask first_lanes(EndpointId owner, Lid lid, ChannelId out, ServiceLevel level) const;

  paths::Forwarding before;
  paths::Forwarding after;
  std::vector<ServiceLevel> levels;  // that some route may take
  unsigned lane_count = 1;

 private:
  bool may_take(EndpointId source, EndpointId owner, Lid lid, ServiceLevel level) const;

  LevelUse use_;
  SafeRoutes routes_;
  IdVector<ChannelId, LaneMask> level0_lanes_;  // the first lanes, if there is no other SL
};

/// Scratch state for one thread.
class MixedRoutes {
 public:
  explicit MixedRoutes(const MixedTraffic& traffic) : traffic_(traffic), graph_(traffic.after.graph()) {}

  /// `changes` are those of this LID.
  void choose(EndpointId owner, Lid lid, std::span<const EntryChange> changes, unsigned step);

  /// Calls `visit(in, held, out, next)` wherever packets on the VLs `held` of one channel may wait for the
  /// VLs `next` of another.
  template <class Visit>
  void follow(const Visit& visit) {
    for (const ServiceLevel level : traffic_.levels) {
      start(level);
      while (!queue_.empty()) {
        const auto [in, held] = queue_.back();
        queue_.pop_back();
        const Channel& back = graph_.channels()[graph_.channels()[in].reverse];
        for (Choice& choice : choices_[back.from]) {
          if (choice.channel == no_channel) continue;
          const LaneMask next = traffic_.lanes(back.from, back.port, choice.port, level);
          visit(in, held, choice.channel, next);
          reach(choice, next);
        }
      }
    }
  }

  /// After `follow`: channels that packets may go round, or none.
  std::vector<ChannelId> forwarding_loop();

 private:
  struct Choice {
    ChannelId channel = no_channel;
    PortNumber port{};
    bool is_taken = false;  // on any SL
    LaneMask lanes = 0;     // of the present SL
  };

  void start(ServiceLevel level);
  void reach(Choice& choice, LaneMask lanes) {
    if ((lanes & ~choice.lanes) == 0) return;
    queue_.emplace_back(choice.channel, lanes & ~choice.lanes);
    choice.lanes |= lanes;
    choice.is_taken = true;
  }

  const MixedTraffic& traffic_;
  const SwitchGraph& graph_;
  EndpointId owner_{};
  Lid lid_{};
  IdVector<SwitchId, std::array<Choice, 2>> choices_;
  std::vector<std::pair<ChannelId, LaneMask>> queue_;
  IdVector<SwitchId, std::uint32_t> steps_;
  IdVector<SwitchId, std::uint32_t> feeders_;
};

}  // namespace weft::verifier
