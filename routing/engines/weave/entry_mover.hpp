#pragma once

#include <array>
#include <span>
#include <vector>

#include "routing/engines/weave/lane_graph.hpp"
#include "routing/engines/weave/loads.hpp"

namespace weft::algorithms::weave {

/// What a channel costs: nothing up to a ceiling, and then the square of its excess.
struct Ceiling {
  float load = 0;

  double cost(float weight, std::int64_t routes) const {
    const double excess = std::max(0.0, static_cast<double>(routes) * weight - load);
    return excess * excess;
  }
};

/// New ports for some switches toward one LID, and what follows from them.
struct EntryMoves {
  std::vector<std::pair<SwitchId, PortNumber>> entries;
  std::vector<Change<ChannelId>> changes;
  std::vector<std::array<ChannelId, 3>> new_starts;  // for LaneGraph::admit_start
  std::size_t channels_weighed = 0;                  // a measure of the work
};

/// Takes routes off channels above a ceiling, one table entry at a time. A switch may turn to any neighbour
/// that is as near the target as its present one, so no path grows longer. It reads only the part of the tree
/// that feeds such a channel. Keep one a thread.
class EntryMover {
 public:
  EntryMover(const Loads& loads, const LaneGraph& lanes);

  /// Each move lowers the cost under `ceiling`, and takes routes off one of the `hot` channels.
  void propose(const Target& target, std::span<const PortNumber> row, std::span<const ChannelId> hot,
               Ceiling ceiling, EntryMoves& moves);

 private:
  /// A switch whose routes cross the hot channel.
  struct Feeder {
    SwitchId at;
    std::uint32_t next;  // a place among the feeders
    std::uint32_t routes;
    bool has_left = false;
  };
  /// Of the present path, up to and including a channel.
  struct Leg {
    ChannelId channel;
    double cost_saved;
    float load;
  };

  ChannelId out_of(SwitchId at) const { return turns_.graph.channel_at(at, row_[raw(at)]); }
  ChannelId after(ChannelId channel) const {
    return channel == no_channel ? channel : out_of(turns_.to(channel));
  }
  bool is_used(ChannelId channel) const { return row_[raw(turns_.from(channel))] == turns_.port(channel); }
  std::int64_t routes_on(ChannelId channel) const {
    return std::int64_t{loads_.routes[channel]} + change_[channel];
  }
  float load_on(ChannelId id) const { return static_cast<float>(routes_on(id)) * (*loads_.weights)[id]; }
  double cost_of_adding(ChannelId channel, std::int64_t routes) const;
  unsigned hops_from(SwitchId at);

  void relieve(ChannelId hot);
  void find_feeders(ChannelId hot);
  void find_legs(const Feeder& feeder);
  ChannelId better_channel(const Feeder& feeder, ChannelId hot);
  template <class Test>
  bool all_starts_through(ChannelId out, const Test& test) const;
  void move(const Feeder& feeder, ChannelId out);

  const Turns& turns_;
  const Loads& loads_;
  const LaneGraph& lanes_;
  Ceiling ceiling_;
  Lid lid_{};
  EntryMoves* moves_ = nullptr;
  std::vector<PortNumber> row_;
  IdVector<SwitchId, std::uint16_t> hops_;  // found when first needed
  IdVector<SwitchId, std::uint8_t> was_tried_;
  IdVector<ChannelId, std::int32_t> change_;
  std::vector<ChannelId> changed_;
  std::vector<Feeder> feeders_;
  std::vector<Leg> legs_;
};

}  // namespace weft::algorithms::weave
