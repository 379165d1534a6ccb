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

class Turns {
 public:
  explicit Turns(const SwitchGraph& graph);

  /// Routes on `lanes` of `in` go on to the same lane of `out`, at switch `at`. Safe from many threads.
  void add(SwitchId at, ChannelId in, ChannelId out, LaneBits lanes) {
    const Block& block = blocks_[at];
    const std::atomic_ref cell(cells_[block.origin + raw(out) * block.degree + slot_[in]]);
    // After the first few destinations nearly every turn is known, so threads seldom write.
    if ((lanes & ~cell.load(std::memory_order_relaxed)) != 0) cell.fetch_or(lanes, std::memory_order_relaxed);
  }

  /// Calls `visit(from, to)` for each dependency.
  template <class Visit>
  void for_each(Routes routes, const Visit& visit) const {
    const LaneBits* cell = cells_.data();
    for (const ChannelId out : graph_->channels().ids()) {
      for (const ChannelId back : graph_->channels_from(graph_->channels()[out].from)) {
        for (unsigned lanes = lanes_in(*cell++, routes); lanes != 0; lanes &= lanes - 1) {
          const auto lane = static_cast<VirtualLane>(std::countr_zero(lanes));
          visit(ChannelLane{graph_->channels()[back].reverse, lane}, ChannelLane{out, lane});
        }
      }
    }
    for (const LaneChange& change : lane_changes_) {
      if (routes == Routes::All || change.by_hosts) visit(change.from(), change.to());
    }
  }

  /// A dependency between different lanes, which only an SL-to-VL mapping makes.
  struct LaneChange {
    ChannelId in{};
    ChannelId out{};
    VirtualLane in_lane{};
    VirtualLane out_lane{};
    bool by_hosts = false;

    ChannelLane from() const { return {in, in_lane}; }
    ChannelLane to() const { return {out, out_lane}; }
    bool operator==(const LaneChange&) const = default;
  };
  /// Sorts the list and removes repeats.
  static void compact(std::vector<LaneChange>& changes);
  void add(const std::vector<LaneChange>& changes);

 private:
  struct Block {
    std::size_t origin;  // where the row of channel 0 would be, modulo 2^64
    std::size_t degree;
  };

  const SwitchGraph* graph_;
  IdVector<SwitchId, Block> blocks_;
  IdVector<ChannelId, std::uint8_t> slot_;  // a channel's place among those that enter its switch
  std::vector<LaneBits> cells_;             // a row for each channel out
  std::vector<LaneChange> lane_changes_;
};

}  // namespace weft::verifier
