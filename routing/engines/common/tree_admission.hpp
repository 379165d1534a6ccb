#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "routing/engines/common/acyclic_turns.hpp"
#include "routing/engines/common/tree.hpp"

namespace weft::algorithms {

/// Admits paths of one tree to one lane, remembering the answer for each switch on the way.
class TreeAdmission {
 public:
  explicit TreeAdmission(const SwitchGraph& graph)
      : lane_(graph), state_(graph.switch_count()), path_(state_.size()) {}

  /// Call for each new tree. One pass over `outward` settles the paths whose turns the lane has seen before,
  /// which is quicker than asking for most of them. The order may be any, or empty.
  void start(const StepTree& tree, std::span<const SwitchId> outward);

  /// Allows every turn from `source` to the root and returns true, or leaves the lane's turns as they were.
  bool admit(const StepTree& tree, SwitchId source) {
    return state_[source] == State::Unknown ? follow(tree, source) : state_[source] == State::Fits;
  }

 private:
  enum class State : std::uint8_t { Unknown, Fits, Fails };
  struct Turn {
    SwitchId at;
    bool was_allowed;
  };

  bool follow(const StepTree& tree, SwitchId source);
  bool admit_missing(const StepTree& tree, std::size_t length);

  AcyclicTurns lane_;
  IdVector<SwitchId, State> state_;
  std::vector<Turn> path_;
};

}  // namespace weft::algorithms
