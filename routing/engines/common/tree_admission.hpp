#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "routing/engines/common/acyclic_turns.hpp"
#include "routing/engines/common/tree.hpp"

namespace weft {

/// Admits paths of one tree to one lane, remembering the answer for each switch on the way.
class TreeAdmission {
 public:
  explicit TreeAdmission(const SwitchGraph& graph) : state_(graph.switch_count()), path_(state_.size()) {}

  /// Call for each new tree or lane.
  void start() { std::ranges::fill(state_, State::Unknown); }

  /// Allows every turn from `source` to the root and returns true, or leaves the lane's turns as they were.
  bool admit(const Tree& tree, SwitchId source, AcyclicTurns& lane) {
    std::size_t length = 0;
    std::size_t missing = 0;
    SwitchId at = source;
    for (; state_[at] == State::Unknown; at = tree[at].next) {
      const Step step = tree[at];
      if (step.channel == no_channel || tree[step.next].channel == no_channel) {
        state_[at] = State::Fits;
        break;
      }
      const ChannelId onward = tree[step.next].channel;
      const bool allowed = lane.allows(step.channel, onward);
      if (!allowed && lane.refuses(step.channel, onward)) {
        state_[at] = State::Fails;
        break;
      }
      path_[length++] = {at, allowed};
      missing += allowed ? 0 : 1;
    }
    if (state_[at] == State::Fits && missing > 0) return admit_missing(tree, length, lane);
    for (std::size_t i = 0; i < length; ++i) state_[path_[i].at] = state_[at];
    return state_[at] == State::Fits;
  }

 private:
  enum class State : std::uint8_t { Unknown, Fits, Fails };
  struct Turn {
    SwitchId at;
    bool was_allowed;
  };

  bool admit_missing(const Tree& tree, std::size_t length, AcyclicTurns& lane);

  IdVector<SwitchId, State> state_;
  std::vector<Turn> path_;
};

}  // namespace weft
