#pragma once

#include <stdexcept>

namespace weft {

/// Thrown by a step that does not apply to this fabric. The scenario's outcome is then that of the others.
class StepSkipped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace weft
