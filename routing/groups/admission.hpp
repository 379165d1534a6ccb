#pragma once

#include "routing/groups/fans.hpp"
#include "routing/repair/survey.hpp"

namespace weft::grouping {

using repairing::LaneSet;
using repairing::Turn;

/// The dependencies of a routing on SL 0, to which the ways of port groups are added while they close no
/// credit loop. `site` and `routing` must outlive it.
class Admission {
 public:
  /// Turns that no static route takes may get any of the first `lanes` VLs; with 0 they keep theirs. Throws
  /// JobFailure if the routes between hosts have a credit loop already.
  Admission(const Site& site, const Routing& routing, unsigned lanes);

  /// The static routes on each channel.
  IdVector<ChannelId, double> static_loads() const;

  /// Keeps a fan whole if it fits, and otherwise gives each of its LIDs a fan with the ways that fit.
  std::vector<Fan> admit(std::vector<Fan> fans);
  /// The routing's SL-to-VL tables, with the VLs that turns have been given.
  LaneMap lane_map(const Fabric& fabric) const;

 private:
  static constexpr std::uint8_t open_lane = UINT8_MAX;
  struct Change {
    ChannelId channel;
    LaneSet lanes_before;
  };

  repairing::Dependencies survey_routing(unsigned lanes);
  void read_lanes(bool opens_turns);
  template <class Work>
  bool attempt(const Work& work);
  void start();
  bool send(ChannelId channel, LaneSet lanes);
  bool take(Turn turn, LaneSet held);
  bool add_way(ChannelId way);
  bool feed(const Fan& fan, const Target& target);
  bool admit_whole(const Fan& fan);
  Fan admit_singly(const Fan& fan, const Target& target);

  const Site& site_;
  const repairing::Turns& turns_ = site_.turns;
  const Routing& routing_;
  repairing::Survey survey_;
  repairing::Dependencies dependencies_;
  IdVector<algorithms::weave::TurnId, std::uint8_t> lane_of_;
  IdVector<ChannelId, LaneSet> first_lanes_;  // of the packets that start at the channel's switch
  std::vector<Turn> given_;                   // the turns that have got a VL here
  IdVector<ChannelId, PortSet> admitted_;     // with one VL, the ports that may follow each channel

  // For the LIDs at hand.
  IdVector<SwitchId, std::vector<ChannelId>> ways_;
  IdVector<SwitchId, PortSet> ports_;
  IdVector<ChannelId, LaneSet> lanes_on_;
  std::vector<Change> changes_;
};

}  // namespace weft::grouping
