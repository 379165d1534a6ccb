#include "routing/repair/buffer_graph.hpp"

#include <algorithm>
#include <bit>

namespace weft::repairing {

BufferGraph::BufferGraph(const Turns& turns, unsigned lanes)
    : turns_(&turns),
      lanes_(lanes),
      admitted_(turns.count() * lanes),
      refused_(admitted_.size()),
      order_(turns.graph.channels().size() * lanes) {}

template <IncrementalOrder::Direction Way, class Meet>
bool BufferGraph::visit(Vertex vertex, const Meet& meet) const {
  const ChannelId channel{vertex / lanes_};
  const unsigned lane = vertex % lanes_;
  if constexpr (Way == IncrementalOrder::forward) {
    for (const ChannelId out : turns_->leaving(turns_->to(channel))) {
      for (unsigned next = 0; next < lanes_; ++next) {
        if ((admitted_[index({channel, out}, next)] >> lane & 1) != 0 && !meet(buffer(out, next)))
          return false;
      }
    }
  } else {
    for (const ChannelId back : turns_->leaving(turns_->from(channel))) {
      const ChannelId in = turns_->reverse(back);
      for (unsigned held = admitted_[index({in, channel}, lane)]; held != 0; held &= held - 1) {
        if (!meet(buffer(in, std::countr_zero(held)))) return false;
      }
    }
  }
  return true;
}

/// Takes the buffers that wait for no other first, because the turns into a channel lie together in memory.
bool BufferGraph::sort() {
  std::vector<std::uint32_t> awaited(turns_->graph.channels().size() * lanes_);
  for (const Vertex vertex : IdRange<Vertex>(0, awaited.size()))
    visit<IncrementalOrder::backward>(vertex, [&](Vertex before) { return ++awaited[before] > 0; });
  std::vector<Vertex> sorted;
  for (const Vertex vertex : IdRange<Vertex>(0, awaited.size())) {
    if (awaited[vertex] == 0) sorted.push_back(vertex);
  }
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    visit<IncrementalOrder::backward>(sorted[i], [&](Vertex before) {
      if (--awaited[before] == 0) sorted.push_back(before);
      return true;
    });
  }
  std::ranges::reverse(sorted);
  order_.rank_evenly(sorted);
  return sorted.size() == awaited.size();
}

bool BufferGraph::admit(Wait wait) {
  const std::size_t at = index(wait.turn, wait.next);
  if ((refused_[at] & wait.held) != 0) return false;
  for (unsigned rest = wait.held & ~admitted_[at]; rest != 0; rest &= rest - 1) {
    const unsigned held = std::countr_zero(rest);
    const bool fits = order_.put_before(buffer(wait.turn.in, held), buffer(wait.turn.out, wait.next), *this);
    log_.push_back({at, static_cast<LaneSet>(1U << held), fits});
    (fits ? admitted_ : refused_)[at] |= log_.back().lane;
    if (!fits) return false;
  }
  return true;
}

/// A refusal still holds if nothing that was admitted before it is taken back.
void BufferGraph::take_back_to(std::size_t mark) {
  while (mark < log_.size() && !log_[mark].admitted) ++mark;
  for (; log_.size() > mark; log_.pop_back())
    (log_.back().admitted ? admitted_ : refused_)[log_.back().index] &= ~log_.back().lane;
}

}  // namespace weft::repairing
