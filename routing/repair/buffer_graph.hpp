#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "routing/engines/common/incremental_order.hpp"
#include "routing/repair/route_row.hpp"

namespace weft::repairing {

/// A bit for each VL.
using LaneSet = std::uint16_t;

/// Packets on the VLs `held` of `turn.in` wait for the VL `next` of `turn.out`.
struct Wait {
  Turn turn;
  LaneSet held = 0;
  unsigned next = 0;
};

/// The dependencies among the buffers of all channels and VLs, kept free of cycles.
class BufferGraph {
 public:
  BufferGraph(const Turns& turns, unsigned lanes);

  unsigned lanes() const { return lanes_; }

  /// Adds without a check, from any thread. Call `sort` after the last one.
  void record(Wait wait) {
    const std::atomic_ref cell(admitted_[index(wait.turn, wait.next)]);
    if ((wait.held & ~cell.load(std::memory_order_relaxed)) != 0)
      cell.fetch_or(wait.held, std::memory_order_relaxed);
  }
  /// False if the recorded dependencies have a cycle.
  bool sort();

  bool has(Wait wait) const { return (wait.held & ~admitted_[index(wait.turn, wait.next)]) == 0; }
  /// False if it would close a cycle. Some of its VLs may then have been added.
  bool admit(Wait wait);

  /// Runs `work`, and takes back all that it admitted if it returns false. Calls may nest.
  template <class Work>
  bool attempt(const Work& work) {
    const std::size_t mark = log_.size();
    if (work()) return true;
    take_back_to(mark);
    return false;
  }

 private:
  friend IncrementalOrder;
  using Vertex = IncrementalOrder::Vertex;
  struct Decision {
    std::size_t index;
    LaneSet lane;
    bool admitted;
  };

  std::size_t index(Turn turn, unsigned next) const {
    return std::size_t{raw(turns_->id(turn))} * lanes_ + next;
  }
  Vertex buffer(ChannelId channel, unsigned lane) const { return raw(channel) * lanes_ + lane; }
  void start_search() {}
  template <IncrementalOrder::Direction Way, class Meet>
  bool visit(Vertex vertex, const Meet& meet) const;
  void take_back_to(std::size_t mark);

  const Turns* turns_;
  unsigned lanes_;
  std::vector<LaneSet> admitted_;  // the VLs held, by turn and next VL
  std::vector<LaneSet> refused_;
  std::vector<Decision> log_;
  IncrementalOrder order_;
};

}  // namespace weft::repairing
