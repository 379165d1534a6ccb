// The channel dependencies of a routing, as a dense array of turns: pairs of a channel in and a channel out.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <vector>

#include "routing/verify/verify.hpp"

namespace weft::verifier {

/// Bit n: some route uses lane n. Bit 16 + n: some host-to-host route does.
using LaneBits = std::uint32_t;

enum class Routes : std::uint8_t { All = 0, Hosts = 16 };  // the value is the first bit

constexpr LaneBits lane_bits(VirtualLane lane, bool by_hosts) {
  return (by_hosts ? 0x10001U : 1U) << raw(lane);
}
constexpr unsigned lanes_in(LaneBits bits, Routes routes) { return (bits >> raw(routes)) & 0xFFFF; }
/// What is left of `bits` for routes to an endpoint that is a host, or is not.
constexpr LaneBits toward(bool host, LaneBits bits) { return host ? bits : lanes_in(bits, Routes::All); }

template <class Visit>
void for_each_lane(unsigned lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<VirtualLane>(std::countr_zero(lanes)));
}

/// A turn holds the lanes that routes come in on. By default they leave on the same lane. Under SL-to-VL
/// tables the turn and the level decide the lane out, so each level in use has an array of turns to itself.
class Turns {
 public:
  Turns(const SwitchGraph& graph, const LaneMap& lanes, LevelSet levels);

  /// Without SL-to-VL tables: routes on `lanes` of `in` go on to `out`, at switch `at`. Safe from many
  /// threads.
  void add(SwitchId at, ChannelId in, ChannelId out, LaneBits lanes) { mark(cell(at, in, out), lanes); }
  /// The same with tables, for routes of one level. Returns their lane on `out`.
  VirtualLane add(SwitchId at, ChannelId in, ChannelId out, LaneBits lanes, ServiceLevel level) {
    const std::size_t index = first_of_level_[raw(level)] + cell(at, in, out);
    mark(index, lanes);
    return lanes_out_[index];
  }

  /// Calls `visit(from, to)` for each dependency.
  template <class Visit>
  void for_each(Routes routes, const Visit& visit) const {
    for (std::size_t index = 0; index < cells_.size();) {
      for (const ChannelId out : graph_->channels().ids()) {
        for (const ChannelId back : graph_->channels_from(graph_->channels()[out].from)) {
          for_each_lane(lanes_in(cells_[index], routes), [&](VirtualLane lane) {
            visit(ChannelLane{graph_->channels()[back].reverse, lane},
                  ChannelLane{out, lanes_out_.empty() ? lane : lanes_out_[index]});
          });
          ++index;
        }
      }
    }
  }

 private:
  struct Block {
    std::size_t origin;  // where the row of channel 0 would be, modulo 2^64
    std::size_t degree;
  };

  std::size_t cell(SwitchId at, ChannelId in, ChannelId out) const {
    return blocks_[at].origin + raw(out) * blocks_[at].degree + slot_[in];
  }
  void mark(std::size_t index, LaneBits lanes) {
    const std::atomic_ref bits(cells_[index]);
    // After the first few destinations nearly every turn is known, so threads seldom write.
    if ((lanes & ~bits.load(std::memory_order_relaxed)) != 0) bits.fetch_or(lanes, std::memory_order_relaxed);
  }
  void copy_lanes_out(const LaneMap& lanes, ServiceLevel level);

  const SwitchGraph* graph_;
  IdVector<SwitchId, Block> blocks_;
  IdVector<ChannelId, std::uint8_t> slot_;  // a channel's place among those that enter its switch
  std::array<std::size_t, service_levels> first_of_level_{};
  std::vector<LaneBits> cells_;         // a row for each channel out
  std::vector<VirtualLane> lanes_out_;  // for each cell; empty without SL-to-VL tables
};

}  // namespace weft::verifier
