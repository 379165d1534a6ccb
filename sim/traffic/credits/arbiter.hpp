// A port's choice among lanes: InfiniBand's two weighted round-robin tables and its high-priority limit.
#pragma once

#include <cstdint>
#include <vector>

#include "routing/formats/qos_options.hpp"

namespace weft::traffic::credits {

/// Bit n stands for lane n.
using LaneSet = std::uint16_t;
constexpr LaneSet lane_bit(VirtualLane lane) { return 1U << raw(lane); }

/// What an entry's last packet takes beyond its weight is charged to its next turn, so shares follow the
/// weights at any packet size.
class ArbitrationTable {
 public:
  explicit ArbitrationTable(const std::vector<dumps::LaneWeight>& entries) {
    for (const dumps::LaneWeight entry : entries) {
      if (entry.weight == 0) continue;
      entries_.push_back({entry.lane, entry.weight * 64, 0});
      lanes_ |= lane_bit(entry.lane);
    }
  }

  LaneSet lanes() const { return lanes_; }

  /// `ready` must hold one of its lanes.
  VirtualLane choose(LaneSet ready, int bytes) {
    while (entries_[turn_].left <= 0 || (ready & lane_bit(entries_[turn_].lane)) == 0) {
      turn_ = (turn_ + 1) % entries_.size();
      Entry& entry = entries_[turn_];
      entry.left = std::min(entry.left, 0) + entry.bytes;
    }
    entries_[turn_].left -= bytes;
    return entries_[turn_].lane;
  }

 private:
  struct Entry {
    VirtualLane lane;
    int bytes;
    int left;
  };
  std::vector<Entry> entries_;
  std::size_t turn_ = 0;
  LaneSet lanes_ = 0;
};

class Arbiter {
 public:
  explicit Arbiter(const dumps::PortQos& qos)
      : high_(qos.vlarb_high), low_(qos.vlarb_low), limit_(qos.high_limit) {}

  /// `ready` must hold a lane that a table serves.
  VirtualLane choose(LaneSet ready, int bytes) {
    if ((ready & low_.lanes()) == 0) return high_.choose(ready, bytes);
    // The limit is in units of 4 KiB; 0 lets one packet pass, and 255 any number.
    if ((ready & high_.lanes()) != 0 && (high_bytes_ == 0 || high_bytes_ < limit_ * 4096)) {
      if (limit_ != UINT8_MAX) high_bytes_ += bytes;
      return high_.choose(ready, bytes);
    }
    high_bytes_ = 0;
    return low_.choose(ready, bytes);
  }

 private:
  ArbitrationTable high_;
  ArbitrationTable low_;
  unsigned limit_;
  unsigned high_bytes_ = 0;  // sent while the low table waited
};

}  // namespace weft::traffic::credits
