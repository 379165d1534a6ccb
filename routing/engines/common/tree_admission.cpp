#include "routing/engines/common/tree_admission.hpp"

namespace weft {

bool TreeAdmission::admit_missing(const Tree& tree, std::size_t length, AcyclicTurns& lane) {
  std::size_t left = length;
  for (; left > 0; --left) {
    const Step step = tree[path_[left - 1].at];
    if (!lane.admit(step.channel, tree[step.next].channel)) break;
  }
  if (left == 0) {
    for (std::size_t i = 0; i < length; ++i) state_[path_[i].at] = State::Fits;
    return true;
  }
  for (std::size_t i = 0; i < left; ++i) state_[path_[i].at] = State::Fails;
  for (std::size_t i = left; i < length; ++i) {
    const Step step = tree[path_[i].at];
    if (!path_[i].was_allowed) lane.remove(step.channel, tree[step.next].channel);
  }
  return false;
}

}  // namespace weft
