#include "routing/engines/weave/lane_graph.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>

#include "support/parallel.hpp"

namespace weft::algorithms::weave {
namespace {

/// A search that meets more buffers counts as a refusal, which bounds the time on large fabrics.
constexpr std::size_t search_limit = 1000;

}  // namespace

class LaneGraph::Edges {
 public:
  explicit Edges(const LaneGraph& graph) : graph_(graph), turns_(*graph.turns_) {}

  void start_search() {}

  template <IncrementalOrder::Direction Way, class Meet>
  bool visit(IncrementalOrder::Vertex buffer, const Meet& meet) const {
    const ChannelId channel{buffer / graph_.lanes_};
    const unsigned lane = buffer % graph_.lanes_;
    if constexpr (Way == IncrementalOrder::forward) {
      for (const ChannelId out : turns_.leaving(turns_.to(channel))) {
        const TurnId turn = turns_.id({channel, out});
        if ((graph_.admitted_[turn] >> lane & 1) != 0 && !meet(graph_.buffer(out, graph_.lane_[turn])))
          return false;
      }
    } else {
      std::uint32_t turn = raw(turns_.first_into(channel));
      for (const ChannelId back : turns_.leaving(turns_.from(channel))) {
        const TurnId id{turn++};
        for (unsigned held = graph_.lane_[id] == lane ? graph_.admitted_[id] : 0; held != 0;
             held &= held - 1) {
          if (!meet(graph_.buffer(turns_.reverse(back), std::countr_zero(held)))) return false;
        }
      }
    }
    return true;
  }

 private:
  const LaneGraph& graph_;
  const Turns& turns_;
};

LaneGraph::LaneGraph(const Turns& turns, unsigned lanes, LaneChoice choice)
    : turns_(&turns),
      lanes_(lanes),
      open_lanes_(lanes),
      choice_(choice),
      order_(turns.graph.channels().size() * lanes) {
  // A full subnet has ten million turns, and their page faults are worth sharing out.
  const std::uint8_t first_lane = lanes == 1 ? 0 : no_lane;
  const std::array sets{std::pair(&lane_bit_, 1 << first_lane), std::pair(&admitted_, 0),
                        std::pair(&refused_, 0)};
  run_tasks(sets.size() + 1, [&](std::size_t i, std::size_t /*worker*/) {
    i < sets.size() ? sets[i].first->assign(turns.count(), sets[i].second)
                    : lane_.assign(turns.count(), first_lane);
  });
  for (const ChannelId out : turns.graph.channels().ids()) set_lane(turns.entry(out), 0);
}

LaneGraph LaneGraph::up_then_down(const Turns& turns, const SwitchRanks& ranks) {
  LaneGraph graph(turns, 1, LaneChoice::Lowest);
  const auto leads_up = [&](ChannelId channel) {
    return ranks[turns.to(channel)] < ranks[turns.from(channel)];
  };
  run_tasks(ranks.size(), [&](std::size_t index, std::size_t /*worker*/) {
    const auto at = static_cast<SwitchId>(index);
    for (const ChannelId out : turns.leaving(at)) {
      const bool goes_up = leads_up(out);
      std::uint32_t turn = raw(turns.first_into(out));
      for (const ChannelId back : turns.leaving(at)) {
        const bool allowed = !(goes_up && leads_up(back));
        graph.admitted_[TurnId{turn}] = graph.lane_bit_[TurnId{turn}] = allowed ? 1 : 0;
        graph.refused_[TurnId{turn++}] = allowed ? 0 : 1;
      }
    }
  });
  return graph;
}

unsigned LaneGraph::lane_to_try(Turn turn, unsigned attempt) const {
  if (choice_ == LaneChoice::Lowest) return attempt;
  return attempt + 1 == open_lanes_ ? 0 : 1 + (turns_->slot_in(turn.in) + attempt) % (open_lanes_ - 1);
}

void LaneGraph::set_lane(Turn turn, unsigned lane) {
  lane_[turns_->id(turn)] = lane;
  lane_bit_[turns_->id(turn)] = 1U << lane;
}

/// Adds the dependency if it closes no cycle, but notes no refusal.
bool LaneGraph::depend(unsigned held_lane, Turn next, std::size_t most_searched) {
  const TurnId id = turns_->id(next);
  if ((admitted_[id] >> held_lane & 1) != 0) return true;
  Edges edges(*this);
  if ((refused_[id] >> held_lane & 1) != 0 ||
      !order_.put_before(buffer(next.in, held_lane), buffer(next.out, lane_[id]), edges, most_searched)) {
    return false;
  }
  admitted_[id] |= 1U << held_lane;
  return true;
}

bool LaneGraph::admit(Turn held, Turn next) {
  const unsigned held_lane = lane_[turns_->id(held)];
  if (depend(held_lane, next, search_limit)) return true;
  refused_[turns_->id(next)] |= 1U << held_lane;
  if (held_lane == 0)
    lane_bit_[turns_->id(next)] = 0;  // every route through a turn has one that starts there
  return false;
}

void LaneGraph::insist(Turn held, Turn next) {
  if (!has_lane(next)) set_lane(next, lane_to_try(next, 0));
  if (!depend(lane_[turns_->id(held)], next, SIZE_MAX)) throw std::logic_error("weave made a credit loop");
}

bool LaneGraph::admit_start(ChannelId first, ChannelId second, ChannelId third) {
  const Turn turn{first, second};
  if (!has_lane(turn)) return admit_on_new_lane(turn, third);
  return admit(turns_->entry(first), turn) && (third == no_channel || admit(turn, {second, third}));
}

bool LaneGraph::admit_on_new_lane(Turn turn, ChannelId third) {
  const TurnId id = turns_->id(turn);
  for (unsigned attempt = 0; attempt < open_lanes_; ++attempt) {
    set_lane(turn, lane_to_try(turn, attempt));
    if (depend(0, turn, search_limit) && (third == no_channel || admit(turn, {turn.out, third}))) return true;
    admitted_[id] = 0;
  }
  set_lane(turn, no_lane);
  if (third == no_channel) {
    lane_bit_[id] = 0;
  } else {
    refused_[turns_->id({turn.out, third})] |= 1U << no_lane;
  }
  return false;
}

bool LaneGraph::place(Turn turn, std::span<const Turn> before) {
  const TurnId id = turns_->id(turn);
  const auto try_lane = [&](unsigned lane) {
    set_lane(turn, lane);
    admitted_[id] = 0;
    unsigned held = 0;
    for (const Turn earlier : before) held |= 1U << lane_[turns_->id(earlier)];
    for (; held != 0; held &= held - 1) depend(std::countr_zero(held), turn, search_limit);
    return std::ranges::count_if(
        before, [&](Turn earlier) { return admitted_[id] >> lane_[turns_->id(earlier)] & 1; });
  };
  unsigned best = 0;
  std::ptrdiff_t most = -1;
  for (unsigned attempt = 0; attempt < open_lanes_; ++attempt) {
    const unsigned lane = lane_to_try(turn, attempt);
    const std::ptrdiff_t followed = try_lane(lane);
    if (followed == std::ssize(before)) return true;
    if (followed > most) best = lane, most = followed;
  }
  try_lane(best);
  return false;
}

void LaneGraph::clear() {
  std::ranges::fill(admitted_, 0);
  std::ranges::fill(refused_, 0);
  std::ranges::transform(lane_, lane_bit_.begin(), [](std::uint8_t lane) { return 1U << lane; });
}

unsigned LaneGraph::lanes_used() const {
  unsigned highest = 0;
  for (const TurnId id : lane_.ids())
    highest = std::max<unsigned>(highest, admitted_[id] == 0 ? 0 : lane_[id]);
  return highest + 1;
}

}  // namespace weft::algorithms::weave
