#include "routing/engines/common/tree_admission.hpp"

namespace weft::algorithms {

void TreeAdmission::start(const StepTree& tree, std::span<const SwitchId> outward) {
  std::ranges::fill(state_, State::Unknown);
  const AcyclicTurns::Known known = lane_.known();
  const TreeStep* const steps = tree.data();
  State* const states = state_.data();
  for (const SwitchId at : outward) {
    const TreeStep step = steps[raw(at)];
    const TreeStep onward = steps[step.next_number];
    State state = states[step.next_number];
    if (onward.channel == no_channel) {
      state = State::Fits;
    } else if (!known.allows(step.channel, onward.slot)) {
      state =
          state == State::Fails || known.refuses(step.channel, onward.slot) ? State::Fails : State::Unknown;
    }
    states[raw(at)] = state;
  }
}

bool TreeAdmission::follow(const StepTree& tree, SwitchId source) {
  const AcyclicTurns::Known known = lane_.known();
  std::size_t length = 0;
  std::size_t missing = 0;
  SwitchId at = source;
  for (; state_[at] == State::Unknown; at = tree[at].next()) {
    const TreeStep step = tree[at];
    const TreeStep onward = tree[step.next()];
    if (onward.channel == no_channel || known.refuses(step.channel, onward.slot)) {
      state_[at] = onward.channel == no_channel ? State::Fits : State::Fails;
      break;
    }
    const bool allowed = known.allows(step.channel, onward.slot);
    path_[length++] = {at, allowed};
    missing += allowed ? 0 : 1;
  }
  if (state_[at] == State::Fits && missing > 0) return admit_missing(tree, length);
  for (std::size_t i = 0; i < length; ++i) state_[path_[i].at] = state_[at];
  return state_[at] == State::Fits;
}

bool TreeAdmission::admit_missing(const StepTree& tree, std::size_t length) {
  std::size_t left = length;
  for (; left > 0; --left) {
    const TreeStep step = tree[path_[left - 1].at];
    if (!lane_.admit(step.channel, tree[step.next()].channel)) break;
  }
  if (left == 0) {
    for (std::size_t i = 0; i < length; ++i) state_[path_[i].at] = State::Fits;
    return true;
  }
  for (std::size_t i = 0; i < left; ++i) state_[path_[i].at] = State::Fails;
  for (std::size_t i = left; i < length; ++i) {
    const TreeStep step = tree[path_[i].at];
    if (!path_[i].was_allowed) lane_.remove(step.channel, tree[step.next()].channel);
  }
  return false;
}

}  // namespace weft::algorithms
